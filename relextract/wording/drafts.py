"""An item's possible sentences, each of one to three runs, and what the ranker is told about them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from relextract.features.linear import logit
from relextract.records.tags import Tag, Tags, WordTag, sigmoid
from relextract.text.stems import ascii_words, content_stems, stem
from relextract.wording.spans import MOST_WORDS, Run, likely_runs

_MOST_STATEMENTS, _MOST_SUBJECTS = 4, 2
_ENOUGH_WORDS, _MOST_REPEATED = 18, 0.45
_LEAST_NAMING, _LEAD_UP_WORDS = 0.03, 400
_LEAST_SHARE = 0.4
"""Of the best utterance's probability, which another needs for its words to be quoted."""


class Draft(NamedTuple):
    """`runs` are in spoken order. A `subject` stands before them."""

    subject: Run | None
    runs: tuple[Run, ...]
    features: dict[str, float]


def drafts(tags: Tags, speakers: Sequence[str | None], evidence: Sequence[int], anchor: int) -> list[Draft]:
    """There is at least one."""
    p = tags.probabilities
    stating = {u: float(p[u, Tag.STATES] * (1 - p[u, Tag.SUPERSEDED])) for u in evidence}
    naming = {u: float(p[u, Tag.NAMES_SUBJECT]) for u in (*_lead_up(tags, evidence[0]), *evidence)}
    likely = [
        u for u in sorted(evidence, key=lambda u: -stating[u]) if stating[u] >= _LEAST_SHARE * stating[anchor]
    ]
    statements = _runs(tags, speakers, [anchor, *likely[:_MOST_STATEMENTS]], evidence)
    named = [u for u in sorted(naming, key=lambda u: -naming[u]) if naming[u] > _LEAST_NAMING][
        :_MOST_SUBJECTS
    ]
    subjects = _runs(tags, speakers, named, evidence)
    facts = _facts(tags, [*evidence, *named])

    def described(subject: Run | None, runs: tuple[Run, ...]) -> Draft:
        quoted = [run for run in (subject, *runs) if run]
        places = [n for run in quoted for n in range(run.start, run.stop)]
        said = " ".join(tags.spoken[n] for n in places)
        stems = set(map(stem, ascii_words(said)))
        held = sorted((weight for fact, weight in facts.items() if fact in stems), reverse=True)
        missed = sorted((weight for fact, weight in facts.items() if fact not in stems), reverse=True)
        content = content_stems(said)
        features = {
            "share of facts": sum(held) / max(sum(facts.values()), 1e-6),
            "facts held": math.log(0.1 + sum(held)),
            "best fact held": sum(held[:1]),
            "best fact missed": sum(missed[:1]),
            "facts missed": math.log(0.1 + sum(missed)),
            "stating": logit(max(stating[run.utterance] for run in runs)),
            "weakest run": logit(min(stating[run.utterance] for run in runs)),
            "best statement": float(any(run.utterance == anchor for run in runs)),
            "has subject": float(bool(subject)),
            "subject": logit(naming[subject.utterance]) if subject else 0.0,
            "subject is evidence": logit(p[subject.utterance, Tag.EVIDENCE]) if subject else 0.0,
            "subject left out": 0.0 if subject else max(naming.values()),
            "distant subject": float(bool(subject and subject.utterance not in stating)),
            "second statement": len(runs) - 1,
            "stops": sum(
                tags.spoken[n][-1] in ".?!" for run in quoted for n in range(run.start, run.stop - 1)
            ),
            "in span": float(sigmoid(tags.of_words[places, WordTag.IN_SPAN]).mean()),
            "edges": float(
                np.mean(
                    [
                        sigmoid(tags.of_words[[r.start, r.stop - 1], [WordTag.FIRST, WordTag.LAST]])
                        for r in quoted
                    ]
                )
            ),
            "repeated": len(content) - len(set(content)),
            "length": math.log(len(places)),
            "excess": max(len(places) - _ENOUGH_WORDS, 0) / 10,
            "apart": math.log1p(max(places) - min(places) + 1 - len(places)),
        }
        return Draft(subject, runs, features)

    possible = [described(subject, runs) for subject, runs in _choices(tags, subjects, statements)]
    fitting = [draft for draft in possible if length(draft) <= MOST_WORDS]
    return fitting or [min(possible, key=length)]


def _lead_up(tags: Tags, first: int) -> Iterator[int]:
    """The talk before an item, back to where another was stated. Its subject may be announced there."""
    for index in range(first - 1, -1, -1):
        if (
            tags.offsets[first] - tags.offsets[index] > _LEAD_UP_WORDS
            or tags.probabilities[index, [Tag.STATES, Tag.SETTLES]].max() > 0.5
        ):
            return
        yield index


def length(draft: Draft) -> int:
    """In words, counting each mark between two runs as one."""
    return sum(run.stop - run.start + 1 for run in filter(None, (draft.subject, *draft.runs))) - 1


def _runs(
    tags: Tags, speakers: Sequence[str | None], utterances: Iterable[int], evidence: Sequence[int]
) -> list[Run]:
    found = (run for u in dict.fromkeys(utterances) for run in likely_runs(tags, speakers, u, evidence))
    return list({run[:2]: run for run in reversed(list(found))}.values())


def _choices(
    tags: Tags, subjects: Sequence[Run], statements: Sequence[Run]
) -> Iterator[tuple[Run | None, tuple[Run, ...]]]:
    """Runs are joined only if they do not overlap, and each says mostly what the other does not."""
    stems = {r: set(content_stems(" ".join(tags.spoken[r.start : r.stop]))) for r in (*subjects, *statements)}

    def go_together(first: Run, second: Run) -> bool:
        fewer = min(len(stems[first]), len(stems[second]))
        return first.stop <= second.start and len(stems[first] & stems[second]) <= _MOST_REPEATED * fewer

    for runs in (*combinations(statements, 1), *combinations(sorted(statements), 2)):
        for subject in (None, *subjects):
            if all(go_together(*pair) for pair in combinations(sorted(filter(None, (subject, *runs))), 2)):
                yield subject, runs


def _facts(tags: Tags, evidence: Sequence[int]) -> dict[str, float]:
    """For each stem of the evidence, the probability that it tells which matter this is."""
    facts: dict[str, float] = {}
    for utterance in evidence:
        p = tags.probabilities[utterance]
        weights = sigmoid(tags.word_logits(utterance)[:, WordTag.FACT]) * (1 - p[Tag.SUPERSEDED])
        relevance = math.sqrt(min(p[Tag.STATES] + p[Tag.NAMES_SUBJECT] + 0.1 * p[Tag.EVIDENCE], 1))
        for word, weight in zip(tags.words[utterance], weights.tolist(), strict=True):
            for fact in map(stem, ascii_words(word)):
                facts[fact] = max(facts.get(fact, 0.0), (weight * relevance) ** 2)
    return facts
