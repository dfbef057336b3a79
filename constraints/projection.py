"""The KL projection onto a system of constraints (Graça et al. 2008), through its dual.

The primal, for unnormalised logits s and slacks C, is

    minimise  sum q (log q - s) + sum_r C_r max(0, A_r q - b_r)

Its dual is to maximise -sum log Z(s - A'm) - b'm over multipliers 0 <= m <= C, and then
q = softmax(s - A'm). Posteriors are often nearly one-hot, which leaves the dual flat in places and
sharply bent in others, so it is solved by Newton's method with a trust radius for each multiplier.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from relextract.constraints.layout import Booleans, Floats, Integers
from relextract.constraints.system import CORPUS, System
from relextract.resources.errors import InputError

_NEGLIGIBLE = 1e-3
"""Outcomes this much less likely than a variable's best are left out of the Hessian (never the gradient)."""
_FIRST_RADIUS = 2.0


@dataclass(frozen=True)
class Projection:
    """The regularized posterior q [K, N] and the multipliers [R] that give it.

    `divergence` is sum q (log q - logits): KL(q || p) if the logits are normalised. `penalty` is the
    violations times their slacks. Their sum is within `gap` of the least possible. With frozen
    multipliers, `gap` covers only the constraints that were solved.
    """

    probabilities: Floats
    multipliers: Floats
    divergence: float
    penalty: float
    gap: float
    steps: int


@dataclass(frozen=True)
class _Point:
    multipliers: Floats  # [R]
    probabilities: Floats  # [K, N]
    log_normalisers: Floats  # [D], summed over an item's variables
    excess: Floats  # [R], A q - b: the dual's gradient


def project(
    logits: Any,
    system: System,
    *,
    start: Floats | None = None,
    freeze_corpus: bool = False,
    gap: float = 1e-6,
    max_steps: int = 500,
) -> Projection:
    """The distribution nearest to softmax(`logits`) [K, N] that meets `system`, or pays its slack.

    A pure function. It starts from the multipliers `start`, and stops when the duality gap is at most
    `gap` nats, or after `max_steps`. With `freeze_corpus`, constraints that sum over items keep their
    multipliers from `start`; each item is then solved on its own, to its own `gap`, so its answer
    does not depend on the other items.
    """
    logits = _checked_logits(logits, system)
    solved = system.item != CORPUS if freeze_corpus else np.ones(len(system.item), dtype=bool)
    # A block is a set of items and inequalities that takes or refuses a step together.
    if (system.item[solved] == CORPUS).any():
        item_block, row_block = np.zeros(system.layout.items, np.int64), np.zeros_like(system.item)
    else:
        item_block, row_block = np.arange(system.layout.items), np.maximum(system.item, 0)
    blocks = int(item_block[-1]) + 1

    def by_block(values: Floats) -> Floats:
        return np.bincount(row_block, values * solved, blocks).astype(float)

    point = _evaluate(logits, system, np.zeros_like(system.bounds) if start is None else start)
    radius = np.full_like(system.bounds, _FIRST_RADIUS)
    steps = 0
    while True:
        gaps = by_block(system.slacks * np.maximum(point.excess, 0) - point.multipliers * point.excess)
        if gaps.max() <= gap or steps >= max_steps:
            break
        steps += 1
        step = _newton_step(system, point, radius, solved & (gaps > gap)[row_block])
        trial = _evaluate(logits, system, point.multipliers + step)
        gain = np.bincount(item_block, point.log_normalisers - trial.log_normalisers, blocks)
        gain -= by_block(step * system.bounds)
        # Near the optimum the gain drowns in rounding, but by concavity an uphill slope still proves one.
        taken = (gain >= -1e-12) | (by_block(step * trial.excess) >= 0)
        radius = _next_radius(radius, step, trial.excess, taken[row_block])
        point = _merge(system, point, trial, taken[item_block], taken[row_block])
    divergence = -point.log_normalisers.sum() - point.multipliers @ (point.excess + system.bounds)
    penalty = system.slacks @ np.maximum(point.excess, 0)
    return Projection(
        point.probabilities, point.multipliers, float(divergence), float(penalty), float(gaps.sum()), steps
    )


