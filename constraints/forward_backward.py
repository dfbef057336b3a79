"""A Markov chain tilted by a penalty on each state of each step.

`tables[t]` [D, P, C] holds the normalised log q(state t | state t-1) of D sequences. P is 1 where the
step has no parent. `penalties[t]` is [D, C].
"""

from collections.abc import Sequence

import torch


def backward(tables: Sequence[torch.Tensor], penalties: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    """What to add to each step's logits [D, C]: its own penalty, and the log weight of all that follows.

    The chain of those tilted conditionals is q(states) exp(-sum of penalties), normalised as a whole.
    """
    tilts, future = [], torch.zeros((), dtype=tables[0].dtype, device=tables[0].device)
    for table, penalty in zip(reversed(tables), reversed(penalties), strict=True):
        tilts.append(future - penalty)
        future = torch.logsumexp(table + tilts[-1][:, None], -1)  # [D, P]
    return tilts[::-1]


def marginals(
    tables: Sequence[torch.Tensor], penalties: Sequence[torch.Tensor]
) -> tuple[list[torch.Tensor], torch.Tensor]:
    """The tilted chain's probabilities [D, C] at each step, and its log normaliser [D]."""
    tilts = backward(tables, penalties)
    found = [torch.ones(len(tables[0]), 1, dtype=tables[0].dtype)]
    for table, tilt in zip(tables, tilts, strict=True):
        found.append((found[-1][..., None] * torch.softmax(table + tilt[:, None], -1)).sum(1))
    return found[1:], torch.logsumexp(tables[0][:, 0] + tilts[0], -1)
