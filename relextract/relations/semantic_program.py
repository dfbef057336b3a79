"""The semantic preset's generative process, and its guide, in Pyro. Shapes are as in `program`."""

import math
from typing import Any

import numpy as np
import torch
from torch.nn.functional import normalize

from relextract.relations import directions
from relextract.relations.batch import Batch, times
from relextract.relations.directions import Directions
from relextract.relations.embedding import EMBEDDING_SIZE, EmbeddedObservations
from relextract.relations.handlers import own_parameter
from relextract.relations.program import Logs, RelationProgram
from relextract.relations.sphere import unit
from relextract.relations.von_mises_fisher import VonMisesFisher


class SemanticProgram(RelationProgram):
    """The paper's process with other emissions, and up to three instances of a type in a document.

    1. Each type draws uniformly a direction for its indicators (`mu_i`) and one for its arguments
       (`mu_a`). It also draws a distribution over shapes (`theta_a`), and one over locations (`lambda`).
    2. In each document it draws three times: a pair or "no instance", as in the paper.
    3. The embeddings of a chosen pair are von Mises-Fisher around the type's directions. All other
       mentions share one background: uniform embeddings, and the corpus's frequencies of shapes.
    """

    _draws = directions.DRAWS

    def log_likelihood(self, batch: Batch, logs: Logs) -> torch.Tensor:
        """log p(a document's mentions | choice, μ, θ), less its value with no instance: [..., K, B, C]."""
        seen = batch.observations
        assert isinstance(seen, EmbeddedObservations)
        embeddings, is_argument = torch.from_numpy(seen.embeddings), torch.from_numpy(seen.is_argument)
        cosines = torch.where(is_argument, logs["mu_a"] @ embeddings.T, logs["mu_i"] @ embeddings.T)
        gains = torch.from_numpy(directions.sharpness(seen)) * cosines  # [..., K, 1, M]
        gains = gains - torch.from_numpy(directions.log_normalisers(seen))
        gains = gains + times(batch.values, logs["theta_a"] - torch.from_numpy(seen.log_background))
        return batch.pad(times(batch.selects, gains))

    def concentrations(self) -> Directions:
        """The guide's parameters as they stand."""
        now = {name: value.detach().exp()[:, 0].numpy() for name, value in self.log_concentrations.items()}
        natural = {name: _natural(value.detach())[:, 0].numpy() for name, value in self._polar.items()}
        return Directions(natural["mu_i"], natural["mu_a"], now["theta_a"], now["lambda"])

    def _start_from(self, concentrations: Directions) -> None:
        feature = torch.from_numpy(self.observations.features.item)
        self._add_dirichlets(concentrations.location, theta_a=(concentrations.selected, feature))
        # A log length, then a direction whose entries are near 1, so that one learning rate suits all.
        self._polar = {}
        for name, natural in (("mu_i", concentrations.indicator), ("mu_a", concentrations.argument)):
            length = np.linalg.norm(natural, axis=1, keepdims=True).clip(1e-12)
            polar = np.hstack([np.log(length), unit(natural) * math.sqrt(EMBEDDING_SIZE)])
            self._polar[name] = torch.tensor(polar[:, None], requires_grad=True)

    def _priors(self) -> dict[str, Any]:
        uniform = VonMisesFisher(torch.zeros(EMBEDDING_SIZE, dtype=torch.float64))
        return super()._priors() | dict.fromkeys(self._polar, uniform)

    def _factors(self) -> dict[str, Any]:
        return super()._factors() | {
            name: VonMisesFisher(own_parameter(f"{name}_hat", _natural(polar), polar))
            for name, polar in self._polar.items()
        }


def _natural(polar: torch.Tensor) -> torch.Tensor:
    return polar[..., :1].exp() * normalize(polar[..., 1:], dim=-1)
