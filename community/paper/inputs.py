"""A meeting as the encoders read it: tokens with discourse features, and each target's context."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from relextract.community.paper.recurrent import Packing, pack
from relextract.community.paper.words import WORD_DIMENSIONS, Vectors, WordVectors, tokenize
from relextract.corpora.meeting import Meeting

ROLES, DIALOGUE_ACTS = 4, 16
TOKEN_DIMENSIONS = WORD_DIMENSIONS + ROLES + DIALOGUE_ACTS + 1


@dataclass(frozen=True)
class Featurizer:
    """Word vectors, and the roles and dialogue acts that have a one-hot slot. Any other is all zeros."""

    words: WordVectors
    roles: tuple[str, ...]
    dialogue_acts: tuple[str, ...]

    @classmethod
    def build(cls, training: Sequence[Meeting], words: WordVectors) -> "Featurizer":
        """Give the slots to the training meetings' most frequent roles and acts."""
        utterances = [u for meeting in training for u in meeting.utterances]
        roles = _most_frequent((u.role for u in utterances), ROLES)
        return cls(words, roles, _most_frequent((u.dialogue_act for u in utterances), DIALOGUE_ACTS))

    def discourse(self, meeting: Meeting) -> Vectors:
        """[utterance, 21]: role, dialogue act, and position from 0 to 1."""
        features = np.zeros((len(meeting.utterances), ROLES + DIALOGUE_ACTS + 1), dtype=np.float32)
        for row, utterance in zip(features, meeting.utterances, strict=True):
            if utterance.role in self.roles:
                row[self.roles.index(utterance.role)] = 1
            if utterance.dialogue_act in self.dialogue_acts:
                row[ROLES + self.dialogue_acts.index(utterance.dialogue_act)] = 1
        features[:, -1] = np.linspace(0, 1, len(features))
        return features


class ContextTokens(NamedTuple):
    """Every token of every target's context, once for each target that sees it.

    A neighbour is one context utterance of one target. `token`, `target` and `neighbour` are
    [context token]. `offset` (negative before the target) and `side` (twice the target's index, plus
    one after it) are [neighbour]. `side_starts` [2 * target] is where each side's tokens begin.
    """

    token: Tensor
    target: Tensor
    neighbour: Tensor
    offset: Tensor
    side: Tensor
    side_starts: Tensor


class MeetingBatch:
    """The target utterances of one meeting, and only those other utterances that are in their contexts.

    `features` [token, 42] holds the kept utterances end to end. `windows` [target, pre + 1 + post]
    indexes the kept utterances, with -1 beyond the meeting's ends.
    """

    def __init__(
        self,
        meeting: Meeting,
        positions: NDArray[np.int64],
        featurizer: Featurizer,
        context: tuple[int, int],
        device: str = "cpu",
    ) -> None:
        self.pre, self.device = context[0], device
        around = positions[:, None] + np.arange(-context[0], context[1] + 1)
        inside = (around >= 0) & (around < len(meeting.utterances))
        kept = np.unique(around[inside])
        self.windows = np.where(inside, np.searchsorted(kept, around), -1)
        tokens = [tokenize(meeting.utterances[position].text) for position in kept]
        self.lengths = np.array([len(words) for words in tokens], dtype=np.int64)
        vectors = featurizer.words.lookup([word for words in tokens for word in words])
        discourse = featurizer.discourse(meeting)[kept].repeat(self.lengths, axis=0)
        self.features = torch.as_tensor(np.hstack([vectors, discourse]), device=device)

    def with_dropout(self, rng: np.random.Generator) -> Tensor:
        """`features` with dropout of 0.5 on the word vectors."""
        keep = rng.integers(2, size=(len(self.features), WORD_DIMENSIONS), dtype=bool)
        features = self.features.clone()
        features[:, :WORD_DIMENSIONS] *= torch.as_tensor(keep * np.float32(2), device=self.device)
        return features

    def token_rows(self, utterances: NDArray[np.int64]) -> NDArray[np.int64]:
        """The rows of `features` that hold these kept utterances, end to end."""
        lengths = self.lengths[utterances]
        shift = np.cumsum(self.lengths)[utterances] - np.cumsum(lengths)
        return np.arange(lengths.sum()) + shift.repeat(lengths)

    @cached_property
    def target_tokens(self) -> tuple[Tensor, Tensor]:
        """The targets' token rows end to end, and where each target begins among them."""
        targets = self.windows[:, self.pre]
        starts = np.cumsum(self.lengths[targets]) - self.lengths[targets]
        return self._tensor(self.token_rows(targets)), self._tensor(starts)

    @cached_property
    def context_tokens(self) -> ContextTokens:
        """What the context attention reads."""
        is_context = self.windows >= 0
        is_context[:, self.pre] = False
        target, column = np.nonzero(is_context)
        utterances, side = self.windows[is_context], 2 * target + (column > self.pre)
        neighbour = np.arange(len(utterances)).repeat(self.lengths[utterances])
        starts = np.searchsorted(side[neighbour], np.arange(2 * len(self.windows)))
        arrays = self.token_rows(utterances), target[neighbour], neighbour, column - self.pre, side, starts
        return ContextTokens(*map(self._tensor, arrays))

    @cached_property
    def framed_targets(self) -> Packing:
        """Each target's tokens, between its context vectors on the sides that have a context.

        Rows index the tokens followed by the [2 * target] context vectors.
        """
        sequences = []
        for target, utterance in enumerate(self.windows[:, self.pre]):
            first, vector = int(self.lengths[:utterance].sum()), len(self.features) + 2 * target
            before = [vector] if self.pre else []
            after = [vector + 1] if self.windows.shape[1] > self.pre + 1 else []
            sequences.append([*before, *range(first, first + self.lengths[utterance]), *after])
        return pack(np.concatenate(sequences), np.array([len(rows) for rows in sequences]), self.device)

    @cached_property
    def utterances(self) -> Packing:
        """Every kept utterance as a sequence of tokens."""
        return pack(np.arange(len(self.features)), self.lengths, self.device)

    @cached_property
    def documents(self) -> Packing:
        """Every target's window as a sequence of kept utterances."""
        inside = self.windows >= 0
        return pack(self.windows[inside], inside.sum(axis=1), self.device)

    def _tensor(self, indices: NDArray[np.int64]) -> Tensor:
        return torch.as_tensor(indices, device=self.device)


def _most_frequent(labels: Iterable[str | None], count: int) -> tuple[str, ...]:
    return tuple(sorted(label for label, _ in Counter(filter(None, labels)).most_common(count)))
