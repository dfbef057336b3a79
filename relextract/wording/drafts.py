"""An item's possible sentences, each of one to three runs, and what the ranker is told about them."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from relextract.features.linear import logit
from relextract.records.tags import Floats, Reading, Tag, WordTag, sigmoid
from relextract.text.stems import ascii_words, content_stems, stem
from relextract.wording.spans import MOST_WORDS, Run, likely_runs
from relextract.wording.topics import topics

_MOST_STATEMENTS, _MOST_SUBJECTS = 3, 2
_ENOUGH_WORDS, _MOST_REPEATED = 18, 0.45
_SURE, _PLAINLY, _LEAST_NAMING = 0.5, 0.8, 0.03
_LEAST_SHARE = 0.25
"""Of the best utterance's probability, which another needs for its words to be quoted."""


class Draft(NamedTuple):
    """`runs` state the item, in spoken order. Its `subjects` name the matter."""

    subjects: tuple[Run, ...]
    runs: tuple[Run, ...]
    features: dict[str, float]


def drafts(reading: Reading, facts: Floats) -> list[Draft]:
    """There is at least one. `facts` [word] are those of `fact_chances`."""
    p = reading.tags.probabilities
    # Another item's statement is never quoted as this one's.
    stating = p[:, Tag.STATES] * (1 - p[:, Tag.SUPERSEDED]) * (reading.foreign < _SURE)
    # Nor is a subject taken from another item, from beyond one, or from the next one's opening,
    # unless the grouping says so.
    is_beyond = reading.between[:, [Tag.STATES_DECISION, Tag.SETTLES]].max(axis=1) > _PLAINLY
    is_next = (reading.general.probabilities[:, Tag.NAMES_SUBJECT] > _SURE) & (
        np.arange(len(p)) > reading.focus
    )
    is_free = (reading.foreign < _SURE) & ~is_beyond & ~is_next | reading.grouped
    naming = p[:, Tag.NAMES_SUBJECT] * is_free
    facts = facts * np.repeat(is_free, np.diff(reading.tags.offsets))
    likely = [*_likeliest(stating, _MOST_STATEMENTS, _LEAST_SHARE * stating.max()), reading.focus]
    statements = [likely_runs(reading, line) for line in dict.fromkeys(likely)]
    named = [
        run for n in _likeliest(naming, _MOST_SUBJECTS, _LEAST_NAMING) for run in likely_runs(reading, n)
    ]
    phrases = topics(reading.tags, facts)
    describe = _Description(reading, facts, phrases)

    headings: list[tuple[Run, ...]] = [(), *combinations(dict.fromkeys([*named, *phrases]), 1)]
    singles = [(run,) for runs in statements for run in runs]
    pairs = [
        tuple(sorted(pair))
        for first, second in combinations(statements, 2)
        for pair in product(first[:2], second[:2])
    ]
    choices = [
        *product(headings, dict.fromkeys(singles + pairs)),
        *product(combinations(phrases, 2), singles),
    ]
    possible = [
        (subjects, runs)
        for subjects, runs in dict.fromkeys(choices)
        if all(describe.go_together(*pair) for pair in combinations(sorted(subjects + runs), 2))
    ]
    fitting = [choice for choice in possible if _length(*choice) <= MOST_WORDS]
    return [
        Draft(subjects, runs, describe(subjects, runs))
        for subjects, runs in fitting or [min(possible, key=lambda choice: _length(*choice))]
    ]


def _likeliest(probabilities: Floats, most: int, least: float) -> list[int]:
    return [
        line
        for line in (-probabilities).argsort(kind="stable")[:most].tolist()
        if probabilities[line] >= least
    ]


def _length(subjects: tuple[Run, ...], runs: tuple[Run, ...]) -> int:
    """In words, counting each mark between two runs as one."""
    return sum(run.stop - run.start + 1 for run in subjects + runs) - 1


