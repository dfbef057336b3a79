"""Trains the focused tagger on one passage for each item, with distant lines of its own and of others."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from relextract.corpora.minutes import LabelledItem
from relextract.detection.focus import DEBATE_WORDS, LEAD_UP_WORDS, FocusedTagger, Talk
from relextract.detection.tagger import Tagger
from relextract.records.tags import WordTag
from relextract.training.examples import (
    ANONYMOUS,
    UNPUNCTUATED,
    Example,
    Targets,
    example,
    masked,
    unpunctuated,
)
from relextract.training.traps import GROUP as INVENTED
from relextract.training.tuning import FOR_TRAINING, tune

_SHARES = {
    ("decision", True): 0.2,
    ("decision", False): 0.08,
    ("action", True): 0.12,
    ("action", False): 0.025,
}
"""Of the items of each kind, main or minor, the share that a round reads."""
_FACTORS = {
    "working": 1.0,
    "formal": 0.35,
    INVENTED: 0.3,
    "procedure": 0.15,
    "rejected": 4.0,
    "deferred": 2.0,
}
_WITH_SUBJECT = 2.5
"""Items that are named in one place and settled in another are the hardest, so they are read more often."""
_ASIDE = 0.12
"""How often the focus is on evidence that holds no span, as the tagger's may be."""


def fit_focus(
    meetings: Sequence[Targets], start: Tagger, folder: Path, *, rounds: int, seed: int = 0
) -> FocusedTagger:
    """Begins with the weights of `start`, or goes on from the checkpoint in `folder`."""
    tagger = FocusedTagger(**FOR_TRAINING)
    tagger.load_state_dict(start.state_dict(), strict=False)
    announcing = _announcing(meetings)

    def examples(number: int) -> list[Example]:
        rng = np.random.default_rng([seed, number, 1])
        return [e for pair in zip(meetings, announcing, strict=True) for e in focused_examples(*pair, rng)]

    return tune(tagger, examples, folder, rounds=rounds, seed=seed)


def focused_examples(targets: Targets, announcing: np.ndarray, rng: np.random.Generator) -> Iterator[Example]:
    """`announcing` [utterance] is a logit that each names some item's subject."""
    minutes = targets.minutes
    items = [item for item in minutes.items if item.spans and rng.random() < _share(item, minutes.group)]
    if not items:
        return
    words = unpunctuated(targets.words) if rng.random() < UNPUNCTUATED else targets.words
    speakers = [None] * len(targets.speakers) if rng.random() < ANONYMOUS else targets.speakers
    talk = Talk([words[start:end] for start, end in pairwise(targets.offsets)], speakers)
    for item in items:
        among = sorted(item.evidence) if rng.random() < _ASIDE else [span[0].utterance for span in item.spans]
        if not (among := [u for u in among if targets.offsets[u] < targets.offsets[u + 1]]):
            continue
        focus = among[rng.integers(len(among))]
        lines, cues = talk.around(
            focus, item.kind == "action", _distant(targets, item, focus, announcing, rng)
        )
        of_lines, of_words = targets.marked([item])
        if item.facts:
            # Wherever it is said, a fact tells what the item is about.
            shown = [line.first + number for line in lines for number in range(len(line.words))]
            of_words[shown, WordTag.FACT] = 0
            of_words[targets.saying([way for fact in item.facts for way in fact], shown), WordTag.FACT] = 1
        yield example(masked(lines, rng), of_lines, of_words)._replace(cues=cues)


def _share(item: LabelledItem, group: str) -> float:
    rarity = _FACTORS.get("procedure" if item.procedure else item.outcome or "", 1)
    return _SHARES[item.kind, item.main] * _FACTORS[group] * rarity * (_WITH_SUBJECT if item.subject else 1)


def _distant(
    targets: Targets, item: LabelledItem, focus: int, announcing: np.ndarray, rng: np.random.Generator
) -> list[int]:
    """Such lines as the tagger and the grouping would offer: most of the item's own, and some others."""
    before = targets.offsets[focus] - targets.offsets[:-1]  # [utterance]
    lead_up = np.flatnonzero((before > 0) & (before < LEAD_UP_WORDS))
    likely = announcing[lead_up] - np.log(before[lead_up] + 100) + 0.5 * rng.gumbel(size=len(lead_up))
    chances = dict.fromkeys(lead_up[np.argsort(-likely)[:2]].tolist(), 0.6)
    for other in targets.minutes.items:
        near = [u for u in _telling(other) if abs(before[u]) < LEAD_UP_WORDS]
        chances |= {u: 0.4 * 0.5 ** (abs(before[u]) / 400) for u in near}
    # Where the item's own vote is missed or there is none, the next one is offered, whoever's it is.
    votes = [u for other in targets.minutes.items for u in other.settles if 0 < -before[u] < DEBATE_WORDS]
    if votes and (not item.settles or rng.random() < _ASIDE):
        chances[min(votes)] = 0.7
    chances |= dict.fromkeys(item.evidence | item.superseded, 0.3) | dict.fromkeys(_telling(item), 0.85)
    draws = {u: rng.random() / chance for u, chance in sorted(chances.items())}
    return sorted((u for u, draw in draws.items() if draw < 1), key=draws.__getitem__)


def _telling(item: LabelledItem) -> set[int]:
    return {place.utterance for run in (item.subject, *item.spans) for place in run} | item.settles


def _announcing(meetings: Sequence[Targets]) -> list[np.ndarray]:
    """By a bag of n-grams. The tagger knows these meetings by heart, so its mistakes would be too few."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    texts = [utterance.text for targets in meetings for utterance in targets.minutes.meeting.utterances]
    starts = np.cumsum([0, *(len(targets.speakers) for targets in meetings)])
    is_subject = np.zeros(len(texts), bool)
    for start, targets in zip(starts, meetings, strict=False):
        is_subject[[start + p.utterance for item in targets.minutes.items for p in item.subject]] = True
    if not is_subject.any():
        return np.split(np.zeros(len(texts)), starts[1:-1])
    bags = TfidfVectorizer(ngram_range=(1, 2), max_features=5000, binary=True).fit_transform(texts)
    return np.split(LogisticRegression().fit(bags, is_subject).decision_function(bags), starts[1:-1])
