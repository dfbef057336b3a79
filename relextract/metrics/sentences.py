"""The sentences of a summary, which ROUGE-L matches one by one."""

import re
from functools import cache
from typing import Any

# CNN/Daily Mail's <t>, Pegasus's <n>, PreSumm's <q>, the <s> of many decoders, and ProphetNet's [X_SEP].
_TAG = re.compile(r"</?[tnqs]>|<br ?/?>|\[X_SEP\]", re.IGNORECASE)
_ABBREVIATIONS = (
    "mr mrs ms dr prof rev hon sen rep gov gen col lt sgt capt st mt jr sr vs e.g i.e cf al fig approx "
    "inc ltd co corp dept u.s u.k u.n a.m p.m ph.d jan feb aug sept oct nov dec"
)


def without_tags(text: str) -> str:
    """`text` with a line break in place of each sentence tag."""
    return _TAG.sub("\n", text)


def sentences(text: str, *, split: bool) -> list[str]:
    """The parts between line breaks and tags and, with `split`, between the sentence ends within those."""
    lines = without_tags(text).split("\n")
    return [sentence for line in lines for sentence in _punkt().tokenize(line)] if split else lines


@cache
def _punkt() -> Any:
    """NLTK's Punkt, which papers use. Common abbreviations stand in for its model, which is a download."""
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)
