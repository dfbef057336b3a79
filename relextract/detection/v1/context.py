"""Reads each utterance's act in the light of the talk around it: was the proposal taken up or not?"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from relextract.detection.acts import Act, Role
from relextract.detection.v1.cues import CUES
from relextract.detection.v1.encoder import ACT, CODE, CODE_SIZE, READING_SIZE

_ALWAYS_READ_WORDS = 4
_LEAST_BUDGET_WORDS = 2500
_BUDGET_SHARE = 0.3
_HIDDEN = 48

CUE_COLUMNS = slice(READING_SIZE, READING_SIZE + len(CUES))
WAS_READ = CUE_COLUMNS.stop
"""Columns of a description: an utterance's reading, its cues, whether it was read, and its length."""
_SPEAKER_FEATURES = 3


def worth_reading(texts: Sequence[str], cues: Tensor) -> list[int]:
    """The utterances on which to spend the encoder: all of a short meeting, the likeliest of a long one.

    Replies are read along with what they reply to, and very short utterances cost almost nothing.
    """
    content, act = cues.sigmoid().T[:2]
    own = content + 0.25 * act
    before = functional.pad(own, (2, 0))
    interest = own + 0.25 * torch.maximum(before[:-2], before[1:-1])
    lengths = [len(text.split()) for text in texts]
    budget = max(_LEAST_BUDGET_WORDS, _BUDGET_SHARE * sum(lengths))
    chosen = []
    for index in interest.argsort(descending=True, stable=True).tolist():
        if lengths[index] <= _ALWAYS_READ_WORDS:
            chosen.append(index)
        elif budget > 0:
            chosen.append(index)
            budget -= lengths[index]
    return sorted(chosen)


def describe(texts: Sequence[str], cues: Tensor, read: Sequence[int], readings: Tensor) -> Tensor:
    """One row for each text. `readings` are those of the texts with the indices `read`."""
    rows = torch.zeros(len(texts), WAS_READ + 2)
    rows[list(read), :READING_SIZE] = readings
    rows[list(read), WAS_READ] = 1
    rows[:, CUE_COLUMNS] = cues
    rows[:, -1] = torch.tensor([math.log1p(len(text.split())) for text in texts])
    return rows


def turn_taking(speakers: Sequence[str | None]) -> Tensor:
    """[utterances, 3]: a new speaker, the same speaker, and the speaker before last again."""
    rows = []
    last = before_last = None
    for speaker in speakers:
        known = speaker is not None and last is not None
        rows.append([known and speaker != last, known and speaker == last, known and speaker == before_last])
        if speaker != last:
            last, before_last = speaker, last
    return torch.tensor(rows, dtype=torch.float32).view(-1, _SPEAKER_FEATURES)


class ContextModel(nn.Module):
    """A bidirectional GRU over descriptions of utterances. It sees no words, and so no topic."""

    def __init__(self) -> None:
        super().__init__()
        self.acts = nn.Linear(len(Act) + WAS_READ + 2 - CODE_SIZE + _SPEAKER_FEATURES, _HIDDEN)
        self.code = nn.Linear(CODE_SIZE, _HIDDEN, bias=False)
        self.sequence = nn.GRU(_HIDDEN, _HIDDEN, batch_first=True, bidirectional=True)
        self.output = nn.Sequential(
            nn.Linear(3 * _HIDDEN, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, len(Role) + 1)
        )

    def forward(self, descriptions: Tensor, turns: Tensor) -> tuple[Tensor, Tensor]:
        """From [batch, utterances, ...] to logits of roles [batch, utterances, roles] and of content."""
        acts = descriptions[..., ACT].softmax(-1) * descriptions[..., WAS_READ, None]
        logits = [descriptions[..., : CODE.start] / 3, descriptions[..., CUE_COLUMNS] / 2 + 1]
        plain = torch.cat([2 * acts, *logits, descriptions[..., WAS_READ:], turns], dim=-1)
        code = functional.dropout(descriptions[..., CODE], 0.5, self.training)
        own = functional.gelu(self.acts(plain) + self.code(code))
        output = self.output(torch.cat([own, self.sequence(own)[0]], dim=-1))
        return output[..., :-1], output[..., -1]
