"""The second reading: a tagger that is shown one statement, and tags only the item that it belongs to."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from relextract.corpora.meeting import Meeting
from relextract.detection.passages import Line, to_lines
from relextract.detection.tagger import WIDE, Average, Tagger
from relextract.records.tags import Floats, Reading, Tag, Tags
from relextract.resources.sentences import DIMENSIONS
from relextract.text.stems import word_stems

TOKENS = 320
LEAD_UP_WORDS, DEBATE_WORDS = 2500, 4000
"""How far back a subject is looked for, and how far on a vote."""
_FOCUS_TOKENS, _AFTER_TOKENS, _BEFORE_TOKENS = 130, 60, 90
_DISTANCES = (-1500, -600, -300, -150, -80, -40, -20, -8, -1, 0, 1, 8, 20, 40, 80, 150, 300, 600)
"""Bounds of the bands of distance from the focus, in words."""
_OTHERS_WORDS, _LEAST_TELLING = 400, 0.25
_TOPIC_WORDS, _NEARBY = 300, (500, 200)
_AGAINST = [Tag.REJECTED.value, Tag.DEFERRED.value]
_OWN, _WORTH_CHECKING, _RIVAL = -1.0, -2.0, 2.0
"""Logits."""
_CUES = len(_DISTANCES) + 8

Reader = Callable[[Sequence[int], int, bool], Reading]
"""From an item's evidence, the utterance that best states it, and whether it is an action."""


class Focused(NamedTuple):
    """A passage about one item, and what is known of each of its tokens: `cues` [token, _CUES]."""

    lines: Sequence[Line]
    cues: Floats

    def only(self, kept: np.ndarray) -> "Focused":
        """`kept` [line] says which lines stay."""
        tokens = np.repeat([True, *kept], [1, *(line.size for line in self.lines)])
        return Focused(list(compress(self.lines, kept)), self.cues[tokens])


