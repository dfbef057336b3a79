"""Posterior regularization of one categorical site of a Pyro guide, under SVI."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
import pyro
import pyro.distributions as dist
import torch
from pyro.ops.indexing import Vindex
from pyro.poutine.messenger import Messenger

from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Floats, Integers
from relextract.constraints.projection import project
from relextract.constraints.reports import TOLERANCE, ConstraintReport, report
from relextract.constraints.system import System, check_constraints
from relextract.resources.errors import InputError


@dataclass(frozen=True)
class SiteOutcomes:
    """What a feature receives by default: the N possible outcomes of a site, and the guide's arguments.

    Outcome n is the category `value[n]` of the batch's item `item[n]`. Items are the site's batch
    dimensions, flattened. Categories that the guide gives a logit of minus infinity are left out.
    """

    item: Integers
    value: Integers
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]


class Regularizer:
    """Constrains the Categorical site named `site`. Give SVI `model(...)` and `guide(...)` of your own.

    The guide's distribution is tilted by exp(-multipliers . features), and the model gains the same
    factor, so that SVI optimises the Lagrangian. Per-item constraints are solved within each batch.
    Those that sum over the corpus are moved by `step`, which is stochastic dual ascent.

    `variable_plate` names a plate whose elements are the K variables of one item. `outcomes` turns
    the `SiteOutcomes` into whatever the constraints' features take.
    """

    def __init__(
        self,
        site: str,
        constraints: Sequence[Constraint[Any]],
        *,
        step_size: float = 1.0,
        variable_plate: str | None = None,
        outcomes: Callable[[SiteOutcomes], Any] | None = None,
    ) -> None:
        check_constraints(constraints)
        if not 0 < step_size < np.inf:
            raise InputError(f"step_size must be positive, not {step_size}")
        self.site, self.constraints, self.step_size = site, tuple(constraints), step_size
        self.multipliers: dict[str, Floats] = {}
        """By name, the multipliers of the constraints that sum over the corpus."""
        self._variable_plate, self._outcomes = variable_plate, outcomes
        self._latest: tuple[System, Floats, Floats] | None = None
        self._penalties: torch.Tensor | None = None

    def guide(self, guide: Callable[..., Any]) -> Callable[..., Any]:
        """`guide`, with the site's distribution regularized."""

        @wraps(guide, updated=())
        def regularized(*args: Any, **kwargs: Any) -> Any:
            self._latest = None
            with _AtSite(self.site, before=lambda message: self._tilt(message, args, kwargs)):
                result = guide(*args, **kwargs)
            if self._latest is None:
                raise InputError(f"the guide has no sample site named {self.site!r}")
            return result

        return regularized

    def model(self, model: Callable[..., Any]) -> Callable[..., Any]:
        """`model`, paying for the site's value at the multipliers that the guide last used."""

        @wraps(model, updated=())
        def regularized(*args: Any, **kwargs: Any) -> Any:
            with _AtSite(self.site, after=self._pay):
                return model(*args, **kwargs)

        return regularized

    def step(self) -> None:
        """Move the multipliers by `step_size` times the latest batch's violation per item."""
        system, probabilities, multipliers = self._latest_batch()
        excess = (system.expectations(probabilities) - system.bounds) / system.layout.items
        moved = np.clip(multipliers + self.step_size * excess, 0, system.slacks)
        self.multipliers = system.corpus_multipliers(moved)

    def report(self) -> tuple[ConstraintReport, ...]:
        """The constraints on the latest batch. Run the guide on all the data first for the whole picture."""
        return report(*self._latest_batch())

    def _latest_batch(self) -> tuple[System, Floats, Floats]:
        if self._latest is None:
            raise InputError("run the regularized guide first, for example by one step of SVI")
        return self._latest

    def _tilt(self, message: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> None:
        if not isinstance(message["fn"], dist.Categorical):
            raise InputError(f"site {self.site!r} must be Categorical, not {type(message['fn']).__name__}")
        logits = message["fn"].logits
        # [..., categories] to [K, D, categories]; a plate's dim counts from the left of the categories.
        dim = self._variable_dim(message)
        arranged = logits[None] if dim is None else logits.movedim(dim - 1, 0)
        table = arranged.detach().cpu().double().reshape(len(arranged), -1, logits.shape[-1]).numpy()
        possible = (table > -np.inf).any(0)
        item, value = np.nonzero(possible)
        outcomes = SiteOutcomes(item, value, args, kwargs)
        context = self._outcomes(outcomes) if self._outcomes else outcomes
        system = System(self.constraints, context, possible.sum(1), variables=len(table))
        start = system.expand(self.multipliers)
        gap = TOLERANCE * min((c.slack for c in self.constraints if c.per_item and c.slack), default=1)
        solved = project(table[:, possible], system, start=start, freeze_corpus=True, gap=gap)
        self._latest = system, solved.probabilities, solved.multipliers
        padded = np.zeros_like(table)
        padded[:, possible] = system.penalties(solved.multipliers)
        penalties = torch.from_numpy(padded).to(logits).reshape(arranged.shape)
        self._penalties = penalties[0] if dim is None else penalties.movedim(0, dim - 1)
        message["fn"] = dist.Categorical(logits=logits - self._penalties)

    def _variable_dim(self, message: Any) -> int | None:
        if self._variable_plate is None:
            return None
        dims = {frame.name: frame.dim for frame in message["cond_indep_stack"] if frame.vectorized}
        if self._variable_plate not in dims:
            raise InputError(
                f"site {self.site!r} is not in a plate named {self._variable_plate!r}; it is in {list(dims)}"
            )
        return int(dims[self._variable_plate])

    def _pay(self, message: Any) -> None:
        if self._penalties is None:
            raise InputError("run the regularized guide before the regularized model")
        pyro.factor(f"{self.site}_constraints", -Vindex(self._penalties)[..., message["value"]])


class _AtSite(Messenger):
    """Calls back just before or just after one sample site is drawn."""

    def __init__(
        self,
        site: str,
        *,
        before: Callable[[Any], None] | None = None,
        after: Callable[[Any], None] | None = None,
    ) -> None:
        super().__init__()
        self.site, self.before, self.after = site, before, after

    def _pyro_sample(self, message: Any) -> None:
        if self.before and message["name"] == self.site:
            self.before(message)

    def _pyro_post_sample(self, message: Any) -> None:
        if self.after and message["name"] == self.site:
            self.after(message)