class _Description:
    """The features of one reading's drafts."""

    def __init__(self, reading: Reading, facts: Floats, phrases: Sequence[Run]) -> None:
        self._reading, self._phrases = reading, phrases
        self._of_words = sigmoid(reading.tags.of_words)
        self._stems = [list(map(stem, ascii_words(word))) for word in reading.tags.spoken]
        self._content = list(map(content_stems, reading.tags.spoken))
        # Squaring leaves little to the many words that are unlikely facts.
        self._facts: dict[str, float] = {}
        for stems, weight in zip(self._stems, facts.tolist(), strict=True):
            self._facts |= {fact: max(self._facts.get(fact, 0.0), weight**2) for fact in stems}
        self._ranked = sorted(self._facts, key=lambda fact: -self._facts[fact])

    def go_together(self, first: Run, second: Run) -> bool:
        """Runs are joined only if they do not overlap, and each says mostly what the other does not."""
        ours, theirs = (set(_within(self._content, [run])) for run in (first, second))
        fewer = min(len(ours), len(theirs))
        return first.stop <= second.start and len(ours & theirs) <= _MOST_REPEATED * fewer

    def __call__(self, subjects: tuple[Run, ...], runs: tuple[Run, ...]) -> dict[str, float]:
        return self._of_facts(subjects + runs) | self._of_statement(runs) | self._of_subjects(subjects, runs)

    def _of_facts(self, quoted: Sequence[Run]) -> dict[str, float]:
        stems, content = set(_within(self._stems, quoted)), _within(self._content, quoted)
        held, total = [self._facts[fact] for fact in sorted(stems)], sum(self._facts.values())
        words, spoken = sum(run.stop - run.start for run in quoted), self._reading.tags.spoken
        return {
            "share of facts": sum(held) / max(total, 1e-6),
            "facts held": math.log(0.1 + sum(held)),
            "facts missed": math.log(0.1 + total - sum(held)),
            "best fact held": max(held, default=0.0),
            "best fact missed": next((self._facts[fact] for fact in self._ranked if fact not in stems), 0.0),
            "repeated": len(content) - len(set(content)),
            "stops": sum(word[-1] in ".?!" for run in quoted for word in spoken[run.start : run.stop - 1]),
            "length": math.log(words),
            "excess": max(words - _ENOUGH_WORDS, 0) / 10,
        }

    def _of_statement(self, runs: Sequence[Run]) -> dict[str, float]:
        reading, lines = self._reading, [run.utterance for run in runs]
        stating = [logit(reading.tags.probabilities[line, Tag.STATES]) for line in lines]
        inside = [self._of_words[run.start : run.stop, WordTag.IN_SPAN] for run in runs]
        return {
            "stating": max(stating),
            "weakest run": min(stating),
            "any statement": min(logit(reading.general.probabilities[line, Tag.STATES]) for line in lines),
            "statement grouped": float(all(reading.grouped[line] for line in lines)),
            "focus": float(reading.focus in lines),
            "second statement": len(runs) - 1,
            "apart": math.log1p(reading.starts[lines[-1]] - reading.starts[lines[0]]),
            "in span": float(np.concatenate(inside).mean()),
            "opens": min(logit(self._of_words[run.start, WordTag.FIRST]) for run in runs),
            "closes": min(logit(self._of_words[run.stop - 1, WordTag.LAST]) for run in runs),
        }

    def _of_subjects(self, subjects: Sequence[Run], runs: Sequence[Run]) -> dict[str, float]:
        reading, p = self._reading, self._reading.tags.probabilities
        stated = set(_within(self._stems, runs))

        def described(run: Run) -> dict[str, float]:
            line, added = run.utterance, set(_within(self._stems, [run])) - stated
            return {
                "subjects": 1,
                "phrases": run in self._phrases,
                "naming": logit(p[line, Tag.NAMES_SUBJECT]),
                "any naming": logit(reading.general.probabilities[line, Tag.NAMES_SUBJECT]),
                "subject is evidence": logit(p[line, Tag.EVIDENCE]),
                "subject grouped": reading.grouped[line],
                "subject of another item": float(reading.foreign[line]),
                "item between": float(reading.between[line, [Tag.STATES, Tag.SETTLES]].max()),
                "subject between": float(reading.between[line, Tag.NAMES_SUBJECT]),
                "subject follows": line > reading.focus,
                "subject in span": float(self._of_words[run.start : run.stop, WordTag.IN_SPAN].mean()),
                "subject's fact": logit(max((self._facts[fact] for fact in added), default=0) ** 0.5),
                "subject length": math.log(run.stop - run.start),
                "subject apart": math.log1p(abs(reading.starts[line] - reading.starts[reading.focus])) / 3,
            }

        rows = list(map(described, subjects))
        features = {name: float(sum(row[name] for row in rows)) for name in described(runs[0])}
        features["second subject"] = float(len(subjects) > 1)
        return features | {"subject left out": 0.0 if subjects else float(p[:, Tag.NAMES_SUBJECT].max())}


def _within(of_words: Sequence[Sequence[str]], runs: Iterable[Run]) -> list[str]:
    return [stem for run in runs for stems in of_words[run.start : run.stop] for stem in stems]
