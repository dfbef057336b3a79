"""Cuts a very long text into passages, and joins their parses.

A parser reads an unpunctuated monologue as one tree with phrases of thousands of words, and all that
follows takes time in the square or cube of a phrase's length.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from relextract.syntax.parse import Constituent, Parse, Token

LONGEST_WHOLE = 200
"""A text of up to this many words and marks is parsed whole. AMI's and ICSI's utterances all are."""
LONGEST_PASSAGE = 50

_WORD_OR_MARK = re.compile(r"\w{1,50}|\S")


def passages(text: str) -> list[tuple[int, int]]:
    """The character offsets of the passages. Only white space lies between them."""
    units = [match.span() for match in _WORD_OR_MARK.finditer(text)]
    if len(units) <= LONGEST_WHOLE:
        return [(0, len(text))]

    def pause_before(index: int) -> int:
        end = units[index - 1][1]
        if end == units[index][0]:
            return 0
        return 3 if text[end - 1] in ".?!…" else 2 if text[end - 1] in ",;:" else 1

    spans, first = [], 0
    while len(units) - first > LONGEST_PASSAGE:
        cut = max(range(first + LONGEST_PASSAGE, first, -1), key=pause_before)
        spans.append((units[first][0], units[cut - 1][1]))
        first = cut
    return [*spans, (units[first][0], units[-1][1])]


def join_parses(text: str, parts: Sequence[tuple[int, Parse]]) -> Parse:
    """The parse of `text`, from each passage's offset and parse."""
    if len(parts) == 1 and parts[0][1].text == text:
        return parts[0][1]
    tokens: list[Token] = []
    constituents: list[Constituent] = []
    for offset, parse in parts:
        first = len(tokens)
        tokens += (
            replace(t, head=first + t.head, start=offset + t.start, end=offset + t.end) for t in parse.tokens
        )
        for c in parse.constituents:
            sibling = None if c.sibling is None else first + c.sibling
            constituents.append(Constituent(c.label, first + c.start, first + c.end, first + c.head, sibling))
    return Parse(text, tuple(tokens), tuple(constituents))
