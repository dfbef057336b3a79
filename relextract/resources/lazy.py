"""Exports that are imported on first use, so that a command pays only for the packages that it needs."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any


def lazy_exports(package: str, modules: Mapping[str, Iterable[str]]) -> Callable[[str], Any]:
    """A module-level `__getattr__` that finds each name in the module under which it is listed.

    Modules are named from `relextract` down.
    """
    homes = {name: module for module, names in modules.items() for name in names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"relextract.{homes[name]}"), name)

    return find
