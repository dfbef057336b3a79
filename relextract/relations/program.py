"""The generative process of Wang and Cardie's appendix A, and its guide, in Pyro.

Batch dimensions are [K relation types, B documents of the minibatch]. The last dimension of a table
of scores runs over a document's outcomes, padded to the longest in the minibatch, C.
"""

import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyro
import pyro.distributions as dist
import torch
from pyro.ops.indexing import Vindex
from pyro.poutine.runtime import effectful
from scipy import sparse

from relextract.constraints.layout import Floats, Integers
from relextract.relations.dirichlets import Dirichlets
from relextract.relations.mean_field import PRIOR, Concentrations
from relextract.relations.observations import Observations

Logs = Mapping[str, torch.Tensor]
"""log θ [..., K, 1, values] and log λ [..., K, 1, L], by site name; in the guide, their expectations."""


class Batch:
    """The observations of B documents as tensors."""

    def __init__(self, observations: Observations) -> None:
        self.observations, layout = observations, observations.layout
        self.values, self.selects = _sparse(observations.values), _sparse(observations.selects)
        mentions = len(observations.mention_document)
        of_document = (np.ones(mentions), (observations.mention_document, np.arange(mentions)))
        self.counts = _sparse(sparse.csr_array(of_document, (layout.items, mentions)) @ observations.values)
        """[B, V]: how often each document shows each value."""
        slots = np.arange(layout.sizes.max())
        self.exists = torch.from_numpy(slots < layout.sizes[:, None])
        """[B, C]"""
        self._outcome = torch.from_numpy(np.minimum(layout.starts[:, None] + slots, layout.outcomes - 1))

    def pad(self, scores: torch.Tensor) -> torch.Tensor:
        """[..., 1, N] to [..., B, C]. What stands outside `exists` means nothing."""
        return scores[..., 0, self._outcome]


