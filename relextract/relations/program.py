"""The generative process of Wang and Cardie's appendix A, and its guide, in Pyro.

Batch dimensions are [K relation types, B documents of the minibatch]. The last dimension of a table
of scores runs over a document's outcomes, padded to the longest in the minibatch, C.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyro
import pyro.distributions as dist
import torch
from pyro.ops.indexing import Vindex

from relextract.constraints.layout import Floats, Integers
from relextract.relations.batch import Batch, times
from relextract.relations.dirichlets import Dirichlets
from relextract.relations.handlers import AtCentres, Averaged, NormalFactors, conjugate, own_parameter
from relextract.relations.mean_field import PRIOR, Concentrations
from relextract.relations.observations import Observations
from relextract.relations.state import Stateful

Logs = Mapping[str, torch.Tensor]
"""By site name: log θ [..., K, 1, values], log λ [..., K, 1, L] and whatever `latents` returns.

In the guide, the program's own sites give their expectations.
"""


class Plates(NamedTuple):
    """The program's plates. `choices` holds every draw of every type: with one draw, it is `relations`."""

    relations: Any
    choices: Any
    documents: Any


class RelationProgram(Stateful):
    """A `model` and a `guide` for Pyro's own tools, such as `SVI` with `TraceEnum_ELBO(max_plate_nesting=2)`.

    Both take the ascending indices of a minibatch of documents, or nothing for all of them. The
    parameters belong to this object and never enter Pyro's global store.
    """

    prior = PRIOR
    _draws = 1

    def __init__(self, observations: Observations, concentrations: Any) -> None:
        super().__init__()
        self.observations, self.relations = observations, len(concentrations.location)
        self._latest: tuple[bytes, Batch] | None = None
        self._start_from(concentrations)

    def model(self, documents: Integers | None = None) -> None:
        """Appendix A. As printed there, the product of experts over features has no normaliser."""
        batch, plates = self.batch(documents), self._plates(documents)
        with plates.relations:
            # 1. Each type draws distributions over the features of its indicator (i), of other words (bi),
            #    of its argument (a) and of other constituents (ba), and one over locations.
            logs = {name: conjugate(name, prior) for name, prior in self._priors().items()}
        logs |= self.latents(batch, plates)
        with plates.choices, plates.documents:
            # 2. In each document it draws a segment or "no instance", then an utterance, then a pair.
            log_prior = self._for_each_draw(self.log_prior(batch, logs))
            choice = pyro.sample("choice", _WideCategorical(log_prior))
            # Categorical renormalises, but what λ gives to a segment without candidates is lost.
            pyro.factor("segment_has_pairs", log_prior.logsumexp(-1))
            # 3 and 4. Every word and constituent draws its features.
            pyro.factor(
                "features", Vindex(self._for_each_draw(self.log_likelihood(batch, logs)))[..., choice]
            )

    def guide(self, documents: Integers | None = None) -> None:
        """Equation 2. q(choice) has no parameters of its own: it is the best one given the other factors."""
        batch, plates = self.batch(documents), self._plates(documents)
        self._register_attributes()
        with plates.relations:
            for name, factor in self._factors().items():
                conjugate(name, factor)
        logs = {**self.expected_logs(), **self.guide_latents(batch, plates)}
        with plates.choices, plates.documents:
            scores = self._for_each_draw(self.log_prior(batch, logs) + self.log_likelihood(batch, logs))
            pyro.sample("choice", _WideCategorical(scores), infer={"enumerate": "parallel"})

    def log_prior(self, batch: Batch, logs: Logs) -> torch.Tensor:
        """log p(choice | λ): [..., K, B, C], and minus infinity in the padding."""
        location, log_within = batch.observations.location, batch.observations.log_within
        scores = logs["lambda"][..., torch.from_numpy(location)] + torch.from_numpy(log_within)
        return batch.pad(scores).masked_fill(~batch.exists, -torch.inf)

    def log_likelihood(self, batch: Batch, logs: Logs) -> torch.Tensor:
        """log p(a document's features | choice, θ): [..., K, B, C]. The model and the guide both use it."""
        selected = torch.cat([logs["theta_i"], logs["theta_a"]], -1)
        background = torch.cat([logs["theta_bi"], logs["theta_ba"]], -1)
        # All mentions are background, but for the two that the choice selects.
        gain = times(batch.selects, times(batch.values, selected - background))
        return times(batch.counts, background).transpose(-1, -2) + batch.pad(gain)

    def latents(self, batch: Batch, plates: Plates) -> Logs:
        """Override to sample latents of your own, in any of the `plates`. What it returns joins `logs`."""
        return {}

    def guide_latents(self, batch: Batch, plates: Plates) -> Logs:
        """The guide to `latents`: by default, a Normal for each. Amortise those of single documents here."""
        with NormalFactors():
            return self.latents(batch, plates)

    def batch(self, documents: Integers | None = None) -> Batch:
        """The tensors of a minibatch. The latest is kept, since the guide and the model both need it."""
        chosen = np.arange(self.observations.layout.items) if documents is None else np.asarray(documents)
        if self._latest is None or self._latest[0] != chosen.tobytes():
            self._latest = chosen.tobytes(), Batch(self.observations.subset(chosen))
        return self._latest[1]

    def expected_logs(self) -> Logs:
        """E log θ and E log λ under the guide."""
        with torch.no_grad(), pyro.poutine.block():
            return {name: factor.expected_statistic() for name, factor in self._factors().items()}

    def concentrations(self) -> Any:
        """The guide's parameters as they stand."""
        now = {name: value.detach().exp()[:, 0].numpy() for name, value in self.log_concentrations.items()}
        return Concentrations(
            np.hstack([now["theta_i"], now["theta_a"]]),
            np.hstack([now["theta_bi"], now["theta_ba"]]),
            now["lambda"],
        )

    def choice_logits(self) -> Floats:
        """The guide's unconstrained logits for all documents, unnormalised and without padding: [K, N].

        Added latents are held at the centres of their guides.
        """
        with self._evaluating(), pyro.poutine.trace() as tracer, AtCentres():
            Averaged(self.model, self.guide).guide(None)
        choice: Any = tracer.trace.nodes["choice"]["fn"]
        logits: Floats = getattr(choice, "scores", choice.logits)[:, self.batch().exists].double().numpy()
        return logits

    def _start_from(self, concentrations: Any) -> None:
        feature, split = torch.from_numpy(self.observations.features.item), self.observations.indicator_values
        of_indicators, of_arguments = feature[:split], feature[split:] - feature[split]
        self._add_dirichlets(
            theta_i=(concentrations.selected[:, :split], of_indicators),
            theta_bi=(concentrations.background[:, :split], of_indicators),
            theta_a=(concentrations.selected[:, split:], of_arguments),
            theta_ba=(concentrations.background[:, split:], of_arguments),
            location=concentrations.location,
        )

    def _add_dirichlets(self, location: Floats, **sites: tuple[Floats, torch.Tensor]) -> None:
        """Each site's first concentration [K, values], and the feature that each value belongs to."""
        sites["lambda"] = location, torch.zeros(location.shape[1], dtype=torch.int64)
        self._feature = {name: feature for name, (_, feature) in sites.items()}
        self.log_concentrations = {
            name: torch.tensor(np.log(values)[:, None], requires_grad=True)
            for name, (values, _) in sites.items()
        }

    def _priors(self) -> dict[str, Any]:
        return {
            name: Dirichlets(torch.full(feature.shape, self.prior, dtype=torch.float64), feature)
            for name, feature in self._feature.items()
        }

    def _factors(self) -> dict[str, Any]:
        return {
            name: Dirichlets(own_parameter(f"{name}_hat", log.exp(), log), self._feature[name])
            for name, log in self.log_concentrations.items()
        }

    def _plates(self, documents: Integers | None) -> Plates:
        subsample = None if documents is None else torch.as_tensor(documents)
        relations = pyro.plate("relations", self.relations, dim=-2)
        return Plates(
            relations,
            relations if self._draws == 1 else pyro.plate("draws", self._draws * self.relations, dim=-2),
            pyro.plate("documents", self.observations.layout.items, subsample=subsample, dim=-1),
        )

    def _for_each_draw(self, scores: torch.Tensor) -> torch.Tensor:
        return scores if self._draws == 1 else scores.tile(self._draws, 1, 1)


class _WideCategorical(dist.Categorical):
    """Scores enumerated values by indexing. Torch broadcasts them, at a cost of C squared in the gradient."""

    def __init__(self, scores: torch.Tensor) -> None:
        self.scores = scores
        super().__init__(logits=scores)

    def expand(self, batch_shape: Any, _instance: Any = None) -> "_WideCategorical":
        return (
            self
            if self.batch_shape == tuple(batch_shape)
            else type(self)(self.scores.expand(*batch_shape, -1))
        )

    def log_prob(self, value: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = Vindex(self.logits)[..., value]
        return result
