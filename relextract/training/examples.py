"""Labelled meetings as targets for the tagger, and the variations that keep it from leaning on form."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relextract.corpora.minutes import LabelledItem, Minutes, Place
from relextract.detection.passages import TOKENS, Line, cleaned_texts, to_lines, to_passages, tokenizer
from relextract.metrics.minutes import fact_words
from relextract.records.tags import Floats, Tag, WordTag

_MINOR = 0.3
"""The target of a minor item among the tags of main ones: listing it and omitting it are both defensible."""
UNPUNCTUATED, ANONYMOUS, _RECUT = 0.2, 0.25, 0.5
"""The probability of each variation. Only unpunctuated speech is cut anew."""
_MASKED = 0.1
"""The share of uncommon words to hide, so that a meeting is not learned by its topic."""
_COMMON_TOKENS = 3000
_PUNCTUATION = ',.?!;:…"“”'
_NO_CUES = np.zeros((0, 0), np.float32)


class Example(NamedTuple):
    """A passage with its targets [line, Tag] and [word, WordTag]. NaN stands where there is none."""

    lines: Sequence[Line]
    of_lines: Floats
    of_words: Floats
    cues: Floats = _NO_CUES


def example(lines: Sequence[Line], of_lines: Floats, of_words: Floats) -> Example:
    """A passage with its part of the targets of `Targets.marked`."""
    parts = [slice(line.first, line.first + len(line.words)) for line in lines]
    return Example(
        lines,
        np.stack([np.fmax.reduce(of_lines[part]) for part in parts]),
        np.concatenate([of_words[part] for part in parts]),
    )


def unpunctuated(words: Iterable[str]) -> list[str]:
    return [word.strip(_PUNCTUATION) or word for word in words]


def masked(lines: Iterable[Line], rng: np.random.Generator) -> list[Line]:
    """A hidden word keeps its number of tokens."""
    mask = (tokenizer().token_to_id("[MASK]"),)
    return [
        line._replace(
            words=[
                mask * len(w) if w[0] > _COMMON_TOKENS and rng.random() < _MASKED else w for w in line.words
            ]
        )
        for line in lines
    ]


class Targets:
    """A meeting's cleaned words, and where its labels fall among them."""

    def __init__(self, minutes: Minutes) -> None:
        self.minutes, cleaned = minutes, cleaned_texts(minutes.meeting)
        self.words = [word for text in cleaned for word in text.text.split()]
        self.offsets = np.cumsum([0, *(len(text.text.split()) for text in cleaned)])
        self._spoken = [
            [text.spoken_span(*w.span()) for w in re.finditer(r"\S+", text.text)] for text in cleaned
        ]
        self.speakers = [utterance.speaker for utterance in minutes.meeting.utterances]

    def run(self, places: Sequence[Place]) -> list[int]:
        """The cleaned words that hold these spoken ones."""
        found = {
            self.offsets[utterance] + number
            for utterance, character in places
            for number, (start, end) in enumerate(self._spoken[utterance])
            if start <= character < end
        }
        return list(range(min(found), max(found) + 1)) if found else []

    def examples(self, rng: np.random.Generator) -> list[Example]:
        """The whole meeting in passages, cut at random, perhaps without punctuation or speakers."""
        words, cuts = self.words, self.offsets.tolist()
        anonymous = rng.random() < ANONYMOUS
        if rng.random() < UNPUNCTUATED:
            words = unpunctuated(words)
            if rng.random() < _RECUT:
                kept = [cut for cut in cuts if rng.random() < 0.5]
                cuts = sorted(
                    {0, len(words), *kept, *rng.integers(len(words) + 1, size=len(words) // 25).tolist()}
                )
        speakers = [
            None if anonymous else self.speakers[bisect_right(self.offsets[:-1], cut) - 1]
            for cut in cuts[:-1]
        ]
        lines = masked(to_lines([words[start:end] for start, end in pairwise(cuts)], speakers), rng)
        shift = TOKENS if len(words) < TOKENS else int(rng.integers(TOKENS // 4, TOKENS))
        marked = self.marked(self.minutes.items)
        return [example(passage, *marked) for passage in to_passages(lines, shift)]

    def marked(self, items: Iterable[LabelledItem]) -> tuple[Floats, Floats]:
        """These items' targets, for each word of the meeting: [word, Tag] and [word, WordTag]."""
        of_lines = np.zeros((len(self.words), len(Tag)), np.float32)
        of_lines[:, Tag.REJECTED :] = np.nan
        of_words = np.full((len(self.words), len(WordTag)), np.nan, np.float32)
        for item in items:
            self._mark(item, of_lines, of_words)
        return of_lines, of_words

    def _of(self, utterances: Iterable[int]) -> list[int]:
        return [word for u in sorted(utterances) for word in range(self.offsets[u], self.offsets[u + 1])]

    def _mark(self, item: LabelledItem, of_lines: Floats, of_words: Floats) -> None:
        def raise_to(targets: Floats, words: list[int], tag: int, value: float = 1.0) -> None:
            targets[words, tag] = np.fmax(targets[words, tag], value)

        evidence, subject, spans = (
            self._of(item.evidence),
            self.run(item.subject),
            list(map(self.run, item.spans)),
        )
        stating = [word for span in spans for word in span]
        worth = 1.0 if item.main else _MINOR * (not item.procedure)
        is_action, replaces = item.kind == "action", item.superseded and item.outcome != "rejected"
        for words, tag, value in (
            (evidence, Tag.EVIDENCE, 1),
            (evidence, Tag.OF_ACTION if is_action else Tag.OF_DECISION, worth),
            (stating, Tag.STATES, 1),
            (stating, Tag.STATES_ACTION if is_action else Tag.STATES_DECISION, worth),
            (subject, Tag.NAMES_SUBJECT, 1),
            (self._of(item.settles), Tag.SETTLES, 1),
            (self._of(item.changes) + (stating if replaces else []), Tag.CHANGES, 1),
            (self._of(item.superseded), Tag.SUPERSEDED, 1),
            (evidence, Tag.REJECTED, item.outcome == "rejected"),
            (evidence, Tag.DEFERRED, item.outcome == "deferred"),
            (evidence, Tag.PROCEDURE, item.procedure),
        ):
            raise_to(of_lines, words, tag, value)

        around = self._of({place.utterance for run in (item.subject, *item.spans) for place in run})
        runs = [run for run in (subject, *spans) if run]
        chosen = {
            WordTag.IN_SPAN: (around, subject + stating),
            WordTag.FIRST: (around, [run[0] for run in runs]),
            WordTag.LAST: (around, [run[-1] for run in runs]),
        }
        if item.facts:
            chosen[WordTag.FACT] = (
                evidence,
                self.saying([way for fact in item.facts for way in fact], evidence),
            )
        if is_action:
            chosen[WordTag.DUE] = evidence, self.saying([item.due or ""], evidence)
            names = [
                name
                for name in (item.owner or "").split()
                if name.istitle() and name != "Speaker" and name[1:]
            ]
            chosen[WordTag.OWNER] = evidence, self.saying(names, evidence)
            if item.owner and any(self.speakers):
                owner = item.owner.lower()
                own = [
                    u
                    for u in item.evidence
                    if (who := (self.speakers[u] or "?").lower()) in owner or owner in who
                ]
                chosen[WordTag.OWN_TASK] = evidence, self._of(own)
        for word_tag, (among, positive) in chosen.items():
            raise_to(of_words, among, word_tag, 0)
            raise_to(of_words, positive, word_tag)

    def saying(self, phrases: Iterable[str], among: list[int]) -> list[int]:
        """Those of these words that are part of one of the phrases."""
        owners = [word for word in among for _ in fact_words(self.words[word])]
        stems = [stem for word in among for stem in fact_words(self.words[word])]
        return [
            word
            for wanted in filter(None, map(fact_words, phrases))
            for start in range(len(stems))
            if stems[start : start + len(wanted)] == wanted
            for word in owners[start : start + len(wanted)]
        ]