class Talk:
    """A meeting's words by utterance, from which passages are cut."""

    def __init__(self, words: Sequence[Sequence[str]], speakers: Sequence[str | None]) -> None:
        self.lines, self.speakers = to_lines(words, speakers), speakers
        self._stems = word_stems(word for spoken in words for word in spoken)
        self._spoken: dict[str, list[int]] = {}
        for word, stem in enumerate(self._stems):
            self._spoken.setdefault(stem, []).append(word)

    def around(self, focus: int, is_action: bool, distant: Iterable[int]) -> Focused:
        """The talk next to the utterance `focus`, and as many of the `distant` utterances as fit."""
        chosen: set[int] = set()
        room = TOKENS - 1

        def take(places: Iterable[int], most: int = TOKENS) -> None:
            nonlocal room
            for place in places:
                if place not in chosen:
                    if most <= 0 or self.lines[place].size > room:
                        return
                    chosen.add(place)
                    room, most = room - self.lines[place].size, most - self.lines[place].size

        take(self._places(focus), _FOCUS_TOKENS)
        first, last = min(chosen), max(chosen)
        before, after = range(first - 1, -1, -1), range(last + 1, len(self.lines))
        take(after, _AFTER_TOKENS)
        take(before, _BEFORE_TOKENS)
        for utterance in distant:
            take(self._places(utterance))
        take(before)
        take(after)
        lines = [self.lines[place] for place in sorted(chosen)]
        return Focused(lines, self._cues(lines, self.lines[first], self.lines[last], is_action))

    def spread(self, words: Iterable[int], at: int) -> Floats:
        """`Reading.spread` of these words, around the word `at`."""

        def row(spoken: list[int]) -> tuple[int, int, int]:
            low, next_one, high = (bisect_left(spoken, at + n) for n in (-_NEARBY[0], 0, _NEARBY[1]))
            return (
                len(spoken),
                high - low,
                min(abs(n - at) for n in spoken[max(next_one - 1, 0) : next_one + 1]),
            )

        return np.array([row(self._spoken[self._stems[word]]) for word in words], np.float32)

    def _places(self, utterance: int) -> range:
        return range(
            *(bisect_left(self.lines, utterance + n, key=lambda line: line.utterance) for n in (0, 1))
        )

    def _cues(self, lines: Sequence[Line], first: Line, last: Line, is_action: bool) -> Floats:
        """A token's distance from the focus, and how much its word is the topic of the talk there."""
        start, stop = first.first, last.first + len(last.words)
        near = Counter(self._stems[max(start - _TOPIC_WORDS, 0) : stop + _TOPIC_WORDS // 2])
        own, speaker = set(self._stems[start:stop]), self.speakers[first.utterance]
        rows, follows = [[0.0] * _CUES], lines[0].first
        for line in lines:
            is_focus = start <= line.first < stop
            of_line = [
                is_focus and is_action,
                is_focus and not is_action,
                speaker is not None and self.speakers[line.utterance] == speaker,
            ]
            for number, tokens in enumerate([(line.mark,), *line.words]):
                word = line.first + max(number - 1, 0)
                band = bisect_left(_DISTANCES, min(word - start, 0) + max(word + 1 - stop, 0))
                stem = self._stems[word] if number else ""
                topic = (
                    np.log1p(near[stem]) / 2,
                    near[stem] / (len(self._spoken.get(stem, ())) + 2),
                    stem in own,
                )
                row: list[float] = [*(n == band for n in range(len(_DISTANCES) + 1)), *of_line]
                row += [not number and line.first != follows, *(topic if stem else (0, 0, 0))]
                rows += [row] * len(tokens)
            follows = line.first + len(line.words)
        return np.array(rows, np.float32)


class FocusedTagger(Tagger):
    """A `Tagger` whose tokens carry cues, both into the encoder and past it."""

    KIND = "focused-tagger"

    def __init__(self, **settings: float | str) -> None:
        super().__init__(**settings)
        self.cue_weights = nn.Parameter(torch.zeros(_CUES, DIMENSIONS + WIDE))

    def reader(self, meeting: Meeting, tags: Tags) -> Reader:
        return partial(self._reading, Talk(tags.words, [u.speaker for u in meeting.utterances]), tags)

    def _reading(
        self, talk: Talk, tags: Tags, evidence: Sequence[int], focus: int, is_action: bool
    ) -> Reading:
        passage = talk.around(focus, is_action, _distant(tags, evidence, focus))
        lines = passage.lines
        utterances = sorted({line.utterance for line in lines})
        general, starts = tags.of(utterances), [tags.offsets[index] for index in utterances]
        places = [utterances.index(line.utterance) for line in lines]
        grouped = [index in evidence for index in utterances]
        between = np.stack([_between(tags, evidence, index, focus) for index in utterances])
        is_beyond = (between[:, Tag.STATES_DECISION] > 0.5) & ~np.array(grouped)
        of_lines, of_words = self._read_item(passage, focus, is_action, is_beyond[places])
        renumbered = [
            line._replace(utterance=n, first=line.first - starts[n] + general.offsets[n])
            for line, n in zip(lines, places, strict=True)
        ]
        average = Average(len(utterances), general.offsets[-1])
        average.add([renumbered], of_lines, of_words)
        own, speakers = Tags(general.words, *average.logits()), [talk.speakers[u] for u in utterances]
        words = (word for u in utterances for word in range(tags.offsets[u], tags.offsets[u + 1]))
        spread = talk.spread(words, tags.offsets[focus])
        return Reading(
            own, general, utterances, starts, speakers, utterances.index(focus), spread, grouped, between
        )

    @torch.inference_mode()
    def _read_item(
        self, passage: Focused, focus: int, is_action: bool, is_beyond: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """`is_beyond` [line] says that another decision is stated between the line and the focus."""
        of_lines, of_words = self([passage.lines], [passage.cues])
        logits = of_lines.numpy()
        votes = logits[:, Tag.SETTLES]
        if votes[~is_beyond].max() > max(votes.max() - _RIVAL, _WORTH_CHECKING):
            # The item has a vote of its own, so one beyond another motion is that motion's.
            others = np.ix_(is_beyond, np.array([Tag.EVIDENCE, Tag.SETTLES]))
            logits[others] = logits[others].clip(max=_OWN - 1)
        is_own = np.array([line.utterance == focus for line in passage.lines])
        is_own |= logits[:, Tag.EVIDENCE] > _OWN
        if not is_action and not is_own.all() and of_lines[is_own][:, _AGAINST].max() > _WORTH_CHECKING:
            # A neighbour's lost vote colours the whole passage, so the item's own lines are read alone.
            alone = passage.only(is_own)
            rows = torch.from_numpy(np.flatnonzero(is_own))[:, None]
            of_lines[rows, _AGAINST] = self([alone.lines], [alone.cues])[0][:, _AGAINST]
        return of_lines, of_words

    def _states(self, ids: Tensor, cues: Sequence[Floats]) -> Tensor:
        added = pad_sequence(list(map(torch.from_numpy, cues)), batch_first=True) @ self.cue_weights
        # The encoder's states are about ten times the size of its embeddings.
        embedded = self.encoder.embeddings.word_embeddings(ids) + 0.3 * added[..., :DIMENSIONS]
        return self._encoded(embedded, ids != 0) + 3 * added[..., DIMENSIONS:]


def _between(tags: Tags, evidence: Sequence[int], *ends: int) -> Floats:
    others = np.setdiff1d(np.arange(min(ends) + 1, max(ends)), evidence)
    return np.asarray(tags.probabilities[others].max(axis=0, initial=0))


def _distant(tags: Tags, evidence: Sequence[int], focus: int) -> list[int]:
    """What else the item may need, the likeliest first: its evidence, announcements, and the next vote."""
    p, at = tags.probabilities, tags.offsets[focus]
    telling = [Tag.STATES, Tag.SETTLES, Tag.NAMES_SUBJECT, Tag.CHANGES, Tag.SUPERSEDED]
    worth = {index: float(p[index, telling].max()) for index in evidence}
    worth = {index: value for index, value in worth.items() if value > _LEAST_TELLING}
    naming = {
        index: float(p[index, Tag.NAMES_SUBJECT]) * 200 / (200 + at - tags.offsets[index])
        for index in range(bisect_left(tags.offsets, at - LEAD_UP_WORDS), focus)
    }
    for index in sorted(naming, key=naming.__getitem__)[-3:]:
        worth.setdefault(index, naming[index] ** 0.5)
    # Other items show where the talk about this one begins, and one of them may be its recap.
    for index in range(*(bisect_left(tags.offsets, at + n * _OTHERS_WORDS, hi=len(p)) for n in (-1, 1))):
        if p[index, Tag.STATES] > 0.5:
            worth.setdefault(index, 0.3 * 0.5 ** (abs(tags.offsets[index] - at) / _OTHERS_WORDS))
    if p[list(evidence), Tag.SETTLES].max() < 0.5:
        later = range(focus + 1, min(bisect_left(tags.offsets, at + DEBATE_WORDS), len(p)))
        worth |= dict.fromkeys([index for index in later if p[index, Tag.SETTLES] > 0.7][:1], 0.5)
    # The rest of the evidence may hold an owner or a deadline.
    worth = {index: 0.1 * float(p[index, Tag.EVIDENCE]) for index in evidence} | worth
    return sorted(worth, key=lambda index: -worth[index])
