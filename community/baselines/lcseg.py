"""LCseg (Galley et al. 2003): topic boundaries where lexical chains begin and end."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from nltk.stem.porter import PorterStemmer
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from relextract.community.gold import Community, LinkedMeeting
from relextract.corpora.speech import clean_speech

HIATUS = 11
"""A chain breaks where its term is absent for more than this many utterances."""
WINDOW = 15
"""Utterances on each side of a gap. Dialogue acts are far shorter than sentences of written text."""

_stem = lru_cache(maxsize=1 << 16)(PorterStemmer().stem)


def lexical_cohesion(terms: Sequence[Sequence[str]], window: int, hiatus: int) -> NDArray[np.float64]:
    """[utterance - 1]: the cosine between the chains that overlap the windows either side of each gap."""
    occurrences = defaultdict(list)
    for position, utterance in enumerate(terms):
        for term in utterance:
            occurrences[term].append(position)
    chains = [
        (chain[0], chain[-1], len(chain))
        for positions in occurrences.values()
        if len(positions) > 1
        for chain in np.split(positions, np.flatnonzero(np.diff(positions) > hiatus) + 1)
        if len(chain) > 1
    ]
    first, last, frequency = np.array(chains).reshape(-1, 3).T
    squared_score = (frequency * np.log(len(terms) / (last - first + 1))) ** 2
    following = np.arange(1, len(terms))[:, None]
    before = (first < following) & (last >= following - window)
    after = (first < following + window) & (last >= following)
    norms = np.sqrt((before @ squared_score) * (after @ squared_score))
    cohesion: NDArray[np.float64] = (before & after) @ squared_score / np.maximum(norms, 1e-12)
    return cohesion


def ranked_boundaries(cohesion: NDArray[np.float64]) -> list[int]:
    """The first utterance after each valley of the smoothed cohesion, the deepest valley first."""
    if len(cohesion) < 3:
        return []
    curve = np.convolve(np.pad(cohesion, 1, mode="edge"), np.ones(3) / 3, mode="valid").round(12)
    depths = {}
    for gap in np.flatnonzero((curve[1:-1] < curve[:-2]) & (curve[1:-1] <= curve[2:])) + 1:
        left = right = gap
        while left > 0 and curve[left - 1] >= curve[left]:
            left -= 1
        while right < len(curve) - 1 and curve[right + 1] >= curve[right]:
            right += 1
        depths[int(gap) + 1] = (curve[left] + curve[right]) / 2 - curve[gap]
    return sorted(depths, key=lambda boundary: -depths[boundary])


def lcseg_communities(linked: LinkedMeeting, counts: Sequence[int]) -> list[list[Community]]:
    """For each count, the linked utterances of each of that many segments of the whole transcript."""
    terms = [_terms(utterance.text) for utterance in linked.meeting.utterances]
    boundaries = ranked_boundaries(lexical_cohesion(terms, WINDOW, HIATUS))
    solutions = []
    for count in counts:
        segment = np.searchsorted(sorted(boundaries[: count - 1]), linked.positions, side="right")
        solutions.append([tuple(np.flatnonzero(segment == s).tolist()) for s in np.unique(segment)])
    return solutions


def _terms(text: str) -> list[str]:
    words = re.findall(r"\w{3,}", clean_speech(text).text.lower())
    return [_stem(word) for word in words if word not in ENGLISH_STOP_WORDS]
