"""One step of Newton's method on the projection's dual, with a trust radius for each multiplier.

Posteriors are often nearly one-hot, which leaves the dual flat for many nats and then sharply bent.
First-order methods crawl on such a surface, and an undamped Newton step leaps off it.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from relextract.constraints.layout import Booleans, Floats, Integers
from relextract.constraints.system import CORPUS, System

FIRST_RADIUS = 2.0
_BOX_PASSES = 2


@dataclass(frozen=True)
class Point:
    """The dual at some multipliers [R], and the trust `radius` [R] for the next step from there."""

    multipliers: Floats
    radius: Floats
    probabilities: Floats
    """[K, N]"""
    log_normalisers: Floats
    """[D], summed over an item's variables."""
    excess: Floats
    """[R]: A q - b, which is the dual's gradient."""

    @classmethod
    def at(cls, logits: Floats, system: System, multipliers: Floats, radius: Floats) -> "Point":
        multipliers = np.clip(multipliers, 0, system.slacks)
        probabilities, log_normalisers = system.layout.softmax(logits - system.penalties(multipliers))
        excess = system.expectations(probabilities) - system.bounds
        return cls(multipliers, radius, probabilities, log_normalisers.sum(0), excess)

    def gaps(self, system: System) -> Floats:
        """Each inequality's share [R] of the duality gap. None is negative."""
        return system.slacks * np.maximum(self.excess, 0) - self.multipliers * self.excess


def newton_step(logits: Floats, system: System, point: Point, moving: Booleans, negligible: float) -> Point:
    """Move the multipliers marked in `moving` [R] uphill, or shrink their radii.

    Unless a sum over items moves, each item takes or refuses its step on its own. Outcomes less likely
    than `negligible` times a variable's best are left out of the Hessian, never out of the gradient.
    """
    room = np.where(point.excess > 0, system.slacks - point.multipliers, point.multipliers)
    free = np.flatnonzero(moving & (room > 0) & (point.excess != 0))
    if not len(free):
        return point
    # Eliminating item by item, with the sums over items last, fills nothing in between items.
    items = system.layout.items
    free = free[np.argsort(system.item[free] % (items + 1), kind="stable")]
    coupled = system.item[free[-1]] == CORPUS
    touched = np.isin(np.arange(items), system.item[free]) | coupled
    step = np.zeros_like(point.radius)
    step[free] = _boxed_step(system, point, free, _hessian(system, point, free, touched, negligible))
    trial = Point.at(logits, system, point.multipliers + step, point.radius)

    block = np.zeros(items, np.int64) if coupled else np.arange(items)
    row_block = block[system.item]
    gain = np.bincount(block, point.log_normalisers - trial.log_normalisers, items)
    gain -= np.bincount(row_block, step * system.bounds, items)
    # Near the optimum the gain drowns in rounding, but by concavity an uphill slope still proves one.
    taken = (gain > 0) | (np.bincount(row_block, step * trial.excess, items) >= 0)
    radius = np.where(moving, _next_radius(point.radius, step, trial.excess, taken[row_block]), point.radius)
    if taken[block].all():
        return replace(trial, radius=radius)
    probabilities = np.where(taken[block][system.layout.item], trial.probabilities, point.probabilities)
    return Point(
        np.where(taken[row_block], trial.multipliers, point.multipliers),
        radius,
        probabilities,
        np.where(taken[block], trial.log_normalisers, point.log_normalisers),
        system.expectations(probabilities) - system.bounds,
    )


def _hessian(
    system: System, point: Point, free: Integers, items: Booleans, negligible: float
) -> sparse.csr_array:
    """Minus the dual's Hessian: the covariance under q of the free inequalities' features, in `items`."""
    layout, probabilities = system.layout, point.probabilities
    peak = layout.max(probabilities)
    floor = np.where(items & (peak < 1 - negligible), peak * negligible, np.inf)
    variable, outcome = np.divmod(np.flatnonzero(probabilities > layout.spread(floor)), layout.outcomes)
    site = variable * layout.items + layout.item[outcome]
    weight = probabilities[variable, outcome]
    weight /= np.bincount(site, weight)[site]
    features = system.coefficients(variable, outcome, free)
    weighted = features.copy()
    weighted.data *= np.repeat(weight, np.diff(features.indptr))
    by_site = (weight, np.arange(len(site)), np.searchsorted(site, np.arange(peak.size + 1)))
    means = sparse.csr_array(by_site, (peak.size, len(site))) @ features
    covariance: sparse.csr_array = features.T.tocsr() @ weighted - means.T.tocsr() @ means
    return covariance


def _boxed_step(system: System, point: Point, free: Integers, hessian: sparse.csr_array) -> Floats:
    """Roughly maximise the damped quadratic model while the multipliers stay between 0 and their slacks."""
    gradient, multipliers, radius = point.excess[free], point.multipliers[free], point.radius[free]
    lowest = -np.minimum(multipliers, 2 * radius)
    highest = np.minimum(system.slacks[free] - multipliers, 2 * radius)
    # Where the dual is flat this damping gives a step of the radius. It vanishes with the gradient,
    # which keeps Newton's fast convergence.
    damping = np.abs(gradient) / radius + 1e-10 * (1 + hessian.diagonal())
    matrix = (hessian + sparse.diags_array(damping)).tocsc()
    on_diagonal = np.flatnonzero(matrix.indices == np.repeat(np.arange(len(free)), np.diff(matrix.indptr)))
    diagonal = matrix.data[on_diagonal]
    spring, step = np.zeros(len(free)), np.zeros(len(free))
    for _ in range(_BOX_PASSES):
        # A stiff spring holds each multiplier that left the box at its wall, and the others adjust.
        matrix.data[on_diagonal] = diagonal + spring
        factors = splu(matrix, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)
        wanted = factors.solve(gradient + spring * step)
        step = np.clip(wanted, lowest, highest)
        if ((step != wanted) == (spring > 0)).all():
            break
        spring = np.where(step != wanted, 1e6 * diagonal, 0)
    return step


def _next_radius(radius: Floats, step: Floats, slope: Floats, taken: Booleans) -> Floats:
    """Grow where a long step fell short; shrink where it overshot, and wherever the step was refused."""
    after_long = np.where(step * slope < 0, radius / 2, radius * 2)
    after_short = np.maximum(radius, np.minimum(radius * 2, 1))
    after_success = np.where(np.abs(step) > radius / 2, after_long, after_short)
    return np.maximum(np.where(taken, after_success, radius / 4), 1e-12)
