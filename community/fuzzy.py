"""Fuzzy c-means with fuzziness 2 (Shang et al., appendix E), all restarts at once."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from relextract.community.gold import Community
from relextract.resources.errors import InputError, check_choice

Distance = Literal["euclidean", "manhattan"]
MEMBERSHIP_THRESHOLD = 0.2
_MAX_ITERATIONS = 300


class FuzzyPartition(NamedTuple):
    """The best run: `memberships` [community, point], `centres` [community, dimension], and J of eq. 18."""

    memberships: NDArray[np.float64]
    centres: NDArray[np.float64]
    objective: float

    def communities(self, threshold: float = MEMBERSHIP_THRESHOLD) -> list[Community]:
        """The points at or over the threshold in each community, and the leftovers as one more."""
        members = self.memberships >= threshold
        rows = [*members, ~members.any(axis=0)]
        return [tuple(np.flatnonzero(row).tolist()) for row in rows if row.any()]


def distances_between(
    first: NDArray[np.floating], second: NDArray[np.floating], distance: Distance
) -> NDArray[np.float64]:
    """[first, second] distances between two sets of points."""
    check_choice("distance", distance, ("euclidean", "manhattan"))
    return cdist(first, second, "euclidean") if distance == "euclidean" else cdist(first, second, "cityblock")


def fuzzy_c_means(
    points: NDArray[np.floating],
    count: int,
    *,
    distance: Distance = "euclidean",
    runs: int = 20,
    tolerance: float = 1e-4,
    seed: int = 0,
) -> FuzzyPartition:
    """Cluster `points` [point, dimension] into `count` communities, or one a point if they are fewer.

    Each run starts from randomly chosen points and stops when its objective moves by less than
    `tolerance` of itself. The run with the smallest objective is returned.
    """
    points = np.asarray(points, dtype=np.float64)
    if points.ndim != 2 or min(len(points), count, runs) < 1 or not np.isfinite(points).all():
        raise InputError("fuzzy c-means needs finite points [point, dimension], a count and runs above 0")
    size, count = len(points), min(count, len(points))
    centres = points[np.random.default_rng(seed).random((runs, size)).argsort(axis=1)[:, :count]]
    memberships = np.empty((runs, count, size))
    objectives = np.full(runs, np.inf)
    moving = np.arange(runs)
    for _ in range(_MAX_ITERATIONS):
        gaps = distances_between(centres[moving].reshape(-1, points.shape[1]), points, distance)
        closeness = 1 / np.maximum(gaps * gaps, 1e-30).reshape(len(moving), count, size)
        total = closeness.sum(axis=1, keepdims=True)
        memberships[moving] = shares = closeness / total
        weights = shares * shares
        centres[moving] = weights @ points / weights.sum(axis=2, keepdims=True)
        # With eq. 19 put into eq. 18, each point adds the reciprocal of its summed closeness.
        current = (1 / total).sum(axis=(1, 2))
        settled = np.abs(objectives[moving] - current) <= tolerance * current
        objectives[moving] = current
        moving = moving[~settled]
        if not len(moving):
            break
    best = objectives.argmin()
    return FuzzyPartition(memberships[best], centres[best], float(objectives[best]))
