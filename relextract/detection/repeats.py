"""Whether two items that were read apart are one: a motion and its restatement, or a task and its recap."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from relextract.detection.grouping import RECENT, stated_words, unrelated
from relextract.features.linear import logit
from relextract.records.tags import Reading, Tag, Tags, WordTag, sigmoid
from relextract.text.stems import word_stems
from relextract.text.values import conflicts, matter

_SETTLED = 0.3
_LIKELY = 0.45
"""Chosen on the meetings left out."""


class _Profile(NamedTuple):
    """What one reading claims. `votes` and `subjects` are probabilities by utterance, `facts` by stem."""

    reading: Reading
    anchor: int
    words: list[str]
    matter: frozenset[str]
    votes: dict[int, float]
    subjects: dict[int, float]
    facts: dict[str, float]


def _profile(tags: Tags, reading: Reading) -> _Profile:
    anchor, own = reading.utterances[reading.focus], reading.tags
    votes, subjects = (
        dict(zip(reading.utterances, own.probabilities[:, tag].tolist(), strict=True))
        for tag in (Tag.SETTLES, Tag.NAMES_SUBJECT)
    )
    chances = sigmoid(own.of_words[:, WordTag.FACT]).tolist()
    facts = {stem: p for p, stem in sorted(zip(chances, word_stems(own.spoken), strict=True)) if stem}
    words = stated_words(tags, anchor)
    return _Profile(reading, anchor, words, matter(words), votes, subjects, facts)


def pairs(
    tags: Tags, readings: Sequence[Reading], kinds: Sequence[str]
) -> Iterator[tuple[int, int, dict[str, float]]]:
    """Two places in `readings`, which are in spoken order, and the features of that pair.

    Only recent items of one kind are paired, and never those that plainly differ.
    """
    profiles = [_profile(tags, reading) for reading in readings]
    uses = Counter(stem for profile in profiles for stem in profile.matter)
    for later, second in enumerate(profiles):
        for earlier in range(max(later - RECENT, 0), later):
            first = profiles[earlier]
            if kinds[earlier] == kinds[later] and not _differ(tags, first, second):
                yield earlier, later, _of_words(first, second, uses) | _of_talk(tags, first, second)


def _differ(tags: Tags, first: _Profile, second: _Profile) -> bool:
    """Their names, amounts or dates do, or a decision was settled before another matter came up.

    Half of the latter are one all the same, but to lose a decision is worse than to list it twice.
    """
    p = tags.probabilities[first.anchor : second.anchor]
    is_decided = (np.minimum(p[:, Tag.SETTLES], p[:, Tag.OF_DECISION]) > _SETTLED).any()
    return bool(conflicts(first.words, second.words) or (is_decided and unrelated(first.words, second.words)))


def clusters(count: int, chances: Mapping[tuple[int, int], float]) -> list[list[int]]:
    """Each of `count` places joins the earlier cluster that it is likeliest one with, or starts its own.

    It needs a pair in `chances` with every member.
    """
    found: list[list[int]] = []
    for place in range(count):
        means = [
            (fmean(chances.get((member, place), -math.inf) for member in members), members)
            for members in found[-RECENT:]
        ]
        chance, members = max(means, default=(0.0, []))
        if chance > _LIKELY:
            members.append(place)
        else:
            found.append([place])
    return found


def _of_words(first: _Profile, second: _Profile, uses: Mapping[str, int]) -> dict[str, float]:
    shared = first.matter & second.matter
    sizes = sorted(max(len(each.matter), 2) for each in (first, second))
    norms = [math.hypot(*each.facts.values()) + 1e-6 for each in (first, second)]
    facts = sum(p * second.facts.get(stem, 0) for stem, p in first.facts.items()) / math.prod(norms)
    return {
        "same facts": facts,
        "nearly the same facts": max(facts - 0.6, 0),
        "words within": len(shared) / sizes[0],
        "same words": len(shared) / sizes[1],
        # "Approve as recommended" is said of many matters, and tells nothing.
        "rare words": math.log1p(math.fsum(1 / (uses[stem] - 1) for stem in shared)),
    }


def _of_talk(tags: Tags, first: _Profile, second: _Profile) -> dict[str, float]:
    def both(ours: Mapping[int, float], theirs: Mapping[int, float]) -> float:
        return max(min(p, theirs.get(utterance, 0)) for utterance, p in ours.items())

    mutual = sorted([first.reading.evidence(second.anchor), second.reading.evidence(first.anchor)])
    between = tags.probabilities[first.anchor + 1 : second.anchor]  # [utterance, Tag]
    closed = max(
        p for utterance, p in first.votes.items() if utterance <= max(second.anchor - 1, first.anchor)
    )
    voted = max(p for utterance, p in second.votes.items() if utterance >= second.anchor)
    stated = tags.probabilities[[first.anchor, second.anchor], Tag.STATES].tolist()
    return {
        "evidence of each other": mutual[0],
        "evidence of one": mutual[1],
        "same vote": both(first.votes, second.votes),
        "same subject": both(first.subjects, second.subjects),
        "first settled": closed,
        "second settled": voted,
        "two votes": closed * voted,
        "new subject": max(p for utterance, p in second.subjects.items() if utterance >= first.anchor),
        "vote between": float(between[:, Tag.SETTLES].max(initial=0)),
        "votes between": math.log1p((between[:, Tag.SETTLES] ** 2).sum()),
        "subject between": float(between[:, Tag.NAMES_SUBJECT].max(initial=0)),
        "distance": math.log(10 + tags.offsets[second.anchor] - tags.offsets[first.anchor]) / 2,
        "first stated": logit(stated[0]) / 2,
        "second stated": logit(stated[1]) / 2,
        "action": float(min(tags.probabilities[each.anchor, Tag.OF_ACTION] for each in (first, second))),
        "decision": float(min(tags.probabilities[each.anchor, Tag.OF_DECISION] for each in (first, second))),
    }
