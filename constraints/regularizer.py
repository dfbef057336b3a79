"""Posterior regularization of a Pyro guide's categorical site, or of its Markov chain, under SVI."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial, wraps
from typing import Any

import numpy as np
import pyro
import pyro.distributions as dist
import torch
from pyro.ops.indexing import Vindex
from scipy.special import logsumexp

from relextract.constraints import forward_backward
from relextract.constraints.chain import Step, read_chain
from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Booleans, Floats
from relextract.constraints.problems import Inference, Problem, SeparateProblem, SharedProblem
from relextract.constraints.reports import ConstraintReport
from relextract.constraints.sites import (
    Hooks,
    Message,
    SharedOutcomesError,
    SiteOutcomes,
    VariableOutcomes,
    logits_of,
    mask_of,
)
from relextract.constraints.system import check_constraints
from relextract.resources.errors import InputError

__all__ = ["Regularizer", "SiteOutcomes"]

_Call = tuple[tuple[Any, ...], Mapping[str, Any]]
"""The guide's arguments."""


class Regularizer:
    """Constrains the Categorical site named `site`. Give SVI `model(...)` and `guide(...)` of your own.

    The guide's distribution is tilted by exp(-multipliers . features), and the model gains the same
    factor, so that SVI optimises the Lagrangian. Per-item constraints are solved within each batch.
    Those that sum over the corpus are moved by `step`, which is stochastic dual ascent, or by `solve`.

    An item's K variables are the elements of the plate `variable_plate`, or the steps of a Markov
    chain. For a chain, `site` is the list of its sites, or a name such as "state_{}" with braces for
    the step's number. `outcomes` turns the `SiteOutcomes` into whatever the constraints' features take.
    """

    def __init__(
        self,
        site: str | Sequence[str],
        constraints: Sequence[Constraint[Any]],
        *,
        step_size: float = 1.0,
        variable_plate: str | None = None,
        outcomes: Callable[[SiteOutcomes], Any] | None = None,
    ) -> None:
        check_constraints(constraints)
        if not 0 < step_size < np.inf:
            raise InputError(f"step_size must be positive, not {step_size}")
        if not (isinstance(site, Sequence) and site and all(isinstance(name, str) for name in site)):
            raise InputError(f"site must be a name, or the list of a chain's names, not {site!r}")
        if isinstance(site, str) and site.count("{}") > 1:
            raise InputError(
                f"site {site!r} would join several chains into one item; put the sequences in a vectorized "
                "plate, and keep one pair of braces, for the step"
            )
        self.site, self.constraints, self.step_size = site, tuple(constraints), step_size
        self.multipliers: dict[str, Floats] = {}
        """By name, the multipliers of the constraints that sum over the corpus."""
        self._is_chain = not isinstance(site, str) or "{}" in site
        if self._is_chain and variable_plate is not None:
            raise InputError("a chain's variables are its steps, so it takes no variable_plate")
        self._variable_plate, self._outcomes = variable_plate, outcomes
        self._latest: Problem | None = None
        self._penalties: dict[str, torch.Tensor] = {}

    def guide(self, guide: Callable[..., Any]) -> Callable[..., Any]:
        """`guide`, with the site's distribution regularized. A chain's guide is run twice in each call."""

        @wraps(guide, updated=())
        def regularized(*args: Any, **kwargs: Any) -> Any:
            first, self._latest, self._penalties = self._latest is None, None, {}
            if self._is_chain:
                steps = read_chain(partial(guide, *args, **kwargs), self._belongs, first=first)
                hooks = self._chain_hooks(steps, (args, kwargs))
            else:
                hooks = self._site_hooks((args, kwargs))
            with hooks:
                result = guide(*args, **kwargs)
            if self._latest is None:
                raise InputError(f"the guide has no sample site named {self.site!r}")
            return result

        return regularized

    def model(self, model: Callable[..., Any]) -> Callable[..., Any]:
        """`model`, paying for the site's value at the multipliers that the guide last used."""

        @wraps(model, updated=())
        def regularized(*args: Any, **kwargs: Any) -> Any:
            with Hooks(after=self._pay):
                return model(*args, **kwargs)

        return regularized

    def step(self) -> None:
        """Move the multipliers by `step_size` times the latest batch's violation per item."""
        problem = self._latest_batch()
        system = problem.system
        excess = (problem.expectations - system.bounds) / system.layout.items
        moved = np.clip(problem.multipliers + self.step_size * excess, 0, system.slacks)
        self.multipliers = system.corpus_multipliers(moved)

    def solve(self) -> None:
        """In place of `step`, where the latest batch was all the data: set the multipliers to its optimum."""
        problem = self._latest_batch()
        problem.solve(self.multipliers, freeze_corpus=False)
        self.multipliers = problem.system.corpus_multipliers(problem.multipliers)

    def report(self) -> tuple[ConstraintReport, ...]:
        """The constraints on the latest batch. Run the guide on all the data first for the whole picture."""
        return self._latest_batch().report()

    def _latest_batch(self) -> Problem:
        if self._latest is None:
            raise InputError("run the regularized guide first, for example by one step of SVI")
        return self._latest

    def _belongs(self, name: str) -> bool:
        if not isinstance(self.site, str):
            return name in self.site
        return re.fullmatch(r"\d+".join(map(re.escape, self.site.split("{}"))), name) is not None

    def _site_hooks(self, call: _Call) -> Hooks:
        earlier: list[Message] = []

        def before(message: Message) -> None:
            if message["name"] == self.site:
                _refuse_enumerated_parents(message, earlier)
                self._tilt_site(message, call)

        return Hooks(before=before, after=earlier.append)

    def _tilt_site(self, message: Message, call: _Call) -> None:
        logits, dim = logits_of(message), self._variable_dim(message)

        def arranged(values: torch.Tensor) -> torch.Tensor:
            """[..., C] to [..., K, C]; a plate's dim counts from the left of the categories."""
            return values[..., None, :] if dim is None else values.movedim(dim - 1, -2)

        shape = arranged(logits).shape
        table = arranged(logits).detach().cpu().double().reshape(-1, *shape[-2:]).numpy()
        unmasked = arranged(mask_of(message, logits.shape[:-1])[..., None]).reshape(-1, shape[-2], 1).numpy()
        problem: Problem | None = None
        if unmasked.all():
            with suppress(SharedOutcomesError):
                possible = np.asarray((table > -np.inf).any(1))
                item, value = np.nonzero(possible)
                context = self._context(SiteOutcomes(item, value, *call))
                problem = SharedProblem(self.constraints, context, possible, table)
        problem = problem or self._separate((table > -np.inf) & unmasked, partial(_independent, table), call)
        penalties = self._solved(problem).to(logits).reshape(shape)
        self._penalties[message["name"]] = (
            penalties[..., 0, :] if dim is None else penalties.movedim(-2, dim - 1)
        )
        message["fn"] = dist.Categorical(logits=logits - self._penalties[message["name"]])

    def _chain_hooks(self, steps: Sequence[Step], call: _Call) -> Hooks:
        names = [step.name for step in steps]
        if not isinstance(self.site, str) and (absent := [name for name in self.site if name not in names]):
            raise InputError(f"the guide has no sample site named {absent[0]!r}")
        if not steps:
            return Hooks()
        batch = steps[0].mask.shape
        tables = [step.table.reshape(-1, *step.table.shape[-2:]) for step in steps]
        detached = [table.detach().cpu().double() for table in tables]
        possible = _stacked(
            [
                (table > -torch.inf).any(1) & s.mask.reshape(-1, 1)
                for table, s in zip(detached, steps, strict=True)
            ]
        )
        problem = self._separate(possible, partial(_chained, detached), call)
        penalties = _by_step(self._solved(problem).to(tables[0]), tables)
        # These keep their gradients: each is part of the distribution that the guide draws from.
        tilts = [tilt.reshape(*batch, -1) for tilt in forward_backward.backward(tables, penalties)]
        self._penalties = {name: p.reshape(*batch, -1) for name, p in zip(names, penalties, strict=True)}
        drawn: list[torch.Tensor] = []

        def before(message: Message) -> None:
            if self._belongs(message["name"]):
                index, logits = len(drawn), logits_of(message)
                if names[index : index + 1] != [message["name"]]:
                    raise InputError(f"site {message['name']!r}: a chain's sites cannot depend on its values")
                steps[index].check(logits, drawn[-1] if drawn else None)
                message["fn"] = dist.Categorical(logits=logits + tilts[index])

        return Hooks(before=before, after=lambda m: drawn.append(m["value"]) if m["name"] in names else None)

    def _separate(self, possible: Booleans, infer: Inference, call: _Call) -> Problem:
        item, variable, value = np.nonzero(possible)
        context = self._context(VariableOutcomes(item, value, *call, variable))
        return SeparateProblem(self.constraints, context, possible, infer)

    def _context(self, outcomes: SiteOutcomes) -> Any:
        return self._outcomes(outcomes) if self._outcomes else outcomes

    def _solved(self, problem: Problem) -> torch.Tensor:
        """The penalties [D, K, C] of the new batch, at the present multipliers of the corpus."""
        penalties = problem.solve(self.multipliers, freeze_corpus=True)
        self._latest = problem
        return torch.from_numpy(penalties)

    def _variable_dim(self, message: Message) -> int | None:
        if self._variable_plate is None:
            return None
        dims = {frame.name: frame.dim for frame in message["cond_indep_stack"] if frame.vectorized}
        if self._variable_plate not in dims:
            raise InputError(
                f"site {self.site!r} is not in a plate named {self._variable_plate!r}; it is in {list(dims)}"
            )
        return int(dims[self._variable_plate])

    def _pay(self, message: Message) -> None:
        name = message["name"]
        if self._belongs(name):
            if name not in self._penalties:
                raise InputError(
                    f"run the regularized guide, with site {name!r}, before the regularized model"
                )
            pyro.factor(f"{name}_constraints", -Vindex(self._penalties[name])[..., message["value"]])


