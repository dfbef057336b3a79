"""Wang and Cardie's system clusters: average-link clustering of utterances by their LDA topics."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from relextract.corpora.folds import series_folds
from relextract.corpora.meeting import Meeting, Utterance
from relextract.corpora.speech import clean_speech
from relextract.features.topics import topic_mixtures
from relextract.metrics.clustering import average_clustering_scores, compare_groups, gold_groups
from relextract.text.stems import content_stems

TOPICS = 50
CONTEXT = 5
"""One utterance is too short to learn topics from, so LDA trains on it with this many on each side."""
THRESHOLDS = tuple(step / 20 for step in range(1, 20))
UNTUNED_THRESHOLD = 0.1
"""For a corpus of one meeting, which leaves nothing to choose on. AMI's validation meetings prefer it."""

Grouping = list[tuple[str, ...]]


def cluster_by_topic(meetings: Sequence[Meeting], focus: str, seed: int) -> list[Grouping]:
    """Each meeting's partition of the utterances that it links to the section `focus`.

    Merging stops at the similarity with the best B-cubed F on the validation meetings. Without
    any, each fold of meetings gets the threshold that is best on the other folds.
    """
    linked = [m.select(id for group in gold_groups(m, focus) for id in group) for m in meetings]
    candidates = [
        average_link([u.id for u in utterances], mixtures)
        for utterances, mixtures in zip(linked, _mixtures(meetings, linked, seed), strict=True)
    ]
    scores = {
        meeting.id: {t: compare_groups(groups, gold_groups(meeting, focus)) for t, groups in cuts.items()}
        for meeting, cuts in zip(meetings, candidates, strict=True)
    }

    def best_on(ids: Sequence[str]) -> float:
        if not ids:
            return UNTUNED_THRESHOLD
        return max(
            THRESHOLDS, key=lambda t: average_clustering_scores([scores[id][t] for id in ids]).b_cubed.f
        )

    validation = [meeting.id for meeting in meetings if meeting.split == "validation"]
    tunable = [meeting.id for meeting in meetings if meeting.split != "test"]
    chosen: dict[str, float] = {}
    for fold in series_folds(meetings, 3, seed):
        chosen |= dict.fromkeys(fold, best_on(validation or [id for id in tunable if id not in fold]))
    return [cuts[chosen[meeting.id]] for meeting, cuts in zip(meetings, candidates, strict=True)]


def average_link(ids: Sequence[str], vectors: NDArray[np.float64]) -> dict[float, Grouping]:
    """For each threshold, the groups left when no two have that average cosine similarity."""
    if len(ids) < 2:
        return {threshold: [tuple(ids)] for threshold in THRESHOLDS}

    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist

    tree = linkage(np.maximum(pdist(vectors, "cosine"), 0), "average")
    cuts = {}
    for threshold in THRESHOLDS:
        groups: dict[int, list[str]] = {}
        for id, label in zip(ids, fcluster(tree, 1 - threshold, "distance").tolist(), strict=True):
            groups.setdefault(label, []).append(id)
        cuts[threshold] = [tuple(group) for group in groups.values()]
    return cuts


def _mixtures(
    meetings: Sequence[Meeting], linked: Sequence[Sequence[Utterance]], seed: int
) -> list[NDArray[np.float64]]:
    """For each meeting, its linked utterances' topics: [utterance, topic]."""
    stems = cache(lambda text: content_stems(clean_speech(text).text))
    passages, queries = [], []
    for meeting, utterances in zip(meetings, linked, strict=True):
        for utterance in utterances:
            position = meeting.positions[utterance.id]
            nearby = meeting.utterances[max(position - CONTEXT, 0) : position + CONTEXT + 1]
            passages.append([stem for neighbour in nearby for stem in stems(neighbour.text)])
            queries.append(stems(utterance.text))
    mixtures = topic_mixtures(passages, queries, TOPICS, seed)
    return np.split(mixtures, np.cumsum([len(utterances) for utterances in linked])[:-1])
