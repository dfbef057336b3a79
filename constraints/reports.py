"""What each constraint asked for, what the posterior achieves, and at what price."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.system import System
from relextract.resources.tables import columns

TOLERANCE = 0.005
"""An expectation this close to its bound counts as meeting it."""


@dataclass(frozen=True)
class ConstraintReport:
    """One constraint, which stands for `inequalities` of them, of which `missed` do not hold.

    `achieved` and `multipliers` have one value for each inequality (variable by variable), except
    for a per-item constraint, which gives only its worst expectation and its largest multiplier.
    """

    name: str
    sense: str
    target: float
    slack: float
    per_item: bool
    achieved: tuple[float, ...]
    multipliers: tuple[float, ...]
    inequalities: int
    missed: int

    @property
    def met(self) -> bool:
        return not self.missed

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "met": self.met}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "ConstraintReport":
        """The inverse of `to_json`."""
        values = {k: tuple(v) if isinstance(v, list) else v for k, v in data.items() if k != "met"}
        return cls(**values)  # type: ignore[arg-type]


def report(system: System, probabilities: Floats, multipliers: Floats) -> tuple[ConstraintReport, ...]:
    """Measure probabilities [K, N] against each constraint of `system`, in the constraint's own units."""
    expectations = system.expectations(probabilities)
    reports = []
    for part in system.parts:
        constraint, prices = part.constraint, multipliers[part.rows]
        sign = 1.0 if constraint.sense == "<=" else -1.0
        excess = (expectations - system.bounds)[part.rows]
        if part.among is not None:
            totals = (
                probabilities.sum(0, keepdims=True) if constraint.pooled else probabilities
            ) @ part.among
            excess = excess / np.maximum(np.repeat(totals, len(excess) // len(totals)), 1e-9)
        elif not constraint.per_item:
            excess = excess / system.layout.items
        missed = int((excess > TOLERANCE).sum())
        if constraint.per_item:
            # Inequalities that no outcome touches were left out; their expectation is zero.
            excess = excess.max(keepdims=True) if len(excess) else np.array([-sign * constraint.bound])
            prices = prices.max(initial=0, keepdims=True)
        reports.append(
            ConstraintReport(
                name=constraint.name,
                sense=constraint.sense,
                target=float(constraint.bound),
                slack=float(constraint.slack),
                per_item=constraint.per_item,
                achieved=tuple((constraint.bound + sign * excess).tolist()),
                multipliers=tuple(prices.tolist()),
                inequalities=part.rows.stop - part.rows.start,
                missed=missed,
            )
        )
    return tuple(reports)


def format_reports(reports: Sequence[ConstraintReport]) -> str:
    """A table of target, achieved value and multiplier, and a sentence on what could not be met."""
    if not reports:
        return "No constraints."
    rows = [("constraint", "target", "achieved", "multiplier", "slack", "met")]
    for r in reports:
        achieved = f"{r.achieved[0]:.2f} at worst" if r.per_item else _range(r.achieved)
        multiplier = f"{r.multipliers[0]:.2f} at most" if r.per_item else _range(r.multipliers)
        verdict = "yes" if r.met else f"NO ({r.missed} of {r.inequalities} missed)"
        rows.append((r.name, f"{r.sense} {r.target:g}", achieved, multiplier, f"{r.slack:g}", verdict))
    lines = columns(rows, left=len(rows[0]))
    unmet = ", ".join(r.name for r in reports if not r.met)
    if not unmet:
        return "\n".join([*lines, "Every constraint was met."])
    return "\n".join([*lines, f"Could not be met: {unmet}. Each pays its slack for what it misses."])


def _range(values: Sequence[float]) -> str:
    low, high = (f"{round(extreme(values, default=0), 2) + 0.0:.2f}" for extreme in (min, max))
    return low if low == high else f"{low} to {high}"
