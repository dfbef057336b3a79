"""ROUGE over many items: averages, bootstrap intervals and the paired test."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relextract.metrics.rouge import METRICS, Score
from relextract.resources.errors import InputError, check_choice

RESAMPLES = 1000
SWAPS = 9999

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Scores:
    """Item scores summed within groups, such as meetings. Groups are what is resampled.

    `sums` [group, metric, 3] holds precision, recall and F. `counts` [group, 2] holds the numbers
    of candidates and of references, which differ when some have no match.
    """

    groups: tuple[str, ...] = field(repr=False)
    sums: Floats = field(repr=False)
    counts: Floats = field(repr=False)

    @classmethod
    def collect(
        cls,
        groups: Sequence[str],
        items: Iterable[Iterable[Mapping[str, Score]]],
        counts: Sequence[tuple[int, int]],
    ) -> "Scores":
        """Sum each group's scored items."""
        sums = np.zeros((len(groups), len(METRICS), 3))
        for row, scored in zip(sums, items, strict=True):
            for item in scored:
                row += [item[metric] for metric in METRICS]
        return cls(tuple(groups), sums, np.array(counts, dtype=float).reshape(-1, 2))

    @property
    def candidates(self) -> int:
        """How many summaries were scored."""
        return int(self.counts[:, 0].sum())

    @property
    def references(self) -> int:
        """How many gold items there were."""
        return int(self.counts[:, 1].sum())

    def mean(self, metric: str = "rouge-1") -> Score:
        """Precision and recall averaged over items, and their harmonic mean, as in Wang and Cardie."""
        return Score(*averages(statistics(self, metric).sum(0)).tolist())

    def mean_item_f(self, metric: str = "rouge-1") -> float:
        """The mean of the items' own F, which is what Perl prints."""
        return float(2 * self.sums[:, _position(metric), 2].sum() / max(self.counts.sum(), 1))

    def intervals(
        self, metric: str = "rouge-1", *, seed: int = 0, resamples: int = RESAMPLES
    ) -> dict[str, tuple[float, float]] | None:
        """95% percentile bootstrap intervals of "precision", "recall" and "f"; None for under two groups."""
        if resamples < 1:
            raise InputError(f"the number of resamples must be at least 1, not {resamples}")
        size = len(self.groups)
        if size < 2:
            return None
        table, random = statistics(self, metric), generator(seed)
        totals = [table[random.integers(size, size=size)].sum(0) for _ in range(resamples)]
        lows, highs = np.percentile(averages(np.array(totals)), [2.5, 97.5], axis=0).tolist()
        return dict(zip(Score._fields, zip(lows, highs, strict=True), strict=True))

    def p_value(self, other: "Scores", metric: str = "rouge-1", *, seed: int = 0) -> float:
        """The two-sided paired randomization test of equal F: each group's two results swap at random."""
        if self.groups != other.groups:
            raise InputError("a paired test needs both systems' scores on the same meetings")
        ours, theirs = statistics(self, metric), statistics(other, metric)

        def gaps(swapped: NDArray[np.int64]) -> Floats:
            moved = swapped @ (theirs - ours)
            return np.abs(averages(ours.sum(0) + moved)[:, 2] - averages(theirs.sum(0) - moved)[:, 2])

        observed = abs(self.mean(metric).f - other.mean(metric).f)
        as_large = sum(int((gaps(batch) >= observed - 1e-12).sum()) for batch in self._swaps(seed))
        return (as_large + 1) / (SWAPS + 1)

    def to_json(self, *, seed: int = 0, resamples: int = RESAMPLES) -> dict[str, Any]:
        """Each metric's averages and intervals, from 0 to 1."""
        return {
            metric: {
                **self.mean(metric)._asdict(),
                "mean_item_f": self.mean_item_f(metric),
                "intervals": self.intervals(metric, seed=seed, resamples=resamples),
            }
            for metric in METRICS
        }

    def _swaps(self, seed: int) -> Iterator[NDArray[np.int64]]:
        """`SWAPS` rows of a 0 or 1 for each group, in batches that keep memory small."""
        random = generator(seed)
        for done in range(0, SWAPS, 1000):
            yield random.integers(2, size=(min(1000, SWAPS - done), len(self.groups)))


def statistics(scores: Scores, metric: str) -> Floats:
    """[group, 4]: summed precision, summed recall, candidates, references."""
    return np.concatenate([scores.sums[:, _position(metric), :2], scores.counts], axis=1)


def averages(totals: Floats) -> Floats:
    """From summed statistics [..., 4] to precision, recall and F [..., 3]."""
    means = totals[..., :2] / np.maximum(totals[..., 2:], 1)
    harmonic = 2 * means.prod(-1, keepdims=True) / np.maximum(means.sum(-1, keepdims=True), 1e-300)
    return np.concatenate([means, harmonic], axis=-1)


def _position(metric: str) -> int:
    check_choice("metric", metric, METRICS)
    return METRICS.index(metric)


def generator(seed: int) -> np.random.Generator:
    """A generator of its own, for any whole number."""
    return np.random.default_rng(seed % 2**64)
