"""`find_decisions` and the other names of release 1.0.0: the one door to its frozen detector."""

from relextract.corpora.meeting import Meeting
from relextract.detection.acts import Act
from relextract.detection.found import FoundDecision
from relextract.detection.items import Item, shipped_finder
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
    tags = shipped_finder().tagger.tag(meeting)
    least = _THRESHOLD if min_confidence is None else min_confidence
    return [
        _as_found(meeting, tags, item, confidence)
        for item, confidence in shipped_finder().find(meeting, tags)
        if item.outcome == "adopted" and not item.procedure and confidence >= least
    ]


def _as_found(meeting: Meeting, tags: Tags, item: Item, confidence: float) -> FoundDecision:
    utterances = {index: meeting.utterances[index] for index in item.evidence}
    stating = {index: float(tags.probabilities[index, Tag.STATES]) for index in utterances}
    others = [i for i in sorted(stating, key=lambda i: -stating[i]) if stating[i] > 0.5 and i != item.anchor]
    return FoundDecision(
        DecisionDocument(meeting, tuple(utterances.values())),
        utterances[item.anchor],
        confidence,
        tuple(utterances[index] for index in (item.anchor, *others)),
        {utterance.id: _acts(tags, index) for index, utterance in utterances.items()},
        {utterance.id: stating[index] for index, utterance in utterances.items()},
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