def _refuse_enumerated_parents(message: Message, earlier: Sequence[Message]) -> None:
    """A parent's values would be counted as items, each as likely as the next."""
    shape, seen = logits_of(message).shape[:-1], set()
    for site in reversed(earlier):
        infer = site["infer"]
        dim = infer.get("_enumerate_dim")
        in_parallel = dim is not None and dim not in seen and -dim <= len(shape) and shape[dim] > 1
        seen.add(dim)
        if in_parallel or (infer.get("enumerate") == "sequential" and "_enum_total" in infer):
            raise InputError(
                f"site {message['name']!r} {'depends on' if in_parallel else 'follows'} the enumerated site "
                f"{site['name']!r}, so it cannot be constrained alone. Name the whole chain, as in "
                f"Regularizer([..., {site['name']!r}, {message['name']!r}], constraints), and let features "
                "pick their steps by `outcomes.variable`"
            )


def _independent(logits: Floats, penalties: Floats) -> tuple[Floats, float]:
    log_normalisers = logsumexp(logits - penalties, axis=-1, keepdims=True)
    return np.exp(logits - penalties - log_normalisers), float(log_normalisers.sum())


def _chained(tables: Sequence[torch.Tensor], penalties: Floats) -> tuple[Floats, float]:
    marginals, log_normalisers = forward_backward.marginals(
        tables, _by_step(torch.from_numpy(penalties), tables)
    )
    return _stacked(marginals), float(log_normalisers.sum())


def _by_step(values: torch.Tensor, tables: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    """[D, K, C] to each step's [D, C], of its own number of categories."""
    return [values[:, step, : table.shape[-1]] for step, table in enumerate(tables)]


def _stacked(steps: Sequence[torch.Tensor]) -> Any:
    """The inverse of `_by_step`, as an array padded with zeros."""
    return torch.nn.utils.rnn.pad_sequence([step.T for step in steps]).permute(2, 1, 0).numpy()