class RelationProgram:
    """A `model` and a `guide` for Pyro's own tools, such as `SVI` with `TraceEnum_ELBO(max_plate_nesting=2)`.

    Both take the ascending indices of a minibatch of documents, or nothing for all of them. The
    parameters belong to this object and never enter Pyro's global store.
    """

    prior = PRIOR

    def __init__(self, observations: Observations, concentrations: Concentrations) -> None:
        self.observations, self.relations = observations, len(concentrations.location)
        feature, split = torch.from_numpy(observations.features.item), observations.indicator_values
        of_indicators, of_arguments = feature[:split], feature[split:] - feature[split]
        self._feature = {
            "theta_i": of_indicators,
            "theta_bi": of_indicators,
            "theta_a": of_arguments,
            "theta_ba": of_arguments,
            "lambda": torch.zeros(concentrations.location.shape[1], dtype=torch.int64),
        }
        initial = {
            "theta_i": concentrations.selected[:, :split],
            "theta_bi": concentrations.background[:, :split],
            "theta_a": concentrations.selected[:, split:],
            "theta_ba": concentrations.background[:, split:],
            "lambda": concentrations.location,
        }
        self.log_concentrations = {
            name: torch.tensor(np.log(values)[:, None], requires_grad=True)
            for name, values in initial.items()
        }
        self._latest: tuple[bytes, Batch] | None = None

    def model(self, documents: Integers | None = None) -> None:
        """Appendix A. As printed there, the product of experts over features has no normaliser."""
        batch = self.batch(documents)
        with pyro.plate("relations", self.relations, dim=-2):
            # 1. Each type draws distributions over the features of its indicator (i), of other words (bi),
            #    of its argument (a) and of other constituents (ba), and one over locations.
            logs = {}
            for name, feature in self._feature.items():
                prior = torch.full(feature.shape, self.prior, dtype=torch.float64)
                logs[name] = pyro.sample(name, Dirichlets(prior, feature)).log()
            with self._documents(documents):
                # 2. In each document it draws a segment or "no instance", then an utterance, then a pair.
                log_prior = self.log_prior(batch, logs)
                choice = pyro.sample("choice", _WideCategorical(logits=log_prior))
                # Categorical renormalises, but what λ gives to a segment without candidates is lost.
                pyro.factor("segment_has_pairs", log_prior.logsumexp(-1))
                # 3 and 4. Every word and constituent draws its features.
                pyro.factor("features", Vindex(self.log_likelihood(batch, logs))[..., choice])

    def guide(self, documents: Integers | None = None) -> None:
        """Equation 2. q(choice) has no parameters of its own: it is the best one given q(θ) q(λ)."""
        with pyro.plate("relations", self.relations, dim=-2):
            for name, feature in self._feature.items():
                pyro.sample(
                    name, Dirichlets(_positive(f"{name}_hat", self.log_concentrations[name]), feature)
                )
            with self._documents(documents):
                posterior = dist.Categorical(logits=self._choice_logits(self.batch(documents)))
                pyro.sample("choice", posterior, infer={"enumerate": "parallel"})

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
        gain = _times(batch.selects, _times(batch.values, selected - background))
        return _times(batch.counts, background).transpose(-1, -2) + batch.pad(gain)

    def batch(self, documents: Integers | None = None) -> Batch:
        """The tensors of a minibatch. The latest is kept, since the guide and the model both need it."""
        chosen = np.arange(self.observations.layout.items) if documents is None else np.asarray(documents)
        if self._latest is None or self._latest[0] != chosen.tobytes():
            self._latest = chosen.tobytes(), Batch(self.observations.subset(chosen))
        return self._latest[1]

    def expected_logs(self) -> Logs:
        """E log θ and E log λ under the guide."""
        return {
            name: Dirichlets(self.log_concentrations[name].detach().exp(), feature).expected_log()
            for name, feature in self._feature.items()
        }

    def concentrations(self) -> Concentrations:
        """The guide's parameters as they stand."""
        now = {name: value.detach().exp()[:, 0].numpy() for name, value in self.log_concentrations.items()}
        return Concentrations(
            np.hstack([now["theta_i"], now["theta_a"]]),
            np.hstack([now["theta_bi"], now["theta_ba"]]),
            now["lambda"],
        )

    def choice_logits(self) -> Floats:
        """The guide's unconstrained logits for all documents, unnormalised and without padding: [K, N]."""
        batch = self.batch()
        return self._choice_logits(batch)[:, batch.exists].numpy()

    def _choice_logits(self, batch: Batch) -> torch.Tensor:
        logs = self.expected_logs()
        return self.log_prior(batch, logs) + self.log_likelihood(batch, logs)

    def _documents(self, documents: Integers | None) -> Any:
        subsample = None if documents is None else torch.as_tensor(documents)
        return pyro.plate("documents", self.observations.layout.items, subsample=subsample, dim=-1)


class _WideCategorical(dist.Categorical):
    """Scores enumerated values by indexing. Torch broadcasts them, at a cost of C squared in the gradient."""

    def log_prob(self, value: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = Vindex(self.logits)[..., value]
        return result


def _positive(name: str, logarithm: torch.Tensor) -> torch.Tensor:
    """A `pyro.param` statement that bypasses the global store, as Pyro's module-local parameters do."""
    value = logarithm.exp()
    value.unconstrained = weakref.ref(logarithm)  # type: ignore[attr-defined]
    statement: Any = effectful(type="param")(lambda *_, **__: value)
    result: torch.Tensor = statement(name, name=name, constraint=dist.constraints.positive)
    return result


def _sparse(matrix: sparse.csr_array) -> torch.Tensor:
    entries = matrix.tocoo()
    indices = torch.from_numpy(np.stack([entries.row, entries.col]).astype(np.int64))
    values = torch.from_numpy(entries.data)
    return torch.sparse_coo_tensor(indices, values, entries.shape, check_invariants=False).coalesce()


def _times(matrix: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
    """A sparse matrix [I, J] times vectors [..., J]: [..., I]."""
    product: torch.Tensor = torch.sparse.mm(matrix, vectors.flatten(0, -2).T)
    return product.T.reshape(*vectors.shape[:-1], len(matrix))
