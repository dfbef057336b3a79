"""From words to the unit vectors that the semantic model observes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from relextract.constraints.layout import Booleans, Floats, Integers
from relextract.features.chunks import ChunkedDocument
from relextract.relations.candidates import Candidates
from relextract.relations.observations import Observations
from relextract.relations.sphere import unit
from relextract.relations.vocabulary import Description, Vocabulary
from relextract.resources.sentences import DIMENSIONS, embed_sentences

EMBEDDING_SIZE = 96
"""H."""
_MODIFIER_WEIGHT = 2.0
"""In "a rubber case" the modifier is what was decided."""
_TIE_BREAK = 1e-6


@dataclass(frozen=True)
class EmbeddedObservations(Observations):
    """The observations of the semantic model."""

    embeddings: Floats
    """[M, H]: unit vectors."""
    is_argument: Booleans
    """[M]"""
    log_background: Floats
    """[V]: how common each value of a feature was in the corpus that was fitted."""

    def subset(self, documents: Integers) -> "EmbeddedObservations":
        mentions = np.isin(self.mention_document, documents)
        return EmbeddedObservations(
            **vars(super().subset(documents)),
            embeddings=self.embeddings[mentions],
            is_argument=self.is_argument[mentions],
            log_background=self.log_background,
        )


class EmbeddingVocabulary(Vocabulary):
    """Adds the `basis` [DIMENSIONS, H] that MiniLM's vectors are projected on, and `log_background` [V]."""

    def __init__(
        self, values: Mapping[str, Mapping[str, Sequence[str]]], basis: Floats, log_background: Floats
    ) -> None:
        super().__init__(values)
        if basis.shape != (DIMENSIONS, EMBEDDING_SIZE) or log_background.shape != (self.features.outcomes,):
            raise ValueError("the basis or the background does not have the shape that the settings call for")
        self.basis, self.log_background = basis, log_background

    @classmethod
    def learn(cls, candidates: Candidates, descriptions: Sequence[Description]) -> "EmbeddingVocabulary":
        """The arguments' principal directions, less the one that all words share, which says nothing."""
        plain = Vocabulary.of(descriptions)
        counts = plain.observe(candidates, descriptions).values.sum(0)
        arguments = _mention_vectors(candidates)[_is_argument(descriptions)]
        # A lone phrase is its own mean, and nothing would be left of it.
        shared = unit(arguments.sum(0)) * (len(np.unique(arguments, axis=0)) > 1)
        centred = unit(arguments - np.outer(arguments @ shared, shared))
        scatter = centred.T @ centred - np.outer(shared, shared)
        # A small corpus spans fewer than H directions. Rounding errors must not choose the others.
        scatter += np.diag(np.linspace(0, _TIE_BREAK, DIMENSIONS))
        basis = np.linalg.eigh(scatter)[1][:, ::-1][:, :EMBEDDING_SIZE]
        basis = basis * np.sign(basis[np.abs(basis).argmax(0), np.arange(EMBEDDING_SIZE)])
        return cls(plain.values, basis, np.log(counts / plain.features.spread(plain.features.sum(counts))))

    def observe(self, candidates: Candidates, descriptions: Sequence[Description]) -> EmbeddedObservations:
        return EmbeddedObservations(
            **vars(super().observe(candidates, descriptions)),
            embeddings=unit(_mention_vectors(candidates) @ self.basis),
            is_argument=_is_argument(descriptions),
            log_background=self.log_background,
        )

    def arrays(self) -> dict[str, Floats]:
        return {"basis": self.basis, "log_background": self.log_background}


def _is_argument(descriptions: Sequence[Description]) -> Booleans:
    return np.array([kind == "argument" for kind, _ in descriptions], dtype=bool)


def _mention_vectors(candidates: Candidates) -> Floats:
    """[M, DIMENSIONS]: a weighted sum of each mention's words. Words recur, so few need embedding."""
    mentions: list[list[str]] = []
    for document in candidates.documents:
        analysed = document.analysed
        assert isinstance(analysed, ChunkedDocument)
        mentions += [[analysed.headword(indicator).lemma.lower()] for indicator in analysed.indicators]
        mentions += map(analysed.key_words, analysed.arguments)
    numbers = {word: n for n, word in enumerate(sorted({word for words in mentions for word in words}))}
    ends = np.cumsum([0, *map(len, mentions)])
    weights = np.full(ends[-1], _MODIFIER_WEIGHT)
    weights[ends[1:] - 1] = 1
    columns = np.array([numbers[word] for words in mentions for word in words], dtype=np.int64)
    sums = sparse.csr_array((weights, columns, ends), (len(mentions), len(numbers)))
    return np.asarray(sums @ embed_sentences(list(numbers)).astype(np.float64))
