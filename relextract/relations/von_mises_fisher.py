"""A Pyro distribution for the direction μ of a type's embeddings."""

import math
from typing import Any, ClassVar

import torch
from pyro.distributions import TorchDistribution, constraints
from torch.nn.functional import normalize, pad

from relextract.relations import sphere

_GRID = 2048


class VonMisesFisher(TorchDistribution):
    """Unit vectors [H] with density exp(natural . x) / Z against the uniform, which `natural` = 0 gives."""

    arg_constraints: ClassVar[dict[str, Any]] = {"natural": constraints.real_vector}
    support = constraints.sphere
    has_rsample = True

    def __init__(self, natural: torch.Tensor) -> None:
        self.natural, self.dimensions = natural, natural.shape[-1]
        self.concentration = natural.norm(dim=-1, keepdim=True)
        super().__init__(natural.shape[:-1], natural.shape[-1:])

    def expand(self, batch_shape: Any, _instance: Any = None) -> "VonMisesFisher":
        return VonMisesFisher(self.natural.expand(*batch_shape, -1))

    def rsample(self, sample_shape: Any = ()) -> torch.Tensor:
        """An angle from the mean direction, and a uniform direction at right angles to it."""
        shape = self._extended_shape(sample_shape)
        noise = torch.randn(shape, dtype=self.natural.dtype)
        centre = normalize(self.natural, dim=-1)
        across = normalize(noise - (noise * centre).sum(-1, keepdim=True) * centre, dim=-1)
        angle = self._angle(torch.rand(*shape[:-1], 1, dtype=self.natural.dtype))
        return torch.where(self.concentration > 0, angle.cos() * centre + angle.sin() * across, across)

    def log_prob(self, value: torch.Tensor) -> torch.Tensor:
        return (self.natural * value).sum(-1) - self._log_normaliser()

    def statistic(self, value: torch.Tensor) -> torch.Tensor:
        """μ itself, in which the likelihood is linear."""
        return value

    def expected_statistic(self) -> torch.Tensor:
        """E μ."""
        fixed = self.concentration.detach().clamp(min=1e-12)
        length = torch.from_numpy(sphere.mean_length(fixed.numpy(), self.dimensions))
        slope = 1 - length**2 - (self.dimensions - 1) * length / fixed
        return self._with_slope(length, slope) * normalize(self.natural, dim=-1)

    def divergence(self, prior: "VonMisesFisher") -> torch.Tensor:
        """KL(self || prior)."""
        excess = ((self.natural - prior.natural) * self.expected_statistic()).sum(-1)
        return excess - self._log_normaliser() + prior._log_normaliser()

    def _log_normaliser(self) -> torch.Tensor:
        fixed = self.concentration.detach().numpy()
        value, slope = (f(fixed, self.dimensions) for f in (sphere.log_normaliser, sphere.mean_length))
        return self._with_slope(torch.from_numpy(value), torch.from_numpy(slope))[..., 0]

    def _with_slope(self, value: torch.Tensor, slope: torch.Tensor) -> torch.Tensor:
        """Torch has no Bessel function of high order, so SciPy's value is given its known derivative."""
        result: torch.Tensor = value + slope * (self.concentration - self.concentration.detach())
        return result

    def _angle(self, quantile: torch.Tensor) -> torch.Tensor:
        """The angle's inverse distribution function, on a grid, so that gradients pass through it."""
        widest = (4 * (self.dimensions / self.concentration.detach()).sqrt()).clamp(max=math.pi)
        middles = widest * (torch.arange(_GRID, dtype=widest.dtype) + 0.5) / _GRID
        masses = (self.concentration * middles.cos() + (self.dimensions - 2) * middles.sin().log()).softmax(
            -1
        )
        totals = pad(masses.cumsum(-1), (1, 0)).expand(*quantile.shape[:-1], -1).contiguous()
        cell = torch.searchsorted(totals, quantile).clamp(1, _GRID) - 1
        below, above = totals.gather(-1, cell), totals.gather(-1, cell + 1)
        angle: torch.Tensor = widest * (cell + (quantile - below) / (above - below)) / _GRID
        return angle
