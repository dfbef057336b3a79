"""Whether two stretches of talk are about the same thing."""

from collections.abc import Iterable
from functools import lru_cache

from relextract.text.stems import content_stems, content_words

_TALK_OF_DECIDING = """
    agree agreed agreement approve approved aye back board carried carries chair committee council decide
    decided decision don earlier fair favor favour fine good great guess idea kind ll make maybe mind motion
    move moved objection objections passes people plan pretty proposal propose put ve recap recommend
    resolution settled sort sound start stuff suggest suggestion thing things thought time today vote wait won
    work yeah yep
"""


@lru_cache(maxsize=4096)
def subject_words(text: str) -> frozenset[str]:
    """The stems that say what `text` is about, rather than that something is being decided."""
    spelled_out = " ".join(word for word in content_words(text) if len(word) > 1 or word.isdigit())
    return frozenset(content_stems(spelled_out)) - _deciding_stems()


def subject_of(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(subject_words, texts))


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of the smaller set that the other holds. One shared word alone counts as half."""
    return len(first & second) / max(min(len(first), len(second)), 2)


@lru_cache(maxsize=1)
def _deciding_stems() -> frozenset[str]:
    return frozenset(content_stems(_TALK_OF_DECIDING))
