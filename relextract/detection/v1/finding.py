"""From a raw meeting to its decisions."""

from collections.abc import Sequence

from relextract.corpora.meeting import Meeting
from relextract.detection.acts import Act
from relextract.detection.found import FoundDecision
from relextract.detection.v1.affinities import Affinities
from relextract.detection.v1.confidence import confidence_features
from relextract.detection.v1.detector import Detector
from relextract.detection.v1.discussions import Discussion, find_candidates, join_discussions, replies
from relextract.detection.v1.repeats import merge_repeats
from relextract.detection.v1.reversals import drop_reversed
from relextract.detection.v1.scores import Scores
from relextract.features.linear import Logistic
from relextract.records.documents import DecisionDocument

_IF_SHORT = 0.4
_LEAST_IF_LONG, _MOST_IF_LONG = 0.1, 0.2
_SHARE_OF_BEST = 0.7
_MOST_CONTENT = 4


def find_decisions(meeting: Meeting, detector: Detector, min_confidence: float | None) -> list[FoundDecision]:
    """Without `min_confidence`, the threshold fits the meeting: see `fitting_threshold`."""
    scores = detector.score(meeting)
    found = decisions_of(meeting, scores, detector.linker, detector.calibrator)
    if min_confidence is None:
        min_confidence = fitting_threshold([decision.confidence for decision in found], scores.long)
    return [decision for decision in found if decision.confidence >= min_confidence]


def fitting_threshold(confidences: Sequence[float], long: float) -> float:
    """The threshold that maximises F is half of that F (Lipton et al. 2014), which is lower in long meetings.

    In a long meeting where nothing is clearly settled, the doubtful decisions are all there is.
    """
    best = max(confidences, default=0)
    in_long = min(max(_SHARE_OF_BEST * best, _LEAST_IF_LONG), _MOST_IF_LONG)
    return long * in_long + (1 - long) * _IF_SHORT


def standing_discussions(meeting: Meeting, scores: Scores, linker: Logistic) -> list[Discussion]:
    affinities = Affinities(meeting, scores, find_candidates(scores))
    discussions = join_discussions(scores, affinities, linker)
    return merge_repeats(scores, affinities, drop_reversed(scores, discussions))


def decisions_of(
    meeting: Meeting, scores: Scores, linker: Logistic, calibrator: Logistic
) -> list[FoundDecision]:
    """Every candidate, however doubtful."""
    discussions = standing_discussions(meeting, scores, linker)
    return [
        _with_evidence(meeting, scores, discussion, calibrator.probability(features))
        for discussion, features in zip(discussions, confidence_features(scores, discussions), strict=True)
    ]


def _with_evidence(
    meeting: Meeting, scores: Scores, discussion: Discussion, confidence: float
) -> FoundDecision:
    strong = [i for i in discussion.members if scores.belief[i] >= 0.5 * scores.belief[discussion.best]]
    members = strong[:_MOST_CONTENT]
    evidence = {index: meeting.utterances[index] for index in sorted([*members, *replies(scores, members)])}
    return FoundDecision(
        DecisionDocument(meeting, tuple(evidence.values())),
        evidence[discussion.best],
        confidence,
        tuple(evidence[index] for index in members),
        {u.id: dict(zip(Act, scores.acts[index].tolist(), strict=True)) for index, u in evidence.items()},
        {u.id: float(scores.belief[index]) for index, u in evidence.items()},
    )
