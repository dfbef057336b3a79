"""From pairwise energies to overlapping communities, without being told how many."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.special import expit

from relextract.community.gold import Community


class Thresholds(NamedTuple):
    """The mean probability of sharing a community at which groups merge, and an utterance joins another."""

    merge: float
    overlap: float


def link_communities(
    energies: NDArray[np.float32], thresholds: Thresholds, count: int | None = None
) -> list[Community]:
    """Average-link clustering, stopped by the threshold or at `count` groups, then the overlaps.

    Every utterance is in at least one community, and no community lies within another.
    """
    size = len(energies)
    if size < 2:
        return [(0,)] * size
    together = expit(-energies.astype(np.float64))
    tree = linkage(1 - together[np.triu_indices(size, 1)], "average")
    labels = fcluster(tree, count, "maxclust") if count else fcluster(tree, 1 - thresholds.merge, "distance")
    members = labels == np.unique(labels)[:, None]
    members |= members @ together / members.sum(axis=1, keepdims=True) >= thresholds.overlap
    groups = {frozenset(np.flatnonzero(row).tolist()) for row in members}
    return sorted(tuple(sorted(group)) for group in groups if not any(group < other for other in groups))
