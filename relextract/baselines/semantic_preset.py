"""The preset `semantic`: relation types that a person can name, learned from no labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from relextract.baselines.wide_candidates import membership
from relextract.constraints.constraint import Constraint
from relextract.constraints.families import Thresholds
from relextract.constraints.layout import Floats
from relextract.constraints.scaled import scaled_constraints
from relextract.features import AnalysedDocument, FeatureSet, Phrase, analyse
from relextract.features.chunks import ChunkedDocument
from relextract.features.shapes import ShapeFeatures
from relextract.records.documents import DecisionDocument, Summary
from relextract.relations.emissions import EmbeddingEmissions
from relextract.relations.posterior import Posterior
from relextract.relations.presets import Preset
from relextract.syntax.parse import Parser
from relextract.wording.lexicon import VAGUE_WORDS
from relextract.wording.reading import Reading
from relextract.wording.salience import saliences
from relextract.wording.selection import extract

_UNTYPED_WEIGHT = 0.7
"""The share of its salience that a word keeps when no relation holds it."""


@dataclass(frozen=True, eq=False)
class ChunkedReading(ChunkedDocument, Reading):
    """Words that suit any subject, such as "a good idea", make no argument."""

    def key_words(self, argument: Phrase) -> list[str]:
        return [word for word in super().key_words(argument) if word not in VAGUE_WORDS]


class SemanticPreset(Preset):
    """Short arguments, emissions over their embeddings, and constraints that leave room for rare types."""

    name = "semantic"
    thresholds = Thresholds(syntactic=0.8, prevalence=0.65, discourse=0.35, indicator_uses=3)
    stages = ("content",)
    emissions = EmbeddingEmissions()

    def analyse(self, documents: Sequence[DecisionDocument], parser: str | Parser) -> list[AnalysedDocument]:
        return [ChunkedReading(a.document, a.speech, a.parses) for a in analyse(documents, parser)]

    def features(self, names: Sequence[str] | None = None) -> FeatureSet:
        return ShapeFeatures() if names is None else ShapeFeatures(tuple(names))

    def constraints(
        self, thresholds: Thresholds, without: Sequence[str], stage: str
    ) -> list[Constraint[Any]]:
        return list(scaled_constraints(thresholds, self.emissions.draws * self.relations, without=without))

    def summary(self, posterior: Posterior) -> Summary:
        """Phrases by expected gain, with no implied subject. All instances are listed, written or not."""
        reading = posterior.analysed
        assert isinstance(reading, Reading)
        gains = np.array(saliences(reading)) * self.weights(reading, posterior)
        written = extract(reading, gains.tolist(), without=["subject"])
        return Summary(reading.document, written.text, posterior.relations())

    def weights(self, reading: Reading, posterior: Posterior) -> Floats:
        """[T]: 1 for a word that some relation surely holds."""
        uses = posterior.draws * posterior.probabilities.sum(0) @ membership(reading, posterior.pairs)
        weights: Floats = _UNTYPED_WEIGHT + (1 - _UNTYPED_WEIGHT) * uses.clip(0, 1)
        return weights
