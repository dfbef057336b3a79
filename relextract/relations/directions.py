"""The factors of the semantic model's mean-field posterior, and their exact updates.

`SemanticProgram` is the model. This is an optimiser for it, and applies it without Pyro.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from relextract.constraints.layout import Floats
from relextract.relations import sphere
from relextract.relations.embedding import EMBEDDING_SIZE, EmbeddedObservations
from relextract.relations.mean_field import (
    LOCATION_LAYOUT,
    PRIOR,
    Expectation,
    dirichlet_divergence,
    expected_log,
    location_counts,
)

DRAWS = 3
"""How often a type can occur in one document."""
ARGUMENT_SHARPNESS, INDICATOR_SHARPNESS = 40.0, 4.0
"""κ: how closely a type's arguments, and its indicators, gather round their direction."""

_TRIALS, _ROUNDS = 8, 15
_TYPED_SHARE = 0.6
_TIE = 1e-6
"""Fits this close count as equal, so that no processor's rounding chooses between them."""


@dataclass(frozen=True)
class Directions:
    """The parameters of q(μ), q(θ) and q(λ)."""

    indicator: Floats
    """[K, H]: the natural parameter of q(μ^i), the direction of a type's indicators."""
    argument: Floats
    """[K, H]: the same for μ^a and its arguments."""
    selected: Floats
    """[K, V]: the concentration of q(θ^a), the shapes of its arguments."""
    location: Floats
    """[K, L]: that of q(λ)."""

    def updated(self, observations: EmbeddedObservations, probabilities: Floats) -> "Directions":
        """The best factors given q(choices) [DRAWS * K, N]."""
        return _from_counts(observations, probabilities.reshape(DRAWS, len(self.location), -1).sum(0))

    def expectation(self, observations: EmbeddedObservations) -> Expectation:
        shapes = expected_log(self.selected, observations.features)
        locations = expected_log(self.location, LOCATION_LAYOUT)
        cosines = np.where(
            observations.is_argument,
            sphere.mean(self.argument) @ observations.embeddings.T,
            sphere.mean(self.indicator) @ observations.embeddings.T,
        )
        gains = sharpness(observations) * cosines - log_normalisers(observations)
        gains += (observations.values @ (shapes - observations.log_background).T).T
        logits = (observations.selects @ gains.T).T + observations.log_within
        return Expectation(
            np.tile(logits + locations[:, observations.location], (DRAWS, 1)),
            0.0,
            sphere.divergence(self.indicator)
            + sphere.divergence(self.argument)
            + dirichlet_divergence(self.selected, shapes, observations.features)
            + dirichlet_divergence(self.location, locations, LOCATION_LAYOUT),
        )

    def argument_gains(self, observations: EmbeddedObservations) -> Floats:
        """[K, M]: log p(argument | type) - log p(argument | background), with μ^a summed out."""
        before = np.linalg.norm(self.argument, axis=1, keepdims=True)
        cross = 2 * ARGUMENT_SHARPNESS * self.argument @ observations.embeddings.T
        after = np.sqrt(np.maximum(before**2 + cross + ARGUMENT_SHARPNESS**2, 0))
        gains = sphere.log_normaliser(after, EMBEDDING_SIZE) - sphere.log_normaliser(before, EMBEDDING_SIZE)
        shapes = self.selected / observations.features.spread(observations.features.sum(self.selected))
        gains += (observations.values @ (np.log(shapes) - observations.log_background).T).T
        return gains - sphere.log_normaliser(ARGUMENT_SHARPNESS, EMBEDDING_SIZE)


def sharpness(observations: EmbeddedObservations) -> Floats:
    """[M]: each mention's κ."""
    return np.where(observations.is_argument, ARGUMENT_SHARPNESS, INDICATOR_SHARPNESS)


def log_normalisers(observations: EmbeddedObservations) -> Floats:
    """[M]: log Z of each mention's κ."""
    both = sphere.log_normaliser(np.array([INDICATOR_SHARPNESS, ARGUMENT_SHARPNESS]), EMBEDDING_SIZE)
    return both[observations.is_argument.astype(np.int64)]


def clustered_start(
    observations: EmbeddedObservations, relations: int, generator: np.random.Generator
) -> Directions:
    """Factors from the best of a few spherical k-means runs that leave the farthest arguments out."""
    vectors = observations.embeddings[observations.is_argument]
    weights = np.zeros((relations, len(observations.is_argument)))
    if len(vectors):
        trials = [_cluster(vectors, relations, generator) for _ in range(_TRIALS)]
        best = max(fit for fit, _ in trials)
        weights[:, observations.is_argument] = next(members for fit, members in trials if fit >= best - _TIE)
    # An argument's weight is shared among its pairs.
    pairs = np.maximum(observations.selects.sum(0), 1)
    counts = (observations.selects @ (weights / pairs).T).T
    unused = DRAWS - observations.layout.sum(counts)
    counts[:, observations.layout.starts + observations.layout.sizes - 1] = np.maximum(unused, 0)
    return _from_counts(observations, counts)


def _cluster(vectors: Floats, relations: int, generator: np.random.Generator) -> tuple[float, Floats]:
    """How well the clusters fit, and their members [K, vectors]."""
    from sklearn.cluster import kmeans_plusplus

    seeds = min(relations, len(vectors))
    centres = np.zeros((relations, vectors.shape[1]))
    centres[:seeds] = kmeans_plusplus(vectors, seeds, random_state=int(generator.integers(2**32)))[0]
    for _ in range(_ROUNDS):
        scores = ARGUMENT_SHARPNESS * sphere.unit(centres) @ vectors.T
        fits = logsumexp(scores, axis=0)
        typed = fits >= np.quantile(fits, 1 - _TYPED_SHARE) - _TIE
        members = np.exp(scores - fits) * typed
        centres = members @ vectors
    return float(fits[typed].sum()), members


def _from_counts(observations: EmbeddedObservations, counts: Floats) -> Directions:
    """The prior plus what each type chose, `counts` [K, N] times."""
    mentions = (observations.selects.T @ counts.T).T
    pulls = mentions * sharpness(observations)
    return Directions(
        (pulls * ~observations.is_argument) @ observations.embeddings,
        (pulls * observations.is_argument) @ observations.embeddings,
        PRIOR + np.ascontiguousarray((observations.values.T @ mentions.T).T),
        PRIOR + location_counts(observations, counts),
    )
