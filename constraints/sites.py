"""A Pyro site as the constraints see it: its outcomes, its mask, and hooks around its draw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pyro.distributions as dist
import torch
from pyro.poutine.messenger import Messenger

from relextract.constraints.layout import Integers
from relextract.resources.errors import InputError

Message = Any
"""Pyro's record of one sample statement."""


class SharedOutcomesError(InputError):
    """A feature asked for the variable of outcomes that were listed once for all variables."""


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

    @property
    def variable(self) -> Integers:
        """Each outcome's step of the chain, or its element of `variable_plate`.

        Once a feature reads this, all features are given every variable's outcomes apart.
        """
        raise SharedOutcomesError("these outcomes are shared by all the variables of their item")


@dataclass(frozen=True)
class VariableOutcomes(SiteOutcomes):
    """Outcomes that each belong to one variable."""

    owner: Integers

    @property
    def variable(self) -> Integers:
        return self.owner


class Hooks(Messenger):
    """Calls back just before and just after each sample statement."""

    def __init__(
        self,
        *,
        before: Callable[[Message], None] | None = None,
        after: Callable[[Message], None] | None = None,
    ) -> None:
        super().__init__()
        self.before, self.after = before, after

    def _pyro_sample(self, message: Message) -> None:
        if self.before:
            self.before(message)

    def _pyro_post_sample(self, message: Message) -> None:
        if self.after:
            self.after(message)


def logits_of(message: Message) -> torch.Tensor:
    """[..., categories], normalised."""
    if not isinstance(message["fn"], dist.Categorical):
        raise InputError(f"site {message['name']!r} must be Categorical, not {type(message['fn']).__name__}")
    logits: torch.Tensor = message["fn"].logits
    return logits


def mask_of(message: Message, batch: torch.Size) -> torch.Tensor:
    """[*batch]: false where `poutine.mask` switches the site off."""
    mask = torch.as_tensor(True if message["mask"] is None else message["mask"])
    try:
        return mask.bool().cpu().expand(batch)
    except RuntimeError:
        raise InputError(
            f"site {message['name']!r}: its mask has shape {list(mask.shape)}, but its batch has "
            f"{list(batch)}; a mask cannot depend on an enumerated value"
        ) from None
