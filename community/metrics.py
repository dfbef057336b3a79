"""The measures of Shang et al.'s appendix C, for one meeting."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relextract.community.gold import Community, shared_counts


class RankingScores(NamedTuple):
    """How well the nearest utterances recover a query's community, each from 0 to 1."""

    precision: float
    recall: float
    f1: float


def ranking_scores(
    distances: NDArray[np.floating], communities: Sequence[Community], k: int | None = None
) -> RankingScores | None:
    """Precision, recall and F1 of the `k` nearest utterances, averaged by community and then over them.

    `distances` is [utterance, utterance]. With `k=None` (the paper's k = v), k is the size of the
    query's community less one. Singletons are skipped; the result is None if there is nothing else.
    """
    others = np.array(distances, dtype=np.float64)
    np.fill_diagonal(others, np.inf)
    ranked = np.argsort(others, axis=1, kind="stable")[:, :-1]
    scores = []
    for community in communities:
        relevant = len(community) - 1
        if relevant > 0:
            nearest = ranked[list(community), : k or relevant]
            hits = np.isin(nearest, community).sum(axis=1).mean()
            retrieved = nearest.shape[1]
            scores.append((hits / retrieved, hits / relevant, 2 * hits / (retrieved + relevant)))
    return RankingScores(*np.mean(scores, axis=0).tolist()) if scores else None


def omega_index(first: Iterable[Collection[Hashable]], second: Iterable[Collection[Hashable]]) -> float:
    """Agreement of two overlapping clusterings beyond chance (Collins and Dent 1988); 1 is perfect.

    The objects are those that either clustering holds.
    """
    index: dict[Hashable, int] = {}
    solutions = [
        [tuple(index.setdefault(item, len(index)) for item in community) for community in solution]
        for solution in (first, second)
    ]
    pairs = np.triu_indices(len(index), 1)
    ours, theirs = (shared_counts(solution, len(index))[pairs] for solution in solutions)
    if np.array_equal(ours, theirs):
        return 1.0
    levels = max(ours.max(), theirs.max()) + 1
    observed = np.mean(ours == theirs)
    expected = np.bincount(ours, minlength=levels) @ np.bincount(theirs, minlength=levels) / len(ours) ** 2
    return float((observed - expected) / (1 - expected))
