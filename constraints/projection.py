"""The KL projection onto a system of constraints (Graça et al. 2008), through its dual.

The primal, for unnormalised logits s and slacks C, is

    minimise  sum q (log q - s) + sum_r C_r max(0, A_r q - b_r)

Its dual is to maximise -sum log Z(s - A'm) - b'm over multipliers 0 <= m <= C, and then
q = softmax(s - A'm). Given the multipliers of the sums over items, it falls apart into one small
problem for each item.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.newton import FIRST_RADIUS, Point, newton_step
from relextract.constraints.system import CORPUS, System
from relextract.resources.errors import InputError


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
    multipliers = np.zeros_like(system.bounds) if start is None else start
    point = Point.at(logits, system, multipliers, np.full_like(system.bounds, FIRST_RADIUS))
    of_corpus, items = system.item == CORPUS, system.layout.items
    if freeze_corpus:
        point, steps = _solve_items(logits, system, point, gap, 0, max_steps)
    else:
        steps = 0
        while (gaps := point.gaps(system)).sum() > gap and steps < max_steps:
            corpus_gap = gaps[of_corpus].sum()
            if corpus_gap > max(gap, gaps.sum()) / 10:
                point = newton_step(logits, system, point, np.ones_like(of_corpus), _negligible(gap / items))
                steps += 1
            else:
                enough = max(0.9 * gap, corpus_gap)
                point, taken = _solve_items(logits, system, point, enough / items, enough, max_steps - steps)
                steps += max(taken, 1)
    return Projection(
        probabilities=point.probabilities,
        multipliers=point.multipliers,
        divergence=float(-point.log_normalisers.sum() - point.multipliers @ (point.excess + system.bounds)),
        penalty=float(system.slacks @ np.maximum(point.excess, 0)),
        gap=float(point.gaps(system)[~(of_corpus & freeze_corpus)].sum()),
        steps=steps,
    )


def _solve_items(
    logits: Floats, system: System, point: Point, item_gap: float, total_gap: float, max_steps: int
) -> tuple[Point, int]:
    """Solve the per-item inequalities until each item's gap is `item_gap`, or their sum is `total_gap`.

    Most items need a few steps and some need dozens, so the finished ones are set aside along the way.
    """
    multipliers, radius = point.multipliers.copy(), point.radius.copy()
    part, part_logits, rows = system, logits, np.arange(len(multipliers))
    steps = 0
    while steps < max_steps:
        per_item = part.item != CORPUS
        gaps = np.bincount(part.item[per_item], point.gaps(part)[per_item], part.layout.items)
        unfinished = gaps > item_gap
        if not unfinished.any() or gaps.sum() <= total_gap:
            break
        if part.layout.sizes[unfinished].sum() < 0.7 * part.layout.outcomes:
            total_gap -= gaps[~unfinished].sum()
            part, outcomes, kept = part.subset(unfinished)
            part_logits, rows = part_logits.take(outcomes, axis=1), rows[kept]
            point = Point.at(part_logits, part, multipliers[rows], radius[rows])
            continue
        point = newton_step(part_logits, part, point, per_item & unfinished[part.item], _negligible(item_gap))
        multipliers[rows], radius[rows] = point.multipliers, point.radius
        steps += 1
    return point if part is system else Point.at(logits, system, multipliers, radius), steps


def _negligible(item_gap: float) -> float:
    return min(item_gap / 10, 1e-2)


def _checked_logits(logits: Any, system: System) -> Floats:
    values = np.atleast_2d(np.asarray(logits.detach().cpu() if hasattr(logits, "detach") else logits, float))
    expected = [system.variables, system.layout.outcomes]
    if list(values.shape) != expected:
        raise InputError(f"logits have shape {list(values.shape)}, expected {expected} (variables, outcomes)")
    if not np.isfinite(system.layout.max(values)).all():
        raise InputError("logits hold NaN or infinity, or rule out every outcome of a variable")
    return values
