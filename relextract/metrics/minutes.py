"""The measure of minutes: a listed item is found by its time, and stated if it holds the labelled facts."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from relextract.corpora.minutes import LabelledItem
from relextract.records.decisions import Decision

SECONDS = 20.0
MOST_WORDS = 40
_RESAMPLES = 1000


class Counts(NamedTuple):
    """`listed` leaves out the listed items that match minor ones, and `gold` counts the main ones."""

    right: int
    listed: int
    gold: int


def fact_words(text: str) -> list[str]:
    """Lower-case Porter stems, with the commas and points inside numbers removed."""
    return [_stem(word) for word in re.findall(r"[^\W_]+", re.sub(r"(?<=\d)[.,](?=\d)", "", text.lower()))]


@cache
def _stem(word: str) -> str:
    from nltk.stem import PorterStemmer

    return str(PorterStemmer().stem(word))


def is_found(listed: Decision, item: LabelledItem) -> bool:
    start = listed.anchor.start
    near = start is not None and any(
        first - SECONDS <= start <= last + SECONDS for first, last in item.seconds
    )
    return near and listed.kind == item.kind


def holds_facts(text: str, item: LabelledItem) -> bool:
    words = f" {' '.join(fact_words(text))} "
    return all(any(f" {' '.join(fact_words(way))} " in words for way in fact) for fact in item.facts)


def is_stated(listed: Decision, item: LabelledItem) -> bool:
    is_short = len(listed.text.split()) <= MOST_WORDS
    return (
        is_found(listed, item)
        and is_short
        and listed.outcome == item.outcome
        and holds_facts(listed.text, item)
    )


def verdicts(listed: Sequence[Decision], items: Sequence[LabelledItem], *, stated: bool) -> list[bool | None]:
    """For each listed item: True if it matches a main item, None if a minor one, else False.

    The matching is one to one, with the most main items and then the most minor ones. Among equals it
    prefers the more confident. A minor item need only be found.
    """
    from scipy.optimize import linear_sum_assignment

    gains = np.zeros((len(listed), len(items)))
    for row, ours in zip(gains, listed, strict=True):
        for column, item in enumerate(items):
            if (is_stated if stated and item.main else is_found)(ours, item):
                row[column] = (2 * len(items) if item.main else 1) + ours.confidence / (len(items) + 1)
    found: list[bool | None] = [False] * len(listed)
    for index, match in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        if gains[index, match]:
            found[index] = items[int(match)].main or None
    return found


def count(listed: Sequence[Decision], items: Sequence[LabelledItem], kind: str, *, stated: bool) -> Counts:
    """One meeting's counts for one kind of item."""
    judged = verdicts([ours for ours in listed if ours.kind == kind], items, stated=stated)
    gold = sum(item.main and item.kind == kind for item in items)
    return Counts(judged.count(True), len(judged) - judged.count(None), gold)


def pooled_f(counts: Sequence[Sequence[int]], seed: int = 0) -> tuple[float, tuple[float, float] | None]:
    """F over all the meetings' `Counts`, and its 95% bootstrap interval unless there is only one meeting."""
    rows = np.array([(2 * right, listed + gold) for right, listed, gold in counts])
    draws = np.random.default_rng(seed % 2**64).integers(len(rows), size=(_RESAMPLES, len(rows)))
    totals = np.vstack([rows.sum(axis=0), rows[draws].sum(axis=1)])
    f, *resampled = (totals[:, 0] / np.maximum(totals[:, 1], 1)).tolist()
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return f, (low, high) if len(rows) > 1 else None
