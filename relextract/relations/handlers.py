"""Effect handlers that take exact expectations of a relation program, and infer what a subclass adds."""

import weakref
from collections.abc import Callable
from typing import Any

import pyro
import pyro.distributions as dist
import torch
from pyro.poutine.messenger import Messenger
from pyro.poutine.runtime import effectful
from pyro.poutine.util import site_is_subsample

from relextract.resources.errors import InputError

_FIRST_SCALE = 0.1


@effectful(type="conjugate")
def _conjugate(site: str, distribution: Any) -> torch.Tensor:
    statistic: torch.Tensor = distribution.statistic(pyro.sample(site, distribution))
    return statistic


def conjugate(site: str, distribution: Any) -> torch.Tensor:
    """`pyro.sample`, returning the statistic in which the likelihood is linear, such as log θ."""
    return _conjugate(site, distribution)


class Averaged:
    """A model and guide whose `conjugate` sites are averaged over exactly. Their ELBO is the same.

    The likelihood gets each statistic's expectation, and the prior gives way to an analytic KL. Sampling
    instead would drown the gradient: under a Dirichlet of 0.1, log θ has a standard deviation of 10.
    """

    def __init__(self, model: Callable[..., Any], guide: Callable[..., Any]) -> None:
        self._model, self._guide = model, guide
        self._factors: dict[str, Any] = {}
        self.divergence = 0.0
        """The summed KL of the latest run of the model."""

    def guide(self, *args: Any) -> Any:
        with _AtConjugate(self._record):
            return self._guide(*args)

    def model(self, *args: Any) -> Any:
        self.divergence = 0.0
        with _AtConjugate(self._average):
            return self._model(*args)

    def _record(self, site: str, factor: Any) -> Any:
        self._factors[site] = factor
        return factor.expected_statistic()

    def _average(self, site: str, prior: Any) -> Any:
        divergence = self._factors[site].divergence(prior)
        pyro.factor(f"{site}_divergence", -divergence)
        self.divergence += divergence.sum().item()
        return self._factors[site].expected_statistic()


class _AtConjugate(Messenger):
    def __init__(self, value: Callable[[str, Any], torch.Tensor]) -> None:
        super().__init__()
        self._value = value

    def _pyro_conjugate(self, message: Any) -> None:
        message.update(value=self._value(*message["args"]), done=True, stop=True)


def is_latent(message: Any) -> bool:
    """Whether a sample site is neither observed nor a plate's own."""
    return not message["is_observed"] and not site_is_subsample(message)


class NormalFactors(Messenger):
    """Turns a model's sample statements into a guide's: a Normal for each, mapped onto its support."""

    def _pyro_sample(self, message: Any) -> None:
        if site_is_subsample(message):
            return
        if message["is_observed"]:
            message["stop"] = True
            return
        name, prior = message["name"], message["fn"]
        plates = [frame for frame in message["cond_indep_stack"] if frame.vectorized]
        if prior.support.is_discrete or any(frame.name == "documents" for frame in plates):
            raise InputError(
                f"the latent {name!r} is discrete or belongs to each document; write `guide_latents` for it"
            )
        transform = torch.distributions.biject_to(prior.support)
        shape = list(prior.batch_shape)
        for frame in plates:
            shape[:0] = [1] * (-frame.dim - len(shape))
            shape[frame.dim] = frame.size
        example = transform.inv(prior.expand(shape).sample((15,)).double()).median(0).values.detach()
        loc = pyro.param(f"{name}_loc", example)
        scale = pyro.param(f"{name}_scale", torch.full_like(example, _FIRST_SCALE), dist.constraints.positive)
        normal = dist.Normal(loc, scale).to_event(transform.domain.event_dim)
        message["fn"] = dist.TransformedDistribution(normal, transform)


class AtCentres(Messenger):
    """Holds every latent at the centre of its distribution, so that a guide gives one fixed answer."""

    def _pyro_sample(self, message: Any) -> None:
        if is_latent(message):
            message["value"] = _centre(message["fn"])


def _centre(distribution: Any) -> Any:
    if isinstance(distribution, torch.distributions.TransformedDistribution):
        value = _centre(distribution.base_dist)
        for transform in distribution.transforms:
            value = transform(value)
        return value
    if isinstance(distribution, torch.distributions.Independent):
        return _centre(distribution.base_dist)
    return distribution.mode if distribution.support.is_discrete else distribution.mean


class Choosing(Messenger):
    """Gives the guide's site `choice` these probabilities [variables, B, C] in place of its own."""

    def __init__(self, probabilities: torch.Tensor) -> None:
        super().__init__()
        self._logits = probabilities.log()

    def _pyro_sample(self, message: Any) -> None:
        if message["name"] == "choice":
            message["fn"] = dist.Categorical(logits=self._logits)


def own_parameter(name: str, value: torch.Tensor, unconstrained: torch.Tensor) -> torch.Tensor:
    """A `pyro.param` statement that bypasses the global store, as Pyro's module-local parameters do."""
    value.unconstrained = weakref.ref(unconstrained)  # type: ignore[attr-defined]
    statement: Any = effectful(type="param")(lambda *_, **__: value)
    result: torch.Tensor = statement(name, name=name)
    return result
