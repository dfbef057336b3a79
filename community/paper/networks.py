"""The utterance encoders: each maps a meeting's token features to [target, 32] embeddings."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag
from torch.nn.utils.rnn import PackedSequence

from relextract.community.paper.attention import (
    ContentAwareAttention,
    SelfAttention,
    TimeDecay,
    normalise_groups,
    softmax_groups,
    sum_groups,
)
from relextract.community.paper.inputs import TOKEN_DIMENSIONS, MeetingBatch
from relextract.community.paper.recurrent import BidirectionalGRU, Packing

EMBEDDING_DIMENSIONS = 32
_D = TOKEN_DIMENSIONS


class Encoding(NamedTuple):
    """Embeddings [target, 32] with alpha [context token], beta [neighbour] and gamma [packed row]."""

    embeddings: Tensor
    alpha: Tensor
    beta: Tensor
    gamma: Tensor


class AttentiveGRU(nn.Module):
    """A bidirectional GRU whose annotations are pooled by self-attention (eqs. 9 and 10)."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.gru = BidirectionalGRU(inputs, _D)
        self.attention = SelfAttention(2 * _D)

    def forward(self, table: Tensor, packing: Packing) -> tuple[Tensor, Tensor]:
        """The pooled vectors [sequence, 84] of sequences of `table`'s rows, and the weights [packed row]."""
        annotations = self.gru(table.index_select(0, packing.source), packing)
        weights = softmax_groups(self.attention(annotations), packing.sequence, packing.count)
        return sum_groups(annotations, weights, packing.sequence, packing.count), weights


class ContextualEncoder(nn.Module):
    """The paper's figure 4. CA-S turns off `time_aware`; S-S turns off `content_aware` too."""

    def __init__(self, *, content_aware: bool = True, time_aware: bool = True) -> None:
        super().__init__()
        self.time_aware = time_aware
        self.word = nn.Linear(_D, _D)
        self.content = ContentAwareAttention(_D) if content_aware else SelfAttention(_D)
        self.sides = nn.ModuleList(TimeDecay() if time_aware else SelfAttention(_D) for _ in range(2))
        self.utterance = AttentiveGRU(_D)
        self.output = nn.Linear(2 * _D, EMBEDDING_DIMENSIONS)

    def forward(self, features: Tensor, batch: MeetingBatch) -> Tensor:
        return self.encode(features, batch).embeddings

    def encode(self, features: Tensor, batch: MeetingBatch) -> Encoding:
        """The embeddings, with the attention that produced them."""
        tokens = self.word(features)
        alpha = beta = tokens.new_zeros(0)
        if batch.windows.shape[1] > 1:
            context = batch.context_tokens
            alpha = self._alpha(tokens, batch)
            beta = self._beta(tokens, alpha, batch)
            # Both levels are weighted sums, so one sum over tokens gives each context vector.
            weights = alpha * beta.index_select(0, context.neighbour)
            vectors = embedding_bag(
                context.token, tokens, context.side_starts, mode="sum", per_sample_weights=weights
            )
            tokens = torch.cat([tokens, vectors])
        pooled, gamma = self.utterance(tokens, batch.framed_targets)
        return Encoding(self.output(pooled), alpha, beta, gamma)

    def _alpha(self, tokens: Tensor, batch: MeetingBatch) -> Tensor:
        context = batch.context_tokens
        if isinstance(self.content, ContentAwareAttention):
            rows, starts = batch.target_tokens
            sums = embedding_bag(rows, tokens, starts, mode="sum")
            scores = self.content.given_targets(tokens, sums, context.token, context.target)
        else:
            scores = self.content(tokens).index_select(0, context.token)
        return softmax_groups(scores, context.neighbour, len(context.offset))

    def _beta(self, tokens: Tensor, alpha: Tensor, batch: MeetingBatch) -> Tensor:
        context, sides = batch.context_tokens, 2 * len(batch.windows)
        if self.time_aware:
            inputs = context.offset.abs().to(tokens.dtype)
        else:
            neighbours = torch.arange(len(context.offset), device=tokens.device)
            starts = torch.searchsorted(context.neighbour, neighbours)
            inputs = embedding_bag(context.token, tokens, starts, mode="sum", per_sample_weights=alpha)
        before, after = (side(inputs) for side in self.sides)
        normalise = normalise_groups if self.time_aware else softmax_groups
        return normalise(torch.where(context.offset < 0, before, after), context.side, sides)


class LDEncoder(nn.Module):
    """Lee and Dernoncourt (2016): a max-pooled LSTM, then two dense layers (d1 = `history`, d2 = 0)."""

    def __init__(self, history: int) -> None:
        super().__init__()
        self.word = nn.Linear(_D, _D)
        self.lstm = nn.LSTM(_D, _D)
        self.first = nn.Linear((history + 1) * _D, _D)
        self.second = nn.Linear(_D, EMBEDDING_DIMENSIONS)

    def forward(self, features: Tensor, batch: MeetingBatch) -> Tensor:
        packing = batch.utterances
        tokens = self.word(features.index_select(0, packing.source))
        states = self.lstm(PackedSequence(tokens, torch.tensor(packing.step_sizes)))[0].data
        # The extra last row stays zero, and is what -1 in `windows` selects.
        pooled = states.new_zeros(packing.count + 1, _D).scatter_reduce(
            0, packing.sequence[:, None].expand_as(states), states, "amax", include_self=False
        )
        windows = pooled[torch.as_tensor(batch.windows, device=features.device)]
        embeddings: Tensor = self.second(torch.tanh(self.first(windows.flatten(1))))
        return embeddings


class HANEncoder(nn.Module):
    """Yang et al. (2016): attentive GRUs over each utterance's tokens, then over the target's window."""

    def __init__(self) -> None:
        super().__init__()
        self.word = nn.Linear(_D, _D)
        self.sentence = AttentiveGRU(_D)
        self.document = AttentiveGRU(2 * _D)
        self.output = nn.Linear(2 * _D, EMBEDDING_DIMENSIONS)

    def forward(self, features: Tensor, batch: MeetingBatch) -> Tensor:
        sentences, _ = self.sentence(self.word(features), batch.utterances)
        embeddings: Tensor = self.output(self.document(sentences, batch.documents)[0])
        return embeddings
