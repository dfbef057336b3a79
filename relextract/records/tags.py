"""What the tagger says of a meeting's utterances and words."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Tag(IntEnum):
    """What an utterance does. The last three are given that it is evidence of some item."""

    EVIDENCE = 0
    """Is evidence of any item, minor ones included."""
    OF_DECISION = 1
    """Is evidence of a main decision."""
    OF_ACTION = 2
    STATES = 3
    """States any item."""
    STATES_DECISION = 4
    """States a main decision."""
    STATES_ACTION = 5
    NAMES_SUBJECT = 6
    SETTLES = 7
    """Gives the outcome: adopts, rejects or defers."""
    CHANGES = 8
    """Changes what was proposed or settled before."""
    SUPERSEDED = 9
    REJECTED = 10
    DEFERRED = 11
    PROCEDURE = 12


class WordTag(IntEnum):
    """What a word of evidence is. The first three are given that its utterance holds a span."""

    IN_SPAN = 0
    FIRST = 1
    LAST = 2
    FACT = 3
    """Tells which matter this is."""
    DUE = 4
    OWNER = 5
    OWN_TASK = 6
    """Is spoken by the owner of the action."""


@dataclass(frozen=True)
class Tags:
    """Cleaned `words` by utterance, and logits: `utterances` [utterance, Tag], `of_words` [word, WordTag]."""

    words: Sequence[Sequence[str]]
    utterances: Floats
    of_words: Floats

    @cached_property
    def offsets(self) -> list[int]:
        """[utterance + 1]: the row of `of_words` at which each utterance starts."""
        return [0, *np.cumsum([len(words) for words in self.words]).tolist()]

    @cached_property
    def spoken(self) -> list[str]:
        """All the words, end to end."""
        return [word for words in self.words for word in words]

    def utterance_of(self, word: int) -> int:
        return bisect_right(self.offsets, word) - 1

    @cached_property
    def probabilities(self) -> Floats:
        """[utterance, Tag]."""
        return sigmoid(self.utterances)

    def of(self, utterances: Sequence[int]) -> "Tags":
        """These utterances alone."""
        of_words = np.concatenate([self.word_logits(index) for index in utterances])
        return Tags([self.words[index] for index in utterances], self.utterances[list(utterances)], of_words)

    def word_logits(self, utterance: int) -> Floats:
        """[word, WordTag]."""
        return self.of_words[self.offsets[utterance] : self.offsets[utterance + 1]]


@dataclass(frozen=True)
class Reading:
    """The talk about one item, tagged for that item alone. Its lines are some of the meeting's utterances."""

    tags: Tags
    general: Tags
    """The same lines, as tagged for any item."""
    utterances: Sequence[int]
    """[line]: its index in the meeting."""
    starts: Sequence[int]
    """[line]: the number of its first word in the meeting."""
    speakers: Sequence[str | None]
    focus: int
    """The line that the tagger was shown as the item's statement."""
    spread: Floats
    """[word, 3]: how often the meeting has its stem, how often near the focus, and how many words from it."""
    grouped: Sequence[bool]
    """[line]: whether the grouping put it with the focus."""
    between: Floats
    """[line, Tag]: the highest probability among the other groups' talk between it and the focus."""

    @cached_property
    def foreign(self) -> Floats:
        """[line]: the probability that it states or settles another group's item."""
        telling = self.general.probabilities[:, [Tag.STATES, Tag.SETTLES]].max(axis=1)
        return np.where(self.grouped, np.float32(0), telling)

    def evidence(self, utterance: int) -> float:
        """The probability that this utterance of the meeting is evidence of the item."""
        if utterance not in self.utterances:
            return 0.0
        return float(self.tags.probabilities[self.utterances.index(utterance), Tag.EVIDENCE])


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)
