"""From a system's output for each meeting to one row of the table."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relextract.community.fuzzy import Distance, distances_between, fuzzy_c_means
from relextract.community.gold import Community, LinkedMeeting
from relextract.community.metrics import omega_index, ranking_scores

Scores = dict[str, float]
"""Means over meetings, times 100, under the names in `systems.MEASURES` and `omega_own`."""


class Prediction(NamedTuple):
    """One meeting's distances, and its communities given the true count, the fixed count and no count."""

    distances: NDArray[np.floating] | None
    at_true_count: Sequence[Community]
    at_fixed_count: Sequence[Community]
    at_own_count: Sequence[Community] | None = None


def cluster_embeddings(
    embeddings: NDArray[np.floating], counts: Sequence[int], distance: Distance, seed: int
) -> Prediction:
    """The paper's pipeline after the encoder: fuzzy c-means for each of the two counts."""
    true, fixed = (fuzzy_c_means(embeddings, n, distance=distance, seed=seed).communities() for n in counts)
    return Prediction(distances_between(embeddings, embeddings, distance), true, fixed)


def score_predictions(meetings: Sequence[LinkedMeeting], predictions: Sequence[Prediction], k: int) -> Scores:
    """Rankings are scored on the unique communities, and Omega on those left once nested ones are merged."""
    values = defaultdict(list)
    for linked, (distances, *solutions) in zip(meetings, predictions, strict=True):
        if distances is not None:
            at_v, at_k = (ranking_scores(distances, linked.communities, depth) for depth in (None, k))
            if at_v and at_k:
                for name, value in {"p_at_v": at_v.precision, **at_k._asdict()}.items():
                    values[name].append(value)
        for name, found in zip(("omega_v", "omega_fixed", "omega_own"), solutions, strict=True):
            if found is not None:
                values[name].append(omega_index(found, linked.merged))
    return {name: 100 * float(np.mean(by_meeting)) for name, by_meeting in values.items()}
