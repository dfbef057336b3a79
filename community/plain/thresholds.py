"""Chooses the clustering thresholds on meetings with gold communities."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from relextract.community.gold import Community, LinkedMeeting, membership
from relextract.community.metrics import omega_index
from relextract.community.plain.examples import View
from relextract.community.plain.linkage import Thresholds, link_communities
from relextract.community.plain.network import EnergyNetwork

Measure = Callable[[Sequence[LinkedMeeting], Sequence[Sequence[Community]]], float]
_MERGES = [n / 20 for n in range(3, 16)]
_OVERLAP_MARGINS = (0.3, 0.2, 0.1)


def mean_omega(meetings: Sequence[LinkedMeeting], found: Sequence[Sequence[Community]]) -> float:
    """The Omega index, averaged over meetings."""
    return float(np.mean([omega_index(groups, m.merged) for m, groups in zip(meetings, found, strict=True)]))


def matched_f(meetings: Sequence[LinkedMeeting], found: Sequence[Sequence[Community]]) -> float:
    """The F of words, with groups matched to gold as they are for ROUGE: one to one, by Jaccard overlap.

    Unlike Omega, it counts a decision of one utterance as much as a decision of ten.
    """
    precisions, recalls = [], []
    for linked, groups in zip(meetings, found, strict=True):
        words = np.array([len(u.text.split()) + 1 for u in linked.meeting.select(linked.utterances)])
        ours, gold = (membership(cover, len(words)).astype(float) for cover in (groups, linked.communities))
        common = ours @ gold.T
        jaccard = common / (ours.sum(axis=1, keepdims=True) + gold.sum(axis=1) - common)
        rows, columns = linear_sum_assignment(jaccard, maximize=True)
        shared = (ours[rows] * gold[columns]) @ words
        precisions += [*(shared / (ours[rows] @ words)), *[0] * (len(ours) - len(rows))]
        recalls += [*(shared / (gold[columns] @ words)), *[0] * (len(gold) - len(rows))]
    precision, recall = np.mean(precisions), np.mean(recalls)
    return float(2 * precision * recall / (precision + recall))


def choose_thresholds(network: EnergyNetwork, views: Sequence[View], measure: Measure) -> Thresholds:
    """The merge threshold that is best once averaged with its neighbours, then the best overlap above it."""
    meetings, energies = [view.gold for view in views], [network.energies(view.features) for view in views]

    def score(thresholds: Thresholds) -> float:
        return measure(meetings, [link_communities(matrix, thresholds) for matrix in energies])

    smoothed = np.convolve([score(Thresholds(merge, 1)) for merge in _MERGES], np.ones(3), mode="valid")
    merge = _MERGES[1 + int(smoothed.argmax())]
    return max((Thresholds(merge, round(merge + margin, 2)) for margin in _OVERLAP_MARGINS), key=score)
