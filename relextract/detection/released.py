"""`find_decisions` and the other names of release 1.0.0: the one door to its frozen detector."""

from collections.abc import Sequence

from relextract.corpora.meeting import Meeting, Utterance
from relextract.detection.acts import Act
from relextract.detection.found import FoundDecision
from relextract.detection.items import Item, shipped_finder
from relextract.detection.long_utterances import in_sentences
from relextract.detection.v1 import finding
from relextract.detection.v1.detector import Detector
from relextract.records.documents import DecisionDocument
from relextract.records.tags import Tag, Tags
from relextract.resources.errors import InputError

__all__ = ["Detector", "find_decisions"]

_THRESHOLD = 0.35


def find_decisions(
    meeting: Meeting, *, min_confidence: float | None = None, detector: Detector | None = None
) -> list[FoundDecision]:
    """The adopted decisions that stood at the meeting's end, in spoken order and not yet worded.

    They are the tagger's, as in `summarize`, unless a `detector` of release 1.0.0 is given.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    if not meeting.utterances:
        return []
    if detector is not None:
        return finding.find_decisions(meeting, detector, min_confidence)
    cut, whole = in_sentences(meeting)
    tags, spoken = shipped_finder().tagger.tag(cut), [whole[part.id] for part in cut.utterances]
    least = _THRESHOLD if min_confidence is None else min_confidence
    return [
        _as_found(meeting, spoken, tags, item, confidence)
        for item, confidence in shipped_finder().find(cut, tags)
        if item.outcome == "adopted" and confidence >= least
    ]


def _as_found(
    meeting: Meeting, spoken: Sequence[Utterance], tags: Tags, item: Item, confidence: float
) -> FoundDecision:
    """`spoken` has the meeting's utterance for each row of `tags`. Its likeliest row stands for it."""
    stating = tags.probabilities[:, Tag.STATES]
    rows = {spoken[row].id: row for row in sorted(item.evidence, key=lambda row: stating[row])}
    content = [spoken[row] for row in sorted(item.evidence, key=lambda r: -stating[r]) if stating[row] > 0.5]
    return FoundDecision(
        DecisionDocument(meeting, meeting.select(rows)),
        spoken[item.anchor],
        confidence,
        tuple(dict.fromkeys([spoken[item.anchor], *content])),
        {id: _acts(tags, row) for id, row in rows.items()},
        {id: float(stating[row]) for id, row in rows.items()},
    )


def _acts(tags: Tags, index: int) -> dict[Act, float]:
    """The tags as a distribution over the acts of 1.0.0."""
    asked = [Tag.STATES, Tag.SETTLES, Tag.REJECTED, Tag.EVIDENCE]
    states, settles, rejected, evidence = tags.probabilities[index, asked].tolist()
    return {
        Act.NONE: (1 - states) * (1 - settles) * (1 - evidence),
        Act.PROPOSAL: states * (1 - settles),
        Act.STATEMENT: states * settles,
        Act.UPTAKE: (1 - states) * (1 - settles) * evidence,
        Act.CLOSING: (1 - states) * settles * (1 - rejected),
        Act.REJECTION: (1 - states) * settles * rejected,
    }
