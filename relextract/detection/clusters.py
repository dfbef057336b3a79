"""Decision documents from a corpus: its true clusters, or a system's grouping of its utterances."""

from relextract.corpora.meeting import Corpus, Meeting
from relextract.records.documents import FOCUSES, DecisionDocument, true_documents
from relextract.resources.errors import InputError, check_choice
from relextract.resources.progress import progress

CLUSTERINGS = ("true", "community", "lda")


def default_clusters(corpus: Corpus) -> str:
    """`true` where the corpus links its summaries to utterances, else `community`."""
    return "true" if any(meeting.linked() for meeting in corpus.meetings) else "community"


def build_documents(
    corpus: Corpus, clusters: str | None = None, focus: str = "decisions", seed: int = 0
) -> list[DecisionDocument]:
    """The corpus's documents for the summary section `focus`, meeting by meeting.

    `community` and `lda` regroup the utterances that are linked to that section. In a corpus
    without links, `community` starts from the decisions that the detector finds. Pass the whole
    corpus, not its test split: `lda` chooses its threshold on the validation meetings.
    """
    clusters = clusters or default_clusters(corpus)
    check_choice("clustering", clusters, CLUSTERINGS)
    check_choice("focus", focus, FOCUSES)
    if default_clusters(corpus) != "true":
        return _detected_documents(corpus, clusters, focus)

    meetings = [meeting for meeting in corpus.meetings if meeting.linked(focus)]
    if not meetings:
        raise InputError(f"{corpus.name}: no {focus} are linked to utterances; try another focus")
    if clusters == "true":
        return true_documents(meetings, focus)
    if clusters == "lda":
        from relextract.detection.topic_clusters import cluster_by_topic

        groupings = cluster_by_topic(meetings, focus, seed)
    else:
        groupings = _cluster_by_community(meetings, focus)
    return [
        DecisionDocument(meeting, meeting.select(group))
        for meeting, groups in zip(meetings, groupings, strict=True)
        for group in groups
    ]


def linked_utterances(meeting: Meeting, focus: str) -> list[str]:
    """The ids of the utterances that support any sentence of the section `focus`, in spoken order."""
    return [u.id for u in meeting.select(id for s in meeting.linked(focus) for id in s.utterances)]


def clusters_trained_on(clusters: str) -> frozenset[str]:
    """The ids of the meetings whose labels the shipped model behind this clustering learned from."""
    if clusters != "community":
        return frozenset()
    from relextract.community import CommunityEncoder

    return frozenset(CommunityEncoder.load().trained_on)


def _cluster_by_community(meetings: list[Meeting], focus: str) -> list[list[tuple[str, ...]]]:
    from relextract.community import CommunityEncoder

    encoder = CommunityEncoder.load()
    return [
        encoder.group(meeting, linked_utterances(meeting, focus), task="decisions")
        for meeting in progress(meetings, "grouping utterances")
    ]


def _detected_documents(corpus: Corpus, clusters: str, focus: str) -> list[DecisionDocument]:
    if clusters != "community":
        raise InputError(
            f"{corpus.name}: {clusters} clusters need summaries that are linked to utterances, "
            "and it has none; use community clusters"
        )
    if focus != "decisions":
        raise InputError(f"{corpus.name}: without linked summaries only decisions can be found, not {focus}")
    from relextract.detection.released import find_decisions

    meetings = progress(corpus.meetings, "finding decisions")
    return [found.document for meeting in meetings for found in find_decisions(meeting)]
