"""Reads a text's numbers by value, so that "sixty-eight thousand", "68k" and "$68,000.00" are one."""

import re
from decimal import Decimal

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth"""
_SMALL = {
    word: n if n <= 20 else 10 * (n - 18)
    for words in (_CARDINALS, _ORDINALS)
    for n, word in enumerate(words.split())
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SUFFIXES = {"k": "thousand", "m": "million", "bn": "billion"}
_TOKEN = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+|[,.;:?!]")


def with_digits(text: str) -> list[str]:
    """The words and marks of a text in lower case, with each number as one word of digits."""
    text = re.sub(r"(?<=\d)(,(?=\d{3}\b)|(st|nd|rd|th)\b|:00\b)", "", text.lower())
    text = re.sub(r"(?<=\d)(k|m|bn)\b", lambda suffix: f" {_SUFFIXES[suffix[0]]}", text)
    tokens, words, index = _TOKEN.findall(text), [], 0
    while index < len(tokens):
        value, stop = _number(tokens, index)
        words.append(f"{value.normalize():f}" if stop > index else tokens[index])
        index = max(stop, index + 1)
    return words


def _number(tokens: list[str], start: int) -> tuple[Decimal, int]:
    """The longest number that begins at `start`, and where it stops."""
    total = group = Decimal(0)
    room, index = 10**20, start  # What follows must be below `room`: "twenty" takes "one", but not "ten".
    while index < len(tokens):
        token, following = tokens[index], "".join(tokens[index + 1 : index + 2])
        if index == start and re.fullmatch(r"\d{1,20}(\.\d{1,6})?", token):
            group, room = Decimal(token), 0
        elif _SMALL.get(token, room) < room:
            group, room = group + _SMALL[token], 10 if _SMALL[token] >= 20 else 0
        elif token in ("dozen", "hundred"):
            group, room = (group or Decimal(1)) * _SCALES[token], 100
        elif token in _SCALES:
            total, group, room = total + (group or Decimal(1)) * _SCALES[token], Decimal(0), 100
        elif token == "point" and index > start and _SMALL.get(following, 10) < 10:
            group, room, index = group + Decimal(_SMALL[following]) / 10, 0, index + 1
        elif not (token == "and" and room == 100 and following in _SMALL):
            break
        index += 1
    return total + group, index
