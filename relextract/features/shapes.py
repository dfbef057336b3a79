"""The shapes of numbers and names, which embeddings blur: a price and a date are both just digits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from relextract.features.candidates import AnalysedDocument, Phrase
from relextract.features.feature_set import FeatureSet, FeatureValues
from relextract.resources.errors import check_choice
from relextract.syntax.parse import Token

SHAPE_FEATURES = ("shape", "has_number")
NAME, PLAIN = "name", "plain"

_MONEY = re.compile(r"[$€£]|(euro|dollar|buck|pound|cent|quid)s?|pence")
_PERCENT = re.compile(r"%|percent")
_DATE = re.compile(
    r"january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)days?|today|tomorrow|tonight"
    r"|(minute|hour|day|week|month|year)s?|o'clock|[ap]\.?m\.?|(19|20)\d\d|\d+:\d\d"
)


@dataclass(frozen=True)
class ShapeFeatures(FeatureSet):
    """Features of arguments only, which need no annotation and no lexicon."""

    names: tuple[str, ...] = SHAPE_FEATURES

    def __post_init__(self) -> None:
        for name in self.names:
            check_choice("feature", name, SHAPE_FEATURES)

    def available_for(self, documents: Sequence[AnalysedDocument]) -> "ShapeFeatures":
        return self

    def for_cues(self) -> "ShapeFeatures":
        return self

    @property
    def indicator_names(self) -> tuple[str, ...]:
        return ()

    def describe(
        self, analysed: AnalysedDocument, phrases: Sequence[Phrase], cues: Sequence[Phrase] = ()
    ) -> list[FeatureValues]:
        described = []
        for phrase in phrases:
            has_number = any(map(is_number, analysed.tokens(phrase)))
            values = {"shape": shape(analysed, phrase), "has_number": str(has_number)}
            described.append({name: values[name] for name in self.names})
        return described


def shape(analysed: AnalysedDocument, phrase: Phrase) -> str:
    """One of money, percentage, date, number, count, name and plain."""
    tokens, head = analysed.tokens(phrase), analysed.headword(phrase)
    for name, pattern in (("money", _MONEY), ("percentage", _PERCENT), ("date", _DATE)):
        if any(pattern.fullmatch(token.text.lower()) for token in tokens):
            return name
    if is_number(tokens[-1]):
        return "number"
    if any(map(is_number, tokens)):
        return "count"
    return NAME if head.pos == "PROPN" and head.text.istitle() else PLAIN


def is_number(token: Token) -> bool:
    """In words or in digits."""
    return token.pos == "NUM" or any(character.isdigit() for character in token.text)
