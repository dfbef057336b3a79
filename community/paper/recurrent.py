"""A bidirectional GRU over sequences of any lengths, without padding.

On a CPU, `nn.GRU` spends most of its time recording a dozen small operations for each token
position and direction. Here both directions advance together, and the gradient is written out so
that all but three operations a position are done for every token at once.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn


@dataclass(frozen=True)
class Packing:
    """Sequences laid out position by position, longest first, as in PyTorch's packed sequences.

    For each packed row: `source` is its row in the table that the sequences were drawn from,
    `sequence` the sequence it belongs to, and `mirror` the packed row as far from the other end.
    `previous` gives the row one position earlier, for the rows after the first position.
    """

    source: Tensor
    sequence: Tensor
    mirror: Tensor
    previous: Tensor
    step_sizes: list[int]

    @property
    def count(self) -> int:
        """The number of sequences."""
        return self.step_sizes[0]


def pack(rows: NDArray[np.int64], lengths: NDArray[np.int64], device: str) -> Packing:
    """Pack sequences given end to end as `rows` of some table. Every length is at least one."""
    sequence = np.repeat(np.arange(len(lengths)), lengths)
    start = (np.cumsum(lengths) - lengths)[sequence]
    position = np.arange(len(rows)) - start
    order = np.lexsort((sequence, -lengths[sequence], position))
    packed_row = np.argsort(order)
    mirror = packed_row[(start + lengths[sequence] - 1 - position)[order]]
    previous = packed_row[order[len(lengths) :] - 1]
    indices = {"source": rows[order], "sequence": sequence[order], "mirror": mirror, "previous": previous}
    tensors = {name: torch.as_tensor(array, device=device) for name, array in indices.items()}
    return Packing(**tensors, step_sizes=np.bincount(position).tolist())


class BidirectionalGRU(nn.Module):
    """The equations and initial weights of `nn.GRU`. Weights are [direction, gate, input, hidden]."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()

        def uniform(rows: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(2, 3, rows, hidden).uniform_(-(hidden**-0.5), hidden**-0.5))

        self.input_weight, self.input_bias = uniform(inputs), uniform(1)
        self.hidden_weight, self.hidden_bias = uniform(hidden), uniform(1)

    def forward(self, inputs: Tensor, packing: Packing) -> Tensor:
        """[packed row, input] -> [packed row, 2 * hidden]."""
        weights = (self.input_weight, self.input_bias, self.hidden_weight, self.hidden_bias)
        annotations: Tensor = _Recurrence.apply(inputs, *weights, packing)  # type: ignore[no-untyped-call]
        return annotations


class _Recurrence(torch.autograd.Function):
    """Gates are in the order reset, update, candidate; tensors are [direction, (gate,) row, hidden]."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        input_weight: Tensor,
        input_bias: Tensor,
        hidden_weight: Tensor,
        hidden_bias: Tensor,
        packing: Packing,
    ) -> Tensor:
        sizes, hidden = packing.step_sizes, hidden_weight.shape[-1]
        both = torch.stack([inputs, inputs.index_select(0, packing.mirror)])
        gates = (both[:, None] @ input_weight).add_(input_bias)
        weight, bias = _side_by_side(hidden_weight), _side_by_side(hidden_bias)
        state = inputs.new_zeros(2, sizes[0], hidden)
        steps = []
        for size, from_input in zip(sizes, gates.split(sizes, dim=2), strict=True):
            state = state[:, :size]
            from_state = torch.baddbmm(bias, state, weight).view(2, size, 3, hidden).transpose(1, 2)
            reset, update = (from_input[:, :2] + from_state[:, :2]).sigmoid_().unbind(dim=1)
            recalled = reset * from_state[:, 2]
            # This is tanh, by way of the sigmoid, which is several times faster on a CPU.
            candidate = (from_input[:, 2] + recalled).mul_(2).sigmoid_().mul_(2).sub_(1)
            state = torch.lerp(candidate, state, update)
            steps.append((reset, update, recalled, candidate, state))
        *activations, states = (torch.cat(parts, dim=1) for parts in zip(*steps, strict=True))
        ctx.save_for_backward(both, input_weight, weight, states, *activations)
        ctx.packing = packing
        return torch.cat([states[0], states[1].index_select(0, packing.mirror)], dim=1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        both, input_weight, weight, states, reset, update, recalled, candidate = ctx.saved_tensors
        packing: Packing = ctx.packing
        sizes, (_, rows, hidden) = packing.step_sizes, states.shape
        ahead, behind = gradients[0].split(hidden, dim=1)
        d_states = torch.stack([ahead, behind.index_select(0, packing.mirror)])

        # The derivatives of a state by the three terms that the previous state contributes.
        renewed = 1 - update
        by_candidate = (1 - candidate * candidate).mul_(renewed)
        by_reset = (1 - reset).mul_(recalled).mul_(by_candidate)
        by_update = (states - candidate).mul_(renewed)
        d_gates = torch.stack([by_reset, by_update, by_candidate * reset], dim=2)

        transposed = weight.transpose(1, 2).contiguous()
        d_steps, gate_steps, updates = (t.split(sizes, dim=1) for t in (d_states, d_gates, update))
        for step in reversed(range(len(sizes))):
            d_gate = gate_steps[step].mul_(d_steps[step].unsqueeze(2)).flatten(2)
            if step:
                carried = torch.bmm(d_gate, transposed).addcmul_(d_steps[step], updates[step])
                d_steps[step - 1][:, : sizes[step]].add_(carried)

        flat = d_gates.view(2, rows, 3 * hidden)
        earlier = torch.stack([direction.index_select(0, packing.previous) for direction in states])
        d_hidden = earlier.transpose(1, 2) @ flat[:, packing.count :], flat.sum(dim=1, keepdim=True)
        # The input's candidate term is not scaled by the reset gate.
        d_gates[:, :, 2] = by_candidate.mul_(d_states)
        d_input = both.transpose(1, 2) @ flat, flat.sum(dim=1, keepdim=True)
        d_both = flat @ _side_by_side(input_weight).transpose(1, 2)
        d_weights = (d.unflatten(2, (3, hidden)).transpose(1, 2).contiguous() for d in (*d_input, *d_hidden))
        return d_both[0] + d_both[1].index_select(0, packing.mirror), *d_weights, None


def _side_by_side(weight: Tensor) -> Tensor:
    """[direction, gate, input, hidden] -> [direction, input, gate * hidden]."""
    return weight.transpose(1, 2).flatten(2)