def _checked_logits(logits: Any, system: System) -> Floats:
    values = np.atleast_2d(np.asarray(logits.detach().cpu() if hasattr(logits, "detach") else logits, float))
    expected = [system.variables, system.layout.outcomes]
    if list(values.shape) != expected:
        raise InputError(f"logits have shape {list(values.shape)}, expected {expected} (variables, outcomes)")
    if not np.isfinite(system.layout.max(values)).all():
        raise InputError("logits hold NaN or infinity, or rule out every outcome of a variable")
    return values


def _evaluate(logits: Floats, system: System, multipliers: Floats) -> _Point:
    multipliers = np.clip(multipliers, 0, system.slacks)
    probabilities, log_normalisers = system.layout.softmax(logits - system.penalties(multipliers))
    excess = system.expectations(probabilities) - system.bounds
    return _Point(multipliers, probabilities, log_normalisers.sum(0), excess)


def _newton_step(system: System, point: _Point, radius: Floats, open_rows: Booleans) -> Floats:
    """A damped Newton step [R] that stays in the box, for the multipliers that are free to move."""
    room = np.where(point.excess > 0, system.slacks - point.multipliers, point.multipliers)
    free = open_rows & (room > 0) & (point.excess != 0)
    gradient = point.excess[free]
    # Where the dual is flat this damping gives a step of the radius, or up to the box; it vanishes
    # with the gradient, which keeps Newton's fast convergence.
    damping = np.abs(gradient) / np.minimum(radius, room * 1.1 + 1e-12)[free] + 1e-10
    hessian = _hessian(system, point.probabilities, free) + sparse.diags_array(damping)
    # Eliminating item by item, with the sums over items last, fills nothing in between items.
    order = np.argsort(np.where(system.item == CORPUS, system.layout.items, system.item)[free], kind="stable")
    factors = splu(sparse.csc_array(hessian[order][:, order]), permc_spec="NATURAL", diag_pivot_thresh=0)
    step = np.zeros_like(radius)
    step[np.flatnonzero(free)[order]] = factors.solve(gradient[order])
    step = np.clip(step, -radius, radius)
    return np.clip(point.multipliers + step, 0, system.slacks) - point.multipliers


def _hessian(system: System, probabilities: Floats, free: Booleans) -> sparse.csr_array:
    """Minus the dual's Hessian: the covariance of the free inequalities' features under q."""
    layout = system.layout
    peak = layout.max(probabilities)
    undecided = np.where(peak < 1 - _NEGLIGIBLE, peak * _NEGLIGIBLE, np.inf)
    variable, outcome = np.divmod(np.flatnonzero(probabilities > layout.spread(undecided)), layout.outcomes)
    site: Integers = variable * layout.items + layout.item[outcome]
    weight = probabilities[variable, outcome]
    weight /= np.bincount(site, weight)[site]
    features = system.coefficients(variable, outcome, free)
    means = sparse.csr_array((weight, (site, np.arange(len(site)))), (peak.size, len(site))) @ features
    return sparse.csr_array(features.T @ (sparse.diags_array(weight) @ features) - means.T @ means)


def _next_radius(radius: Floats, step: Floats, slope: Floats, taken: Booleans) -> Floats:
    """Grow where a long step fell short; shrink where it overshot, and wherever the step was refused."""
    length, overshot = np.abs(step), step * slope < 0
    long = length > radius / 2
    after_success = np.where(long, np.where(overshot, radius / 2, radius * 2), radius)
    return np.maximum(np.where(taken, after_success, radius / 4), 1e-12)


def _merge(system: System, old: _Point, new: _Point, items: Booleans, rows: Booleans) -> _Point:
    if items.all() or not items.any():
        return new if items.all() else old
    probabilities = np.where(items[system.layout.item], new.probabilities, old.probabilities)
    return _Point(
        np.where(rows, new.multipliers, old.multipliers),
        probabilities,
        np.where(items, new.log_normalisers, old.log_normalisers),
        system.expectations(probabilities) - system.bounds,
    )
