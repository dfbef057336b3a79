"""Bounds on a text's tokens, since the chat API does not share its model's tokenizer."""

import re

CONTEXT = 4096
ANSWER = 1100
"""The part of the context that is kept for the answer."""

_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|[^ ]| (?=\d)")
_WHOLE = re.compile(r"\w[\w']*|[^\w\s]+")


def most_tokens(text: str) -> int:
    """As a small vocabulary would cut it: long words in parts, and digits and other scripts byte by byte."""
    return sum(1 if p.isascii() else len(p.encode(errors="replace")) for p in _PIECE.findall(text))


def fewest_tokens(text: str) -> int:
    """As the largest vocabulary would: a token for each word and each run of marks, less a tenth."""
    return len(_WHOLE.findall(text)) * 9 // 10
