"""Exact coordinate ascent: Dirichlet updates in turn with projections (the paper's appendix B)."""

from dataclasses import dataclass

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.projection import Projection, project
from relextract.constraints.system import System
from relextract.relations import mean_field
from relextract.relations.mean_field import PRIOR, Concentrations
from relextract.relations.observations import Observations

THRESHOLD = 1e-5
MAX_ITERATIONS = 200
_FIRST_GAP = 1e-2
_GAP_SHARE = 0.5
"""A projection stops at a duality gap of this share of the latest fall in the objective."""


@dataclass(frozen=True)
class Objective:
    """The terms of the penalised free energy, in nats."""

    choices: float
    """E log q(choices) - E log p(choices, features | θ, λ)."""
    parameters: float
    """KL(q(θ) q(λ) || prior)."""
    penalty: float
    """Each constraint's violations times its slack."""

    @property
    def free_energy(self) -> float:
        """Minus the ELBO."""
        return self.choices + self.parameters

    @property
    def total(self) -> float:
        return self.free_energy + self.penalty


@dataclass(frozen=True)
class Run:
    """Where one restart ended, and its objective along the way."""

    concentrations: Concentrations
    multipliers: Floats
    history: tuple[Objective, ...]
    converged: bool


def coordinate_ascent(
    observations: Observations,
    system: System,
    start: Concentrations,
    *,
    prior: float = PRIOR,
    threshold: float = THRESHOLD,
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """Iterate until the penalised free energy falls by less than `threshold` of itself. It never rises."""
    concentrations = start
    history: list[Objective] = []
    latest: Projection | None = None
    negative_entropy = 0.0
    for _ in range(max_iterations):
        if latest:
            concentrations = mean_field.update(observations, latest.probabilities, prior)
        logs = mean_field.expected_logs(concentrations, observations.features)
        logits = mean_field.choice_logits(observations, logs)
        constant = -mean_field.background_log_likelihood(observations, logs)
        parameters = mean_field.dirichlet_divergence(concentrations, logs, observations.features, prior)
        if latest is None:
            latest = project(logits, system, gap=_FIRST_GAP * (constant + parameters))
            divergence = latest.divergence
        else:
            divergence = negative_entropy - float(np.vdot(latest.probabilities, logits))
            standing = divergence + latest.penalty
            fall = history[-1].total - (constant + parameters + standing)
            gap = _GAP_SHARE * max(fall, threshold * history[-1].total, 1e-6)
            if better := _improve(logits, system, latest.multipliers, standing, gap):
                latest, divergence = better, better.divergence
        negative_entropy = divergence + float(np.vdot(latest.probabilities, logits))
        history.append(Objective(constant + divergence, parameters, latest.penalty))
        if len(history) > 1 and history[-2].total - history[-1].total <= threshold * history[-1].total:
            return Run(concentrations, latest.multipliers, tuple(history), converged=True)
    assert latest is not None
    return Run(concentrations, latest.multipliers, tuple(history), converged=False)


def _improve(logits: Floats, system: System, start: Floats, standing: float, gap: float) -> Projection | None:
    """A projection whose objective is no worse than `standing`, or None if there is hardly any to gain."""
    for share in (1, 0.1, 0.01):
        projection = project(logits, system, start=start, gap=gap * share)
        if projection.divergence + projection.penalty <= standing:
            return projection
        start = projection.multipliers
    return None


def objective(
    observations: Observations, concentrations: Concentrations, projection: Projection, prior: float = PRIOR
) -> Objective:
    """The objective of `concentrations` together with a projection of their own choice logits."""
    logs = mean_field.expected_logs(concentrations, observations.features)
    return Objective(
        projection.divergence - mean_field.background_log_likelihood(observations, logs),
        mean_field.dirichlet_divergence(concentrations, logs, observations.features, prior),
        projection.penalty,
    )
