"""Exact coordinate ascent: Dirichlet updates in turn with projections (the paper's appendix B)."""

from dataclasses import dataclass, replace

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.projection import Projection, project
from relextract.constraints.system import System
from relextract.relations import mean_field
from relextract.relations.mean_field import Concentrations, ExpectedLogs
from relextract.relations.observations import Observations

THRESHOLD = 1e-5
MAX_ITERATIONS = 200
_OPENING_GAP = 1e-2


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


def opening_multipliers(observations: Observations, system: System, start: Concentrations) -> Floats:
    """Multipliers [R] that roughly suit a random start.

    All random starts are nearly uniform, and projecting one is the dearest step of a restart, so
    the restarts share this result.
    """
    logs = mean_field.expected_logs(start, observations.features)
    gap = -_OPENING_GAP * mean_field.background_log_likelihood(observations, logs)
    return project(mean_field.choice_logits(observations, logs), system, gap=max(gap, 1e-6)).multipliers


def coordinate_ascent(
    observations: Observations,
    system: System,
    start: Concentrations,
    multipliers: Floats | None = None,
    *,
    threshold: float = THRESHOLD,
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """Iterate until the penalised free energy falls by less than `threshold` of itself. It never rises.

    Each projection is warm-started, and stops at a duality gap no larger than the fall that the
    Dirichlet update just made, or than that threshold.
    """
    concentrations = start
    logs = mean_field.expected_logs(start, observations.features)
    logits = mean_field.choice_logits(observations, logs)
    latest = project(logits, system, start=multipliers, max_steps=0)
    history = [objective(observations, start, logs, latest)]
    for _ in range(max_iterations):
        concentrations = mean_field.update(observations, latest.probabilities)
        logs = mean_field.expected_logs(concentrations, observations.features)
        previous_logits, logits = logits, mean_field.choice_logits(observations, logs)
        shift = float(np.vdot(latest.probabilities, previous_logits - logits))
        latest = replace(latest, divergence=latest.divergence + shift)
        standing = objective(observations, concentrations, logs, latest)
        enough = max(threshold * standing.total, 1e-6)
        gap = max(history[-1].total - standing.total, enough)
        improved = _improve(logits, system, latest, gap)
        choices = standing.choices + improved.divergence - latest.divergence
        history.append(Objective(choices, standing.parameters, improved.penalty))
        latest = improved
        if history[-2].total - history[-1].total <= enough:
            return Run(concentrations, latest.multipliers, tuple(history), converged=True)
    return Run(concentrations, latest.multipliers, tuple(history), converged=False)


def _improve(logits: Floats, system: System, standing: Projection, gap: float) -> Projection:
    """A projection no worse than the standing one: that one itself, if there is hardly anything to gain."""
    start = standing.multipliers
    for share in (1, 0.1, 0.01):
        projection = project(logits, system, start=start, gap=gap * share)
        if projection.divergence + projection.penalty <= standing.divergence + standing.penalty:
            return projection
        start = projection.multipliers
    return standing


def objective(
    observations: Observations, concentrations: Concentrations, logs: ExpectedLogs, projection: Projection
) -> Objective:
    """The objective of q(θ) q(λ), with expected logs `logs`, and a projection of their choice logits."""
    return Objective(
        projection.divergence - mean_field.background_log_likelihood(observations, logs),
        mean_field.dirichlet_divergence(concentrations, logs, observations.features),
        projection.penalty,
    )
