"""The variants of an ablation, each as its changes to the options of `RelationModel`."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from itertools import combinations
from typing import Any

from relextract.constraints.families import FAMILIES
from relextract.relations import RelationModel
from relextract.resources.errors import InputError, check_choice

FULL = "full"
Options = Mapping[str, Any]


def left_out(options: Options, *, subsets: bool) -> dict[str, Options]:
    """The model without each of its families in turn, or without every subset of them."""
    model = RelationModel(**options)
    own = [constraint.name for constraint in model.own_constraints]
    families = [*_families(model, options), *own]
    if not families:
        raise InputError("the model has no constraints to leave out")
    return {
        f"without {', '.join(dropped)}" if len(dropped) < max(len(families), 2) else "no constraints": {
            "without": [*model.without, *(name for name in dropped if name not in own)],
            **({"constraints": [c for c in model.own_constraints if c.name not in dropped]} if own else {}),
        }
        for size in range(1, len(families) + 1 if subsets else 2)
        for dropped in combinations(families, size)
    }


def swept(options: Options, sweep: Mapping[str, Iterable[float]]) -> dict[str, Options]:
    """One variant for each value of each named threshold, or of `relations`."""
    if not isinstance(sweep, Mapping):
        raise InputError("a sweep maps a threshold to its values, as in {'prevalence': [0.2, 0.5]}")
    thresholds = asdict(RelationModel(**options).thresholds)
    variants: dict[str, Options] = {}
    for given, listed in sweep.items():
        name = str(given).replace("-", "_")
        check_choice("threshold to sweep", name, [*thresholds, "relations"])
        values = list(listed) if isinstance(listed, Iterable) else []
        if not values or any(isinstance(value, str) for value in values):
            raise InputError(f"the sweep of {given} needs a list of numbers")
        for value in map(float, values):
            variants[f"{name.replace('_', '-')} {value:.12g}"] = (
                {"relations": int(value) if value.is_integer() else value}
                if name == "relations"
                else {"thresholds": {name: value}}
            )
    return variants


def changed(options: Options, changes: Options) -> dict[str, Any]:
    """The full model's options with a variant's changes. Thresholds that it does not name stay."""
    merged = {**options, **changes}
    if options.get("thresholds") and isinstance(changes.get("thresholds"), Mapping):
        merged["thresholds"] = {**asdict(RelationModel(**options).thresholds), **changes["thresholds"]}
    return merged


def _families(model: RelationModel, options: Options) -> list[str]:
    """The names that drop something when given to `without`. A preset's own are its constraints'."""
    names = [constraint.name for constraint in model.constraints()]
    found = []
    for family in dict.fromkeys([*FAMILIES, *names]):
        with suppress(InputError):
            reduced = RelationModel(**{**options, "without": [*model.without, family]})
            if len(reduced.constraints()) < len(names):
                found.append(family)
    return found
