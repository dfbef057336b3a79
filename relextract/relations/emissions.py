"""The two generative models, each with what observes, starts and defines it. A preset names one."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from relextract.constraints.layout import Floats
from relextract.relations import directions, mean_field
from relextract.relations.candidates import Candidates
from relextract.relations.embedding import EMBEDDING_SIZE, EmbeddingVocabulary
from relextract.relations.mean_field import Factors
from relextract.relations.observations import LOCATIONS
from relextract.relations.vocabulary import Description, Vocabulary

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram

Values = Mapping[str, Mapping[str, Sequence[str]]]


class Emissions:
    """The paper's: a type is a distribution over the values of each feature."""

    draws = 1
    """How many choices each type makes in a document."""
    typical_gain: float | None = None
    """By how many nats a type must explain an argument better than the background, for it to be typical."""

    def vocabulary(self, candidates: Candidates, descriptions: Sequence[Description]) -> Vocabulary:
        return Vocabulary.of(descriptions)

    def start(self, observations: Any, relations: int, generator: np.random.Generator) -> Factors:
        return mean_field.random_start(observations, relations, generator)

    def program(self) -> "type[RelationProgram]":
        from relextract.relations.program import RelationProgram

        return RelationProgram

    def restore(
        self, values: Values, arrays: Mapping[str, Floats], relations: int
    ) -> tuple[Vocabulary, Factors]:
        """From what was saved. Raises a `ValueError` if the parts do not belong together."""
        vocabulary = Vocabulary(values)
        size = vocabulary.features.outcomes
        shaped = _shaped(arrays, relations, selected=size, background=size, location=LOCATIONS)
        return vocabulary, mean_field.Concentrations(**shaped)


class EmbeddingEmissions(Emissions):
    """The semantic preset's: a type is a direction among embeddings."""

    draws = directions.DRAWS
    typical_gain = 12.0  # A cosine of about 0.5. Below it, labels misdescribed many of a sample's arguments.

    def vocabulary(self, candidates: Candidates, descriptions: Sequence[Description]) -> Vocabulary:
        return EmbeddingVocabulary.learn(candidates, descriptions)

    def start(self, observations: Any, relations: int, generator: np.random.Generator) -> Factors:
        return directions.clustered_start(observations, relations, generator)

    def program(self) -> "type[RelationProgram]":
        from relextract.relations.semantic_program import SemanticProgram

        return SemanticProgram

    def restore(
        self, values: Values, arrays: Mapping[str, Floats], relations: int
    ) -> tuple[Vocabulary, Factors]:
        vocabulary = EmbeddingVocabulary(values, arrays["basis"], arrays["log_background"])
        sizes = {"indicator": EMBEDDING_SIZE, "argument": EMBEDDING_SIZE, "location": LOCATIONS}
        shaped = _shaped(arrays, relations, selected=vocabulary.features.outcomes, **sizes)
        return vocabulary, directions.Directions(**shaped)


def _shaped(arrays: Mapping[str, Floats], relations: int, **sizes: int) -> dict[str, Floats]:
    for name, size in sizes.items():
        if (shape := arrays[name].shape) != (relations, size):
            raise ValueError(f"{name} has shape {shape}, but the settings call for {(relations, size)}")
    return {name: arrays[name] for name in sizes}
