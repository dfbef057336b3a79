"""Reads a guide's Markov chain ahead of its run, since each step's tilt depends on all later steps."""

from collections.abc import Callable
from dataclasses import dataclass

import pyro
import torch
from pyro.ops.indexing import Vindex
from pyro.util import get_rng_state, set_rng_state

from relextract.constraints.sites import Hooks, Message, logits_of, mask_of
from relextract.resources.errors import InputError

# Empty dimensions between the batch and the parent's values, so that a stray one is seen.
_SPACING = 2


@dataclass(frozen=True)
class Step:
    """A site of the chain: its logits [*batch, P, C] by its parent's value, and its mask [*batch]."""

    name: str
    table: torch.Tensor
    mask: torch.Tensor

    def check(self, logits: torch.Tensor, parent: torch.Tensor | None) -> None:
        """Raise an `InputError` unless the guide's real run gives these same logits."""
        table = self.table.detach()
        index = 0 if parent is None or table.shape[-2] == 1 else parent
        try:
            same = torch.allclose(logits.detach(), Vindex(table)[..., index, :], rtol=1e-4, atol=1e-4)
        except RuntimeError:
            same = False
        if not same:
            raise InputError(
                f"site {self.name!r} depends on more than the site before it in the chain. It may also use "
                "parameters, arguments, and values sampled before the chain; but no other enumerated site, "
                "no value set from outside the guide, and no vectorized particles of such values"
            )


def read_chain(run: Callable[[], object], belongs: Callable[[str], bool], *, first: bool) -> list[Step]:
    """The sites that belong, in the guide's order, from a hidden run with their values enumerated.

    The random generators are put back, so that the real run draws the same values before the chain.
    """
    parameters, state = len(pyro.get_param_store()), get_rng_state()
    steps = _enumerate(run, belongs)
    if first or len(pyro.get_param_store()) != parameters:
        # That run may have drawn initial parameters, which the real one will not.
        return read_chain(run, belongs, first=False)
    set_rng_state(state)
    return steps


def _enumerate(run: Callable[[], object], belongs: Callable[[str], bool]) -> list[Step]:
    steps: list[Step] = []

    def visit(message: Message) -> None:
        if not belongs(message["name"]):
            return
        logits = logits_of(message)
        batch = steps[0].mask.shape if steps else logits.shape[:-1]
        # Steps take turns at two dimensions, so a grandparent shows in the step's own.
        own, parent = (len(batch) + _SPACING + 1 + (len(steps) + turn) % 2 for turn in (0, 1))
        steps.append(Step(message["name"], _table(message, batch, parent), mask_of(message, batch)))
        message["value"] = torch.arange(logits.shape[-1], device=logits.device).view(-1, *[1] * (own - 1))

    try:
        with pyro.poutine.block(), Hooks(before=visit):
            run()
    except (RuntimeError, ValueError, IndexError, TypeError) as error:
        if not steps or isinstance(error, InputError):
            raise
        raise InputError(
            f"the guide failed with all values of {steps[-1].name!r} at once ({error}); write a chain as "
            "for Pyro's parallel enumeration, so that it broadcasts over dimensions on the left"
        ) from error
    return steps


def _table(message: Message, batch: torch.Size, parent: int) -> torch.Tensor:
    """From logits whose `parent`-th batch dimension from the right is the parent's, to [*batch, P, C]."""
    logits = logits_of(message)
    padded = logits.reshape(*[1] * max(0, parent + 1 - logits.dim()), *logits.shape)
    moved = padded.movedim(-parent - 1, -2)
    stray = moved.dim() - len(batch) - 2
    sizes = zip(moved.shape[:-2], (*[1] * stray, *batch), strict=True)
    if any(size not in (1, wanted) for size, wanted in sizes):
        raise InputError(
            f"site {message['name']!r} is not a step of a first-order chain: it must depend on no earlier "
            f"step but the last, and have the first step's batch shape {list(batch)}"
        )
    return moved.reshape(moved.shape[stray:]).expand(*batch, *moved.shape[-2:])
