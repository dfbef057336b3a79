"""Words, content words and stems."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from relextract.text.porter import porter_stem

_LISTS = Path(__file__).with_name("lists")
_WORD = re.compile(r"[A-Za-z0-9]+")


def ascii_words(text: str) -> list[str]:
    """The runs of ASCII letters and digits in `text`, in lower case."""
    return [word.lower() for word in _WORD.findall(text)]


def content_words(text: str) -> list[str]:
    """The words of `text` that are not on the SMART stop list, in order, with repeats."""
    stop_list = _stop_list()
    return [word for word in ascii_words(text) if word not in stop_list]


def content_stems(text: str) -> list[str]:
    """The stem of each content word, in order."""
    return [stem(word) for word in content_words(text)]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The stem of a lower-case word: its base if WordNet lists it as irregular, else Porter's."""
    if len(word) <= 3:
        return word
    return _irregular_forms().get(word) or porter_stem(word)


@cache
def _stop_list() -> frozenset[str]:
    return frozenset((_LISTS / "stop_words.txt").read_text("ascii").split())


@cache
def _irregular_forms() -> dict[str, str]:
    return dict(line.split() for line in (_LISTS / "irregular_forms.txt").read_text("ascii").splitlines())


def word_stems(words: Iterable[str]) -> list[str]:
    """One for each word, and empty for a word without content."""
    return ["".join(content_stems(word)) for word in words]
