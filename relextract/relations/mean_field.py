"""The Dirichlet factors of the mean-field posterior (the paper's equation 2), and their exact updates.

`RelationProgram` is the model. This is an optimiser for it, and applies it without Pyro.
"""

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from scipy.special import digamma, gammaln

from relextract.constraints.layout import Floats, Layout
from relextract.relations.observations import LOCATIONS, Observations

PRIOR = 0.1
"""θ0 and λ0."""
LOCATION_LAYOUT = Layout([LOCATIONS])


@dataclass(frozen=True)
class Expectation:
    """What the ELBO needs of the factors that all documents share."""

    logits: Floats
    """[variables, N]: E log p(choice, features), less `background`. It is log q'(choices) of equation 4."""
    background: float
    """E log p(features) if no type had any instance."""
    divergence: float
    """The factors' KL from their priors."""


class Factors(Protocol):
    """The parameters of a preset's posterior over everything but the choices: a dataclass of arrays."""

    @property
    def selected(self) -> Floats: ...
    @property
    def location(self) -> Floats: ...
    def updated(self, observations: Any, probabilities: Floats) -> Self: ...
    def expectation(self, observations: Any) -> Expectation: ...
    def argument_gains(self, observations: Any) -> Floats: ...


@dataclass(frozen=True)
class Concentrations:
    """The parameters of q(θ) and q(λ)."""

    selected: Floats
    """[K, V]: θ^i and θ^a, the features of a type's indicator and argument."""
    background: Floats
    """[K, V]: θ^bi and θ^ba, the features of every other word and constituent."""
    location: Floats
    """[K, L]: λ."""

    def updated(self, observations: Observations, probabilities: Floats) -> "Concentrations":
        return update(observations, probabilities)

    def expectation(self, observations: Observations) -> Expectation:
        """Choosing a pair moves its two mentions from the background distributions to the selected ones."""
        features = observations.features
        selected, background = expected_log(self.selected, features), expected_log(self.background, features)
        location = expected_log(self.location, LOCATION_LAYOUT)
        gains = observations.values @ (selected - background).T
        logits = np.add((observations.selects @ gains).T, observations.log_within, order="C")
        logits += location.take(observations.location, axis=1)
        return Expectation(
            logits,
            float(background.sum(0) @ observations.values.sum(0)),
            dirichlet_divergence(self.selected, selected, features)
            + dirichlet_divergence(self.background, background, features)
            + dirichlet_divergence(self.location, location, LOCATION_LAYOUT),
        )

    def argument_gains(self, observations: Observations) -> Floats:
        """[K, M]: log p(mention | type) - log p(mention | the whole corpus), at the posterior means."""

        def log_mean(values: Floats) -> Floats:
            return np.log(values / observations.features.spread(observations.features.sum(values)))

        corpus = (self.selected + self.background).mean(0)
        return np.asarray(observations.values @ (log_mean(self.selected) - log_mean(corpus)).T).T


def update(observations: Observations, probabilities: Floats) -> Concentrations:
    """The best q(θ) q(λ) given q(choices) [K, N]: the prior plus expected counts (equation 3)."""
    selected = np.ascontiguousarray((observations.values.T @ (observations.selects.T @ probabilities.T)).T)
    background = np.maximum(observations.values.sum(0) - selected, 0)
    location = location_counts(observations, probabilities)
    return Concentrations(PRIOR + selected, PRIOR + background, PRIOR + location)


def location_counts(observations: Observations, counts: Floats) -> Floats:
    """[K, N] summed to [K, L]."""
    return np.stack([np.bincount(observations.location, row, LOCATIONS) for row in counts]).astype(np.float64)


def expected_log(concentration: Floats, layout: Layout) -> Floats:
    """E log θ of Dirichlets that lie end to end."""
    result: Floats = digamma(concentration) - layout.spread(digamma(layout.sum(concentration)))
    return result


def dirichlet_divergence(concentration: Floats, logs: Floats, layout: Layout) -> float:
    """Their summed KL from the prior, given their E log θ."""
    posterior = gammaln(layout.sum(concentration)).sum() - gammaln(concentration).sum()
    before = (gammaln(PRIOR * layout.sizes) - layout.sizes * gammaln(PRIOR)).sum() * len(concentration)
    return float(posterior - before + np.vdot(concentration - PRIOR, logs))


def random_start(
    observations: Observations, relations: int, generator: np.random.Generator
) -> Concentrations:
    """Concentrations from choices that are nearly uniform, with noise to tell the types apart."""
    noise = 0.3 * generator.standard_normal((observations.selects.shape[1], relations))
    logits = np.add((observations.selects @ noise).T, observations.log_within, order="C")
    return update(observations, observations.layout.softmax(logits)[0])
