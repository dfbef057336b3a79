"""The paired bootstrap (Koehn 2004), over meetings and seeds at once (Sellam et al. 2022)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relextract.metrics.scores import RESAMPLES, Floats, Scores, averages, generator, statistics
from relextract.resources.errors import InputError

FEW_GROUPS = 20
"""Under this many meetings or items, percentile intervals are noticeably too narrow."""


class Difference(NamedTuple):
    """A change in F, from -1 to 1, with its 95% interval and two-sided p. One group gives neither."""

    change: float
    interval: tuple[float, float] | None
    p_value: float | None

    @property
    def significant(self) -> bool:
        """Whether p is under 0.05, and so the interval excludes 0."""
        return self.p_value is not None and self.p_value < 0.05


def mean_f(runs: Sequence[Scores], metric: str = "rouge-1") -> float:
    """The mean of F over a system's runs, one for each seed."""
    return float(np.mean([run.mean(metric).f for run in runs]))


def f_interval(
    runs: Sequence[Scores], metric: str = "rouge-1", *, seed: int = 0, resamples: int = RESAMPLES
) -> tuple[float, float] | None:
    """The 95% interval of `mean_f`; None for under two groups."""
    return _percentiles(_resampled(runs, metric, seed, resamples)) if len(runs[0].groups) > 1 else None


def difference(
    ours: Sequence[Scores],
    theirs: Sequence[Scores],
    metric: str = "rouge-1",
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Difference:
    """Our `mean_f` less theirs. Both sides are given the same resampled groups and seeds."""
    if len(ours) != len(theirs) or len({run.groups for run in (*ours, *theirs)}) != 1:
        raise InputError("a paired test needs both systems' scores on the same meetings and seeds")
    change = mean_f(ours, metric) - mean_f(theirs, metric)
    if len(ours[0].groups) < 2:
        return Difference(change, None, None)
    changes = _resampled(ours, metric, seed, resamples) - _resampled(theirs, metric, seed, resamples)
    changes = changes.round(12)
    # The smallest level at which the percentile interval would exclude 0.
    beyond = int(min((changes <= 0).sum(), (changes >= 0).sum()))
    # Equal systems agree in sign on all n groups twice in 2^n times, so p cannot be less.
    p_value = max(2 * (beyond + 1) / (resamples + 1), 2 * 0.5 ** len(ours[0].groups))
    return Difference(change, _percentiles(changes), min(1.0, p_value))


def _resampled(runs: Sequence[Scores], metric: str, seed: int, resamples: int) -> Floats:
    """[resamples]: `mean_f` on groups and runs drawn with replacement."""
    if resamples < 1:
        raise InputError(f"the number of resamples must be at least 1, not {resamples}")
    table = np.stack([statistics(run, metric) for run in runs])  # [runs, groups, 4]
    count, groups, random = len(runs), table.shape[1], generator(seed)
    totals = np.array(  # [resamples, runs, 4]
        [table[:, random.integers(groups, size=groups)].sum(1) for _ in range(resamples)]
    )
    drawn = random.integers(count, size=(resamples, count))
    means: Floats = np.take_along_axis(averages(totals)[..., 2], drawn, axis=1).mean(1)
    return means


def _percentiles(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).tolist()
    return low, high


def p_cell(p_value: float | None) -> str:
    """A p-value as a table's cell."""
    return "-" if p_value is None else "<.001" if p_value < 0.001 else f"{p_value:.3f}".removeprefix("0")
