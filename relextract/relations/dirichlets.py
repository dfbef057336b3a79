"""A Pyro distribution for the feature distributions θ of all features at once."""

from typing import Any, ClassVar

import torch
from pyro.distributions import Gamma, TorchDistribution, constraints


class Dirichlets(TorchDistribution):
    """Independent Dirichlets of different sizes, end to end: value v belongs to number `feature[v]`."""

    arg_constraints: ClassVar[dict[str, Any]] = {
        "concentration": constraints.independent(constraints.positive, 1)
    }
    support = constraints.independent(constraints.positive, 1)
    has_rsample = True

    def __init__(self, concentration: torch.Tensor, feature: torch.Tensor) -> None:
        self.concentration, self.feature = concentration, feature
        super().__init__(concentration.shape[:-1], concentration.shape[-1:])

    def expand(self, batch_shape: Any, _instance: Any = None) -> "Dirichlets":
        return Dirichlets(self.concentration.expand(*batch_shape, -1), self.feature)

    def rsample(self, sample_shape: Any = ()) -> torch.Tensor:
        weights: torch.Tensor = Gamma(self.concentration, 1.0).rsample(sample_shape)
        return weights / self._totals(weights)[..., self.feature]

    def log_prob(self, value: torch.Tensor) -> torch.Tensor:
        return ((self.concentration - 1) * value.log()).sum(-1) - self._log_normaliser()

    def statistic(self, value: torch.Tensor) -> torch.Tensor:
        """log θ, in which the likelihood is linear."""
        return value.log()

    def expected_statistic(self) -> torch.Tensor:
        """E log θ."""
        return self.concentration.digamma() - self._totals(self.concentration).digamma()[..., self.feature]

    def divergence(self, prior: "Dirichlets") -> torch.Tensor:
        """KL(self || prior)."""
        excess = ((self.concentration - prior.concentration) * self.expected_statistic()).sum(-1)
        return excess - self._log_normaliser() + prior._log_normaliser()

    def _log_normaliser(self) -> torch.Tensor:
        return self.concentration.lgamma().sum(-1) - self._totals(self.concentration).lgamma().sum(-1)

    def _totals(self, values: torch.Tensor) -> torch.Tensor:
        features = int(self.feature[-1]) + 1 if len(self.feature) else 0
        return values.new_zeros(*values.shape[:-1], features).index_add(-1, self.feature, values)
