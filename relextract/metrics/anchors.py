"""The measure of finding decisions: anchors matched one to one with gold decisions by time."""

from collections.abc import Sequence

import numpy as np

from relextract.corpora.meeting import Meeting, SummarySentence, Utterance

LINK_SECONDS = 15.0
LISTED_SECONDS = 60.0


def gold_decisions(meeting: Meeting) -> list[SummarySentence]:
    """The decisions that can be found: those with linked utterances or a listed time."""
    return [s for s in meeting.summary if s.section == "decisions" and (s.utterances or s.time is not None)]


def is_near(meeting: Meeting, anchor: Utterance, gold: SummarySentence) -> bool:
    """Whether `anchor` starts within the tolerance of `gold`. Without times it must itself be linked."""
    if anchor.id in gold.utterances:
        return True
    if anchor.start is None:
        return False
    if not gold.utterances:
        return gold.time is not None and abs(anchor.start - gold.time) <= LISTED_SECONDS
    starts = [utterance.start for utterance in meeting.select(gold.utterances)]
    return any(start is not None and abs(anchor.start - start) <= LINK_SECONDS for start in starts)


def match_anchors(meeting: Meeting, anchors: Sequence[Utterance]) -> list[bool]:
    """Which anchors are right under a largest one-to-one matching. Earlier anchors are preferred."""
    from scipy.optimize import linear_sum_assignment

    golds = gold_decisions(meeting)
    near = np.array([[is_near(meeting, anchor, gold) for gold in golds] for anchor in anchors], dtype=bool)
    near = near.reshape(len(anchors), len(golds))
    # Matchable sets of anchors form a matroid, so any falling positive weights give a largest one.
    weights = np.arange(len(anchors), 0, -1)[:, None]
    pairs = zip(*linear_sum_assignment(near * weights, maximize=True), strict=True)
    right = {row for row, column in pairs if near[row, column]}
    return [row in right for row in range(len(anchors))]
