"""Candidates beyond the paper's, so that every content word can be part of a relation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relextract.constraints.layout import Floats
from relextract.features import AnalysedDocument, Phrase
from relextract.features.candidates import pairs_apart
from relextract.relations.candidates import Pair
from relextract.wording.reading import Reading


@dataclass(frozen=True, eq=False)
class WideReading(Reading):
    """The paper has no argument in "it's waterproof", and no pair in the fragment "No refunds"."""

    @cached_property
    def _paper(self) -> AnalysedDocument:
        return AnalysedDocument(self.document, self.speech, self.parses)

    @cached_property
    def arguments(self) -> tuple[Phrase, ...]:
        """The paper's, then each content word that is in none of them."""
        covered = {(a.utterance, index) for a in self._paper.arguments for index in range(a.start, a.end)}
        words = (
            Phrase(u, index, index + 1, index, "other")
            for u, index in self.numbers
            if (u, index) not in covered
        )
        return (*self._paper.arguments, *words)

    @cached_property
    def indicators(self) -> tuple[Phrase, ...]:
        """The paper's, then the roots of the utterances that have neither noun nor verb."""
        served = {indicator.utterance for indicator in self._paper.indicators}
        roots = (w for w in self.words if w.utterance not in served and self.headword(w).head == w.head)
        return (*self._paper.indicators, *roots)

    @cached_property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """An argument with no indicator beside it is paired with one of its own words."""
        apart = pairs_apart(self.indicators, self.arguments)
        paired = {a for _, a in apart}
        last = {indicator.utterance: i for i, indicator in enumerate(self.indicators)}
        return apart + tuple(
            (last[argument.utterance], a) for a, argument in enumerate(self.arguments) if a not in paired
        )


def membership(reading: Reading, pairs: tuple[Pair, ...]) -> Floats:
    """[P, T]: ones at the content words of each pair."""
    matrix = np.zeros((len(pairs), len(reading.terms)))
    for row, (indicator, argument) in zip(matrix, pairs, strict=True):
        tokens = (
            (argument.utterance, index) for index in (indicator.head, *range(argument.start, argument.end))
        )
        row[[reading.numbers[token] for token in tokens if token in reading.numbers]] = 1
    return matrix
