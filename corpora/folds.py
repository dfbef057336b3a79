"""Cross-validation folds that keep related meetings together."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from relextract.corpora.meeting import Meeting


def series_folds(meetings: Sequence[Meeting], folds: int, seed: int) -> list[frozenset[str]]:
    """The meeting ids of at most `folds` folds of similar size, none empty.

    A series stays in one fold, unless it is the only one: then its meetings are dealt out singly.
    """
    series: defaultdict[tuple[bool, str], list[str]] = defaultdict(list)
    for meeting in meetings:
        series[meeting.series is None, meeting.series or meeting.id].append(meeting.id)
    groups = [series[key] for key in sorted(series)]
    if len(groups) == 1:
        groups = [[id] for id in sorted(groups[0])]

    shuffled = [groups[index] for index in np.random.default_rng(seed % 2**64).permutation(len(groups))]
    dealt: list[list[str]] = [[] for _ in range(min(folds, len(groups)))]
    for group in sorted(shuffled, key=len, reverse=True):
        min(dealt, key=len).extend(group)
    return [frozenset(fold) for fold in dealt]
