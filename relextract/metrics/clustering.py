"""How well a grouping of utterances agrees with the gold one: B-cubed, pairwise F and VI."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from relextract.corpora.meeting import Meeting
from relextract.metrics.rouge import Score
from relextract.records.documents import DecisionDocument

Groups = Sequence[Collection[str]]


@dataclass(frozen=True)
class ClusteringScores:
    """Averages over meetings. Variation of information is in bits, and lower is better."""

    b_cubed: Score
    pairwise: Score
    variation_of_information: float

    def to_json(self) -> dict[str, Any]:
        return {
            "b_cubed": self.b_cubed._asdict(),
            "pairwise": self.pairwise._asdict(),
            "variation_of_information": self.variation_of_information,
        }


def score_clusters(
    documents: Iterable[DecisionDocument], meetings: Iterable[Meeting], focus: str = "decisions"
) -> ClusteringScores:
    """Score the documents' grouping of the utterances that `meetings` link to the section `focus`."""
    found: dict[str, list[list[str]]] = {}
    for document in documents:
        found.setdefault(document.meeting.id, []).append([u.id for u in document.utterances])
    return average_clustering_scores(
        [compare_groups(found.get(m.id, []), gold_groups(m, focus)) for m in meetings if m.linked(focus)]
    )


def gold_groups(meeting: Meeting, focus: str) -> list[tuple[str, ...]]:
    """The utterance ids of each linked sentence of the section `focus`."""
    return [sentence.utterances for sentence in meeting.linked(focus)]


def average_clustering_scores(scores: Sequence[ClusteringScores]) -> ClusteringScores:
    """Average precision, recall and VI; each F is the harmonic mean of the averages."""
    count = max(len(scores), 1)

    def mean(parts: list[Score]) -> Score:
        return Score.of(sum(s.precision for s in parts) / count, sum(s.recall for s in parts) / count)

    return ClusteringScores(
        mean([s.b_cubed for s in scores]),
        mean([s.pairwise for s in scores]),
        sum(s.variation_of_information for s in scores) / count,
    )


def compare_groups(found: Groups, gold: Groups) -> ClusteringScores:
    """One meeting's scores, over the utterances of `gold`, which must have some.

    The measures are defined on partitions, so an utterance in several groups counts in the first
    of them, and one in no group stands alone.
    """
    gold_label, found_label = _labels(gold), _labels(found)
    cells = Counter((found_label.get(id, id), label) for id, label in gold_label.items())
    found_sizes = Counter(found_label.get(id, id) for id in gold_label)
    gold_sizes, total = Counter(gold_label.values()), len(gold_label)

    def pairs(sizes: Iterable[int]) -> int:
        return sum(math.comb(size, 2) for size in sizes)

    shared, proposed, wanted = pairs(cells.values()), pairs(found_sizes.values()), pairs(gold_sizes.values())
    return ClusteringScores(
        b_cubed=Score.of(
            sum(n * n / found_sizes[f] for (f, _), n in cells.items()) / total,
            sum(n * n / gold_sizes[g] for (_, g), n in cells.items()) / total,
        ),
        pairwise=Score.of(shared / proposed if proposed else 1.0, shared / wanted if wanted else 1.0),
        variation_of_information=sum(
            n / total * math.log2(found_sizes[f] * gold_sizes[g] / n**2) for (f, g), n in cells.items()
        ),
    )


def _labels(groups: Groups) -> dict[str, int | str]:
    labels: dict[str, int | str] = {}
    for label, group in enumerate(groups):
        for id in group:
            labels.setdefault(id, label)
    return labels
