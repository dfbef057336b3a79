"""The act encoder, which reads one utterance at a time for what it does."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from relextract.detection.acts import Act
from relextract.detection.v1.minilm import AdaptedMiniLM

MAX_TOKENS = 64
BATCH_TOKENS = 1024
CODE_SIZE = 32

ACT = slice(0, len(Act))
"""Columns of a reading: the logits of the acts."""
CONTENT = len(Act)
"""The logit that the minutes of a real meeting would link the utterance to a decision."""
REVISION = CONTENT + 1
"""The logit of going back on something that was settled."""
CODE = slice(REVISION + 1, REVISION + 1 + CODE_SIZE)
"""The narrow layer from which those logits are computed."""
READING_SIZE = CODE.stop


class ActEncoder(AdaptedMiniLM):
    """Turns utterances into readings [utterances, READING_SIZE]."""

    def __init__(self) -> None:
        super().__init__(MAX_TOKENS)
        self.code = nn.Linear(self.width, CODE_SIZE)
        self.logits = nn.Linear(CODE_SIZE, CODE.start)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.tokenizer.encode(text).ids for text in texts]

    def pool(self, tokens: Sequence[list[int]]) -> Tensor:
        """The mean of each utterance's last states, [utterances, width]."""
        states = self.last_states([self.words[ids] for ids in tokens])
        return torch.stack([utterance.mean(0) for utterance in states])

    def forward(self, tokens: Sequence[list[int]]) -> Tensor:
        code = torch.tanh(self.code(self.pool(tokens)))
        # The factor lets a bounded code reach confident logits within a short training run.
        return torch.cat([3 * self.logits(code), code], dim=1)

    @torch.no_grad()
    def read(self, texts: Sequence[str]) -> Tensor:
        """The readings of any number of texts. A repeated text is encoded once."""
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        batches: list[list[list[int]]] = []
        room = 0
        for tokens in self.tokenize(distinct):
            if len(tokens) > room:
                batches.append([])
                room = BATCH_TOKENS
            batches[-1].append(tokens)
            room -= len(tokens)
        readings = torch.cat([torch.zeros(0, READING_SIZE), *(self(batch) for batch in batches)])
        rows = {text: row for row, text in enumerate(distinct)}
        return readings[[rows[text] for text in texts]]
