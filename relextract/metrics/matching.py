"""Scoring summaries against the gold abstracts, on true clusters or a system's own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from relextract.corpora.meeting import Meeting, SummarySentence
from relextract.metrics.rouge import Rouge
from relextract.metrics.scores import Scores
from relextract.records.documents import FOCUSES, Summary
from relextract.resources.errors import check_choice


def score_summaries(
    summaries: Iterable[Summary], meetings: Iterable[Meeting], focus: str = "decisions"
) -> Scores:
    """ROUGE under the paper's settings on `meetings`; summaries of other meetings are left out.

    Precision is averaged over summaries and recall over the linked gold sentences of the section
    `focus`. One that has no match counts 0. Documents whose gold summary is empty are left out.
    """
    check_choice("focus", focus, FOCUSES)
    by_meeting, rouge = group_by_meeting(summaries), Rouge()
    scored = [
        meeting
        for meeting in meetings
        if has_abstracts(meeting, focus) or (by_meeting[meeting.id] and not meeting.linked(focus))
    ]
    items = (
        [rouge.score(summary.text, gold.text) for summary, gold in match(by_meeting[m.id], m.linked(focus))]
        for m in scored
    )
    counts = [(len(by_meeting[m.id]), len(m.linked(focus))) for m in scored]
    return Scores.collect([meeting.id for meeting in scored], items, counts)


def has_abstracts(meeting: Meeting, focus: str = "decisions") -> bool:
    """Whether there is anything to score against. A user's own document may have an empty summary."""
    return any(sentence.text for sentence in meeting.linked(focus))


def group_by_meeting(summaries: Iterable[Summary]) -> defaultdict[str, list[Summary]]:
    """The summaries of each meeting id, in the order given."""
    groups: defaultdict[str, list[Summary]] = defaultdict(list)
    for summary in summaries:
        groups[summary.document.meeting.id].append(summary)
    return groups


def match(
    summaries: Sequence[Summary], golds: Sequence[SummarySentence]
) -> list[tuple[Summary, SummarySentence]]:
    """Pair one meeting's summaries with its gold sentences, one to one.

    True clusters name their sentence. Other documents are paired for the largest summed Jaccard
    overlap of utterances, and never without any overlap.
    """
    named = [(s, s.document.gold) for s in summaries if s.document.gold and s.document.gold in golds]
    if len({gold for _, gold in named}) == len(summaries) or not golds:
        return named

    from scipy.optimize import linear_sum_assignment

    found = [{utterance.id for utterance in summary.document.utterances} for summary in summaries]
    overlap = [
        [len(ids.intersection(gold.utterances)) / len(ids.union(gold.utterances)) for gold in golds]
        for ids in found
    ]
    rows, columns = (indices.tolist() for indices in linear_sum_assignment(overlap, maximize=True))
    return [(summaries[r], golds[c]) for r, c in zip(rows, columns, strict=True) if overlap[r][c] > 0]
