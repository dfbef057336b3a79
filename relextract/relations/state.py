"""Keeps what a subclass of a program learns: its `pyro.param`s, modules and trainable tensors."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

import pyro
import torch

from relextract.constraints.layout import Floats
from relextract.relations.handlers import own_parameter
from relextract.resources.errors import InputError

_PYRO = threading.RLock()
"""Pyro's handlers and store, and Torch's generator, belong to the whole process."""


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Pyro for this thread alone, with a seeded generator. The caller's generator is put back."""
    with _PYRO, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


class Stateful:
    """Has a parameter store of its own. Attributes that are modules or need gradients are trained too."""

    _open_stores: ClassVar[list[Any]] = []

    def __init__(self) -> None:
        self._store: Any = {"params": {}, "constraints": {}}

    @contextmanager
    def scope(self) -> Iterator[None]:
        """In this block, `pyro.param` and `pyro.module` use the program's store and not the global one."""
        with _PYRO:
            if self._open_stores and self._open_stores[-1] is self._store:
                yield
                return
            self._open_stores.append(self._store)
            try:
                with pyro.get_param_store().scope(self._store):
                    yield
            finally:
                self._open_stores.pop()

    @contextmanager
    def _evaluating(self) -> Iterator[None]:
        """No gradients, no dropout, and the same draws every time."""
        with seeded(0), self.scope(), torch.no_grad():
            modules = [m for m in self._attributes().values() if isinstance(m, torch.nn.Module)]
            modes = {part: part.training for module in modules for part in module.modules()}
            for module in modules:
                module.eval()
            try:
                yield
            finally:
                for part, training in modes.items():
                    part.training = training

    def _attributes(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if isinstance(value, torch.nn.Module)
            or (isinstance(value, torch.Tensor) and value.requires_grad and value.is_leaf)
        }

    def _attribute_tensors(self) -> dict[str, torch.Tensor]:
        tensors = {}
        for name, value in self._attributes().items():
            if isinstance(value, torch.Tensor):
                tensors[f"self.{name}"] = value
            else:
                tensors |= value.state_dict(prefix=f"self.{name}.", keep_vars=True)
        return tensors

    def _register_attributes(self) -> None:
        for name, tensor in self._attribute_tensors().items():
            if tensor.requires_grad:
                own_parameter(name, tensor.view_as(tensor), tensor)


def added_tensors(program: Stateful) -> dict[str, torch.Tensor]:
    """Everything that the subclass learns, by name. Parameters of the store are unconstrained."""
    stored = {f"param.{name}": value for name, value in program._store["params"].items()}
    return stored | program._attribute_tensors()


def share_state(trained: Stateful, other: Stateful) -> None:
    """Make `other` use the very parameters of `trained`."""
    vars(other).update(trained._attributes(), _store=trained._store)


def restore_state(program: Stateful, saved: Mapping[str, Floats]) -> None:
    """Copy saved values into a program that has run once, so that all its parameters exist."""
    tensors = added_tensors(program)
    now, then = ({name: tuple(value.shape) for name, value in both.items()} for both in (tensors, saved))
    if different := sorted({name for name, _ in now.items() ^ then.items()}):
        raise InputError(
            f"{type(program).__name__} is not the program that was fitted: the parameters "
            f"{', '.join(different)} are missing, new or of another shape"
        )
    with torch.no_grad():
        for name, tensor in tensors.items():
            tensor.copy_(torch.tensor(saved[name]))
