"""Fits the small regressions that turn utterance scores into decisions: setting, links and confidence."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from relextract.corpora.meeting import Meeting, Utterance
from relextract.detection.affinities import Affinities
from relextract.detection.confidence import confidence_features
from relextract.detection.context import ContextModel
from relextract.detection.discussions import REACH, link_features
from relextract.detection.finding import standing_discussions
from relextract.detection.linear import Logistic
from relextract.detection.scores import Scores, score_in_context
from relextract.detection.setting import setting_features
from relextract.detection.training.burying import BURIED
from relextract.detection.training.fit_context import STRETCH, Stretches
from relextract.detection.training.stitching import Described, Stitcher
from relextract.detection.training.talk import EXCHANGES, Talk
from relextract.metrics.anchors import gold_decisions, is_near, match_anchors

_STITCHED_MEETINGS = 150
_REPEATS = 4
_LEAST_CUE = 0.09


def fit_logistic(rows: Sequence[Mapping[str, float]], targets: Sequence[bool], strength: float) -> Logistic:
    """`strength` is the L2 penalty on the weights."""
    names = list(rows[0])
    features = np.array([[row[name] for name in names] for row in rows])
    regression = LogisticRegression(C=1 / strength, max_iter=1000).fit(features, targets)
    weights = dict(zip(names, regression.coef_[0].round(4).tolist(), strict=True))
    return Logistic(weights, round(float(regression.intercept_[0]), 4))


def fit_setting(talks: Sequence[Talk], cues: Sequence[Tensor], general_words: frozenset[str]) -> Logistic:
    """Learns which of the real meetings' likelier utterances the finding measure would count right."""
    rows, targets = [], []
    for talk, logits in zip(talks, cues, strict=True):
        if talk.domain != EXCHANGES:
            meeting, probabilities = talk.meeting, logits.sigmoid().numpy()
            speakers = [example.speaker for example in talk.examples]
            columns = setting_features(talk.texts, speakers, probabilities, general_words)
            golds = gold_decisions(meeting)
            for index in np.flatnonzero(probabilities[:, 0] > _LEAST_CUE).tolist():
                rows.append({name: float(column[index]) for name, column in columns.items()})
                targets.append(any(is_near(meeting, meeting.utterances[index], gold) for gold in golds))
    return fit_logistic(rows, targets, strength=20.0)


def _pairs(
    lines: Sequence[Described], models: Sequence[ContextModel]
) -> Iterator[tuple[dict[str, float], bool]]:
    examples = [line.example for line in lines]
    members = [i for i, example in enumerate(examples) if example.content and example.decision is not None]
    if len(members) > 1:
        rows = torch.stack([line.row for line in lines])
        texts, speakers = [e.text for e in examples], [e.speaker for e in examples]
        scores = score_in_context(texts, speakers, rows, np.zeros(len(texts), np.float32), models)
        spoken = (Utterance(str(i), e.speaker, None, None, e.text) for i, e in enumerate(examples))
        affinities = Affinities(Meeting("stretch", tuple(spoken)), scores, members)
        for early, late in combinations(members, 2):
            if late - early <= REACH:
                same = examples[early].decision == examples[late].decision
                yield link_features(scores, affinities, early, late), same


def fit_linker(stretches: Stretches, models: Sequence[ContextModel], seed: int) -> Logistic:
    """Learns from AMI, stitched meetings and exchanges, most of all from those with several decisions.

    Only those have neighbouring decisions in one field, which are the hard ones to tell apart.
    """
    # An exchange that opens with its decision would look like the summing-up of the one stitched before it.
    stitcher = Stitcher([lines for lines in stretches[EXCHANGES] if not lines[0].example.content], seed)
    meetings = [*stretches["ami"], *(stitcher.meeting(STRETCH) for _ in range(_STITCHED_MEETINGS))]
    pairs = [pair for lines in meetings for pair in _pairs(lines, models)]
    for lines in stretches[EXCHANGES]:
        several = len({line.example.decision for line in lines} - {None}) > 1
        pairs += list(_pairs(lines, models)) * (_REPEATS if several else 1)
    return fit_logistic([row for row, _ in pairs], [same for _, same in pairs], strength=0.5)


def calibration_rows(
    meeting: Meeting, scores: Scores, linker: Logistic
) -> list[tuple[dict[str, float], bool]]:
    """Each discussion's features, and whether the finding measure counts it right, likelier ones first."""
    discussions = standing_discussions(meeting, scores, linker)
    ranked = sorted(
        zip(discussions, confidence_features(scores, discussions), strict=True),
        key=lambda pair: -scores.promise[pair[0].best],
    )
    right = match_anchors(meeting, [meeting.utterances[discussion.best] for discussion, _ in ranked])
    return [
        (row, hit)
        for (discussion, row), hit in zip(ranked, right, strict=True)
        if meeting.utterances[discussion.best].id.startswith(BURIED) or not meeting.id.startswith(BURIED)
    ]


def fit_calibrator(held_out: Sequence[tuple[Meeting, Scores]], linker: Logistic) -> Logistic:
    """`held_out` must be meetings that no earlier stage was trained on."""
    rows = [row for meeting, scores in held_out for row in calibration_rows(meeting, scores, linker)]
    return fit_logistic([row for row, _ in rows], [hit for _, hit in rows], strength=3.0)
