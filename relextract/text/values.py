"""The particulars that tell two like sentences apart: amounts, dates and names."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from relextract.text.casing import DAYS, MONTHS
from relextract.text.stems import content_stems

_COUNTING = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""".split()
_NUMBERS = {word: str(n if n <= 20 else 10 * (n - 18)) for n, word in enumerate(_COUNTING)}
_NUMBERS |= {word: word for word in ("hundred", "thousand", "million", "billion", "dozen")}
_DATES = frozenset({*DAYS, *MONTHS, "today", "tomorrow"} - {"may", "march"})


class Value(NamedTuple):
    """Words `start` to `stop` of a sentence. `kind` is "number", "date" or "name", and `key` ignores form."""

    kind: str
    key: str
    start: int
    stop: int


def bare(word: str) -> str:
    """In lower case, without the punctuation around it."""
    return word.lower().replace("’", "'").strip(",.?!;:…\"“”()'")


def values(words: Sequence[str]) -> list[Value]:
    """Each run of words that is one particular, such as "two hundred", "March 17" or "Mill Lane"."""
    kinds = [_kind(words, index) for index in range(len(words))]
    for index in range(1, len(words)):
        if kinds[index - 1 : index + 1] == ["date", "number"] and words[index - 1][-1].isalnum():
            kinds[index] = "date"
    found, start = [], 0
    for kind, run in groupby(kinds):
        stop = start + len(list(run))
        if kind:
            parts = re.findall(
                r"[^\W_]+", re.sub(r"(?<=\d)(,|st\b|nd\b|rd\b|th\b)", "", " ".join(words[start:stop]).lower())
            )
            found.append(Value(kind, " ".join(_NUMBERS.get(part, part) for part in parts), start, stop))
        start = stop
    return found


def _kind(words: Sequence[str], index: int) -> str | None:
    word, before = bare(words[index]), words[index - 1] if index else "."
    is_capitalised = words[index].istitle() and before[-1] not in ".?!:"
    if word in _DATES or (
        word in MONTHS and (is_capitalised or bare(before) in ("in", "from", "of", "until"))
    ):
        return "date"
    is_pronoun = word == "one" and bare(before) in ("this", "that", "the", "which", "no", "new", "next")
    if any(map(str.isdigit, word)) or (word.split("-")[0] in _NUMBERS and not is_pronoun):
        return "number"
    return "name" if is_capitalised and content_stems(word) else None


def conflicts(first: Sequence[str], second: Sequence[str]) -> set[str]:
    """The kinds of which each sentence holds a value that the other lacks, even as part of one."""

    def own(words: Sequence[str], other: Sequence[str]) -> set[str]:
        theirs = [set(value.key.split()) for value in values(other)]
        keys = ((value.kind, set(value.key.split())) for value in values(words))
        return {kind for kind, key in keys if not any(key <= t or t <= key for t in theirs)}

    return own(first, second) & own(second, first)


def matter(words: Sequence[str]) -> frozenset[str]:
    """The content stems, without amounts and dates."""
    skipped = {n for value in values(words) if value.kind != "name" for n in range(value.start, value.stop)}
    stems = content_stems(" ".join(word for n, word in enumerate(words) if n not in skipped))
    return frozenset(stem for stem in stems if len(stem) > 2)
