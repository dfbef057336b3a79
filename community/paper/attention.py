"""The paper's three attentions, over rows that are grouped by an index instead of padded."""

import torch
from torch import Tensor, nn


def normalise_groups(weights: Tensor, group: Tensor, groups: int) -> Tensor:
    """Divide each of `weights` [row] by the sum of its `group` [row]."""
    return weights / weights.new_zeros(groups).index_add(0, group, weights).index_select(0, group)


def softmax_groups(scores: Tensor, group: Tensor, groups: int) -> Tensor:
    """The softmax of `scores` [row] within each `group` [row]."""
    peak = scores.new_full((groups,), -torch.inf).scatter_reduce(0, group, scores.detach(), "amax")
    return normalise_groups(torch.exp(scores - peak.index_select(0, group)), group, groups)


def sum_groups(rows: Tensor, weights: Tensor, group: Tensor, groups: int) -> Tensor:
    """[group, dimension]: the weighted sum of each group's `rows` [row, dimension]."""
    return rows.new_zeros(groups, rows.shape[1]).index_add(0, group, rows * weights[:, None])


class SelfAttention(nn.Module):
    """Eq. 9 before its softmax: u . tanh(W h), up to a constant that the softmax ignores.

    tanh(x) is 2 sigmoid(2 x) - 1, and on a CPU the sigmoid is several times faster.
    """

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.project = nn.Linear(dimensions, dimensions)
        self.ideal = nn.Parameter(torch.randn(dimensions) * dimensions**-0.5)

    def forward(self, rows: Tensor) -> Tensor:
        """[row, dimension] -> [row]."""
        return torch.sigmoid_(self.project(rows).mul_(2)) @ (2 * self.ideal)


class ContentAwareAttention(SelfAttention):
    """Eq. 13 before its softmax: a context token's score also depends on the target's summed tokens."""

    def __init__(self, dimensions: int) -> None:
        super().__init__(dimensions)
        self.cover = nn.Linear(dimensions, dimensions, bias=False)

    def given_targets(self, tokens: Tensor, sums: Tensor, token: Tensor, target: Tensor) -> Tensor:
        """Scores for pairs of a `token` and a `target`. Each is projected once for all its pairs."""
        projected = self.project(tokens).mul_(2).index_select(0, token)
        projected += self.cover(sums).mul_(2).index_select(0, target)
        return torch.sigmoid_(projected) @ (2 * self.ideal)


class TimeDecay(nn.Module):
    """Eq. 14: convex, linear and concave decay, from the starting values of Su et al. (2018).

    Parameters that must stay positive are held as logarithms.
    """

    def __init__(self) -> None:
        super().__init__()
        self.log_mix = nn.Parameter(torch.full((3,), 1 / 3).log())
        self.log_convex = nn.Parameter(torch.zeros(2))
        self.linear = nn.Parameter(torch.tensor([-0.2, 0.9]))
        self.log_concave = nn.Parameter(torch.tensor([4.5, 2.5]).log())

    def forward(self, distance: Tensor) -> Tensor:
        """The unnormalised weight of each `distance`, counted in utterances from 1."""
        (a, b), (e, k), (d0, power) = self.log_convex.exp(), self.linear, self.log_concave.exp()
        terms = 1 / (a * distance**b), torch.relu(e * distance + k), 1 / (1 + (distance / d0) ** power)
        return self.log_mix.exp() @ torch.stack(terms)
