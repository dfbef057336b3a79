"""The judge, which reads a candidate word by word with the talk around it: is it worth minuting?"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor, nn

from relextract.detection.acts import Role
from relextract.detection.v1.minilm import AdaptedMiniLM

_TOKENS_BEFORE, _OWN_TOKENS, _TOKENS_AFTER = 20, 40, 36
_BATCH = 12

WORTH = 0
"""Columns of a verdict: the logit of saying a decision that is worth minuting."""
ROLES = slice(1, 1 + len(Role))
"""The logits of the roles, which only serve as a richer target in training."""


class Part(IntEnum):
    """What a token of a passage belongs to."""

    SAME_SPEAKER = 0
    OTHER_SPEAKER = 1
    CANDIDATE = 2


class Passage(NamedTuple):
    tokens: list[int]
    parts: list[Part]


class Judge(AdaptedMiniLM):
    """Turns passages into verdicts [passages, 1 + roles]."""

    def __init__(self) -> None:
        super().__init__(_OWN_TOKENS + 2)
        self.parts = nn.Parameter(0.01 * torch.randn(len(Part), self.width))
        self.logits = nn.Linear(self.width, ROLES.stop)

    def passage(self, texts: Sequence[str], speakers: Sequence[str | None], index: int) -> Passage:
        """The utterance at `index` between the words spoken just before and just after it."""

        def outwards(indices: Iterable[int], step: int, count: int) -> list[tuple[int, Part]]:
            tokens = (
                (token, Part.SAME_SPEAKER if speakers[i] == speakers[index] else Part.OTHER_SPEAKER)
                for i in indices
                for token in self._nearest_tokens(texts[i], step, count)
            )
            return list(islice(tokens, count))[::step]

        first, *own, separator = ((t, Part.CANDIDATE) for t in self.tokenizer.encode(texts[index]).ids)
        before = outwards(range(index - 1, -1, -1), -1, _TOKENS_BEFORE)
        after = outwards(range(index + 1, len(texts)), 1, _TOKENS_AFTER)
        marked = [first, *before, separator, *own, separator, *after, separator]
        return Passage([token for token, _ in marked], [part for _, part in marked])

    def _nearest_tokens(self, text: str, step: int, count: int) -> list[int]:
        # Cutting by words first keeps the tokenizer's own limit from taking the wrong end.
        words = text.split()[::step][:count][::step]
        return self.tokenizer.encode(" ".join(words), add_special_tokens=False).ids[::step]

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        parts = [torch.tensor(passage.parts) for passage in passages]
        embedded = [self.words[p.tokens] + self.parts[own] for p, own in zip(passages, parts, strict=True)]
        states = zip(self.last_states(embedded), parts, strict=True)
        verdicts: Tensor = self.logits(torch.stack([s[own == Part.CANDIDATE].mean(0) for s, own in states]))
        return verdicts

    @torch.no_grad()
    def worth(self, texts: Sequence[str], speakers: Sequence[str | None], indices: Sequence[int]) -> Tensor:
        """The logits [indices] of those utterances of a meeting being worth minuting."""
        passages = [self.passage(texts, speakers, index) for index in indices]
        batches = (passages[start : start + _BATCH] for start in range(0, len(passages), _BATCH))
        return torch.cat([torch.zeros(0), *(self(batch)[:, WORTH] for batch in batches)])
