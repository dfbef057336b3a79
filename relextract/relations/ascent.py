"""Exact coordinate ascent: closed-form updates in turn with projections (the paper's appendix B)."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.projection import Projection, project
from relextract.constraints.system import System
from relextract.relations.mean_field import Expectation, Factors
from relextract.relations.observations import Observations

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram

THRESHOLD = 1e-5
MAX_ITERATIONS = 200
_OPENING_GAP = 1e-2


@dataclass(frozen=True)
class Objective:
    """The terms of the penalised free energy, in nats."""

    choices: float
    """E log q(choices) - E log p(choices, features | θ, λ)."""
    parameters: float
    """The KL from their priors of the factors that all documents share."""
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

    concentrations: Factors
    multipliers: Floats
    probabilities: Floats
    """[variables, N]: q(choices)."""
    history: tuple[Objective, ...]
    converged: bool
    program: "RelationProgram | None" = None
    """What SVI trained."""


def opening_multipliers(observations: Observations, system: System, start: Factors) -> Floats:
    """Multipliers [R] that roughly suit a start.

    All random starts are nearly uniform, and projecting one is the dearest step of a restart, so
    the restarts share this result.
    """
    expected = start.expectation(observations)
    gap = _OPENING_GAP * max(-expected.background, observations.layout.items)
    return project(expected.logits, system, gap=gap).multipliers


def coordinate_ascent(
    observations: Observations,
    system: System,
    start: Factors,
    multipliers: Floats | None = None,
    *,
    threshold: float = THRESHOLD,
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """Iterate until the penalised free energy falls by less than `threshold` of itself. It never rises.

    Each projection is warm-started, and stops at a duality gap no larger than the fall that the
    update of the factors just made, or than that threshold.
    """
    factors, expected = start, start.expectation(observations)
    latest = project(expected.logits, system, start=multipliers, max_steps=0)
    history, converged = [objective(expected, latest)], False
    while not converged and len(history) <= max_iterations:
        factors = factors.updated(observations, latest.probabilities)
        previous, expected = expected, factors.expectation(observations)
        shift = float(np.vdot(latest.probabilities, previous.logits - expected.logits))
        latest = replace(latest, divergence=latest.divergence + shift)
        standing = objective(expected, latest)
        enough = max(threshold * abs(standing.total), 1e-6)
        latest = _improve(expected.logits, system, latest, max(history[-1].total - standing.total, enough))
        history.append(objective(expected, latest))
        converged = history[-2].total - history[-1].total <= enough
    return Run(factors, latest.multipliers, latest.probabilities, tuple(history), converged)


def _improve(logits: Floats, system: System, standing: Projection, gap: float) -> Projection:
    """A projection no worse than the standing one: that one itself, if there is hardly anything to gain."""
    start = standing.multipliers
    for share in (1, 0.1, 0.01):
        projection = project(logits, system, start=start, gap=gap * share)
        if projection.divergence + projection.penalty <= standing.divergence + standing.penalty:
            return projection
        start = projection.multipliers
    return standing


def objective(expected: Expectation, projection: Projection) -> Objective:
    """The objective of some factors, and of a projection of their logits."""
    return Objective(projection.divergence - expected.background, expected.divergence, projection.penalty)
