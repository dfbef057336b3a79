"""The Dirichlet factors of the mean-field posterior (the paper's equation 2), and their exact updates."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln

from relextract.constraints.layout import Floats, Layout
from relextract.relations.observations import LOCATIONS, Observations

PRIOR = 0.1
"""θ0 and λ0."""
_LOCATIONS = Layout([LOCATIONS])


@dataclass(frozen=True)
class Concentrations:
    """The parameters of q(θ) and q(λ)."""

    selected: Floats
    """[K, V]: θ^i and θ^a, the features of a type's indicator and argument."""
    background: Floats
    """[K, V]: θ^bi and θ^ba, the features of every other word and constituent."""
    location: Floats
    """[K, L]: λ."""


@dataclass(frozen=True)
class ExpectedLogs:
    """E log θ and E log λ under q, in the shapes of `Concentrations`."""

    selected: Floats
    background: Floats
    location: Floats


def update(observations: Observations, probabilities: Floats) -> Concentrations:
    """The best q(θ) q(λ) given q(choices) [K, N]: the prior plus expected counts (equation 3)."""
    selected = np.ascontiguousarray((observations.values.T @ (observations.selects.T @ probabilities.T)).T)
    background = np.maximum(observations.values.sum(0) - selected, 0)
    location = np.stack([np.bincount(observations.location, row, LOCATIONS) for row in probabilities])
    return Concentrations(PRIOR + selected, PRIOR + background, PRIOR + location.astype(np.float64))


def expected_logs(concentrations: Concentrations, features: Layout) -> ExpectedLogs:
    def expected_log(values: Floats, layout: Layout) -> Floats:
        result: Floats = digamma(values) - layout.spread(digamma(layout.sum(values)))
        return result

    return ExpectedLogs(
        expected_log(concentrations.selected, features),
        expected_log(concentrations.background, features),
        expected_log(concentrations.location, _LOCATIONS),
    )


def choice_logits(observations: Observations, logs: ExpectedLogs) -> Floats:
    """log q'(choices) [K, N] of equation 4, up to a constant.

    Choosing a pair moves its two mentions from the background distributions to the selected ones.
    """
    gains = observations.values @ (logs.selected - logs.background).T
    logits: Floats = np.add((observations.selects @ gains).T, observations.log_within, order="C")
    logits += logs.location.take(observations.location, axis=1)
    return logits


def background_log_likelihood(observations: Observations, logs: ExpectedLogs) -> float:
    """The constant that `choice_logits` leaves out: E log p(features) if no type had any instance."""
    return float(logs.background.sum(0) @ observations.values.sum(0))


def dirichlet_divergence(
    concentrations: Concentrations, logs: ExpectedLogs, features: Layout, prior: float = PRIOR
) -> float:
    """KL(q(θ) q(λ) || prior)."""

    def divergence(values: Floats, expected_log: Floats, layout: Layout) -> float:
        posterior = gammaln(layout.sum(values)).sum() - gammaln(values).sum()
        before = (gammaln(prior * layout.sizes) - layout.sizes * gammaln(prior)).sum() * len(values)
        return float(posterior - before + np.vdot(values - prior, expected_log))

    return (
        divergence(concentrations.selected, logs.selected, features)
        + divergence(concentrations.background, logs.background, features)
        + divergence(concentrations.location, logs.location, _LOCATIONS)
    )


def random_start(
    observations: Observations, relations: int, generator: np.random.Generator
) -> Concentrations:
    """Concentrations from choices that are nearly uniform, with noise to tell the types apart."""
    noise = 0.3 * generator.standard_normal((observations.selects.shape[1], relations))
    logits = np.add((observations.selects @ noise).T, observations.log_within, order="C")
    return update(observations, observations.layout.softmax(logits)[0])
