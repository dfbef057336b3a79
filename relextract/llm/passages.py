"""Chooses what the model reads, and cuts it into numbered passages that fit its context."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from relextract.llm.tokens import most_tokens
from relextract.records.tags import Tag, Tags

TOKENS = 2150
_OVERLAP_TOKENS = 350
_LINE_CHARACTERS, _SPEAKER_CHARACTERS = 400, 40
_NUMBERING_TOKENS = 4
_LEAST_WORTH = 0.1
_WORDS_BEFORE, _WORDS_AFTER = 80, 50
_GAP = "[...]"
_PLAIN = str.maketrans("<>[]", "‹›()")
"""Spoken words must not pass for our marks, or for a chat template's, such as <|im_start|> and [INST]."""


class Line(NamedTuple):
    """An utterance, by its index, or a part of a long one. `after_gap` if talk before it is left out."""

    utterance: int
    speaker: str
    text: str
    after_gap: bool


@dataclass(frozen=True)
class Passage:
    """Its lines are numbered from 1. The first `known` of them also ended the passage before."""

    lines: Sequence[Line]
    known: int = 0

    def __str__(self) -> str:
        rows = []
        for number, line in enumerate(self.lines, 1):
            if self.known and number == self.known + 1:
                rows.append("[NEW]")
            rows += [_GAP] * line.after_gap
            rows.append(f"{number} {_shown(line, self.lines[number - 2] if number > 1 else None)}")
        return "\n".join(["<transcript>", *rows, "</transcript>"])

    def halves(self) -> list["Passage"]:
        """None if there is only one new line."""
        middle = (self.known + len(self.lines)) // 2
        if middle == self.known:
            return []
        room = sum(_sizes(self.lines)) // 8
        starts = [_overlap_start(self.lines, cut, room) for cut in (self.known, middle)]
        return [
            Passage(self.lines[starts[0] : middle], self.known - starts[0]),
            Passage(self.lines[starts[1] :], middle - starts[1]),
        ]


def likely_utterances(tags: Tags) -> list[int]:
    """Those that may belong to an item, or else the likeliest one, with the talk around them."""
    worth = tags.probabilities[:, [Tag.STATES, Tag.SETTLES, Tag.NAMES_SUBJECT]].max(axis=1)
    offsets, chosen = np.array(tags.offsets), np.zeros(len(worth), bool)
    for index in np.flatnonzero(worth >= min(_LEAST_WORTH, worth.max(initial=0))):
        first = np.searchsorted(offsets, offsets[index] - _WORDS_BEFORE, "right") - 1
        chosen[max(first, 0) : np.searchsorted(offsets, offsets[index + 1] + _WORDS_AFTER)] = True
    return [int(index) for index in np.flatnonzero(chosen)]


def to_passages(texts: Sequence[str], speakers: Sequence[str | None], chosen: Iterable[int]) -> list[Passage]:
    """The `chosen` utterances, in passages that each repeat the end of the one before."""
    lines, previous = [], -1
    for index in chosen:
        speaker = _plain(speakers[index] or "")[:_SPEAKER_CHARACTERS]
        text = _plain(texts[index])
        # Another script takes up to four tokens a character.
        width = _LINE_CHARACTERS if most_tokens(text) < _LINE_CHARACTERS or text.isascii() else 80
        for part in textwrap.wrap(text, width, break_on_hyphens=False):
            lines.append(Line(index, speaker, part, index > previous + 1))
            previous = index
        previous += index == previous + 1
    sizes, passages, new = _sizes(lines), [], 0
    while new < len(lines):
        start, stop = _overlap_start(lines, new, _OVERLAP_TOKENS), new + 1
        used = most_tokens(lines[start].speaker) + sum(sizes[start:stop])
        while stop < len(lines) and (used := used + sizes[stop]) <= TOKENS:
            stop += 1
        passages.append(Passage(lines[start:stop], new - start))
        new = stop
    return passages


def _plain(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).translate(_PLAIN).split())


def _shown(line: Line, before: Line | None) -> str:
    is_new = before is None or line.after_gap or line.speaker != before.speaker
    return f"{line.speaker}: {line.text}" if is_new and line.speaker else line.text


def _sizes(lines: Sequence[Line]) -> list[int]:
    return [
        _NUMBERING_TOKENS + most_tokens(_shown(line, before)) + line.after_gap * most_tokens(_GAP)
        for line, before in zip(lines, [None, *lines], strict=False)
    ]


def _overlap_start(lines: Sequence[Line], cut: int, room: int) -> int:
    for size in reversed(_sizes(lines[max(cut - room // _NUMBERING_TOKENS, 0) : cut])):
        if (room := room - size) < 0:
            break
        cut -= 1
    return cut
