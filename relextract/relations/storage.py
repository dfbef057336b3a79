"""The saved form of a relation model."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from relextract.constraints.constraint import Constraint
from relextract.constraints.families import Thresholds
from relextract.constraints.system import check_constraints
from relextract.relations.stage import Stage
from relextract.resources.errors import InputError
from relextract.resources.stored import load_model, save_model
from relextract.syntax.parse import Parser

if TYPE_CHECKING:
    from relextract.relations.model import RelationModel
    from relextract.relations.program import RelationProgram

KIND = "relation-model"
VERSION = 2

Model = TypeVar("Model", bound="RelationModel")


def write(model: "RelationModel", stages: Mapping[str, Stage], folder: str | Path) -> None:
    import torch

    stored = {name: stage.to_stored() for name, stage in stages.items()}
    settings = {
        "options": {
            "relations": model.relations,
            "seed": model.seed,
            "restarts": model.restarts,
            "preset": model.preset.name,
            "without": model.without,
            "features": model.features.names,
            "inference": model.inference,
            **(asdict(model.schedule) if model.inference == "svi" else {}),
        },
        "parser": model.parser if isinstance(model.parser, str) else {"own": model.parser.name},
        "own_program": model.own_program.__name__ if model.own_program else None,
        "thresholds": asdict(model.thresholds),
        "own_constraints": [_outline(constraint) for constraint in model.own_constraints],
        "stages": {name: stage for name, (stage, _) in stored.items()},
    }
    tensors = {
        f"{name}.{key}": torch.tensor(np.array(values, order="C"))
        for name, (_, arrays) in stored.items()
        for key, values in arrays.items()
    }
    save_model(folder, KIND, VERSION, settings, tensors)


def read(
    model_class: type[Model],
    folder: str | Path,
    constraints: Sequence[Constraint[Any]],
    parser: str | Parser | None,
    program: "type[RelationProgram] | None",
) -> tuple[Model, dict[str, Stage]]:
    """An unfitted model with the saved options, and its stages."""
    check_constraints(constraints)
    settings, tensors = load_model(folder, KIND, VERSION)
    try:
        if parser is None and not isinstance(settings["parser"], str):
            raise InputError(
                f"it was fitted with your own parser {settings['parser']['own']!r}; pass parser="
            )
        if program is None and settings.get("own_program"):
            raise InputError(f"it was fitted with your own program {settings['own_program']}; pass program=")
        model = model_class(
            **settings["options"],
            parser=parser or settings["parser"],
            program=program,
            thresholds=Thresholds(**settings["thresholds"]),
            constraints=_matched(settings["own_constraints"], constraints),
        )
        return model, {
            name: Stage.from_stored(
                settings["stages"][name],
                {k.partition(".")[2]: v.numpy() for k, v in tensors.items() if k.startswith(f"{name}.")},
                model.relations,
                model.preset.emissions,
            )
            for name in model.preset.stages
        }
    except InputError as error:
        raise InputError(f"{folder}: cannot load the model: {error}") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: damaged model ({type(error).__name__}: {error})") from error


def _outline(constraint: Constraint[Any]) -> dict[str, Any]:
    return {
        "name": constraint.name,
        "sense": constraint.sense,
        "bound": float(constraint.bound),
        "slack": float(constraint.slack),
        "per_item": constraint.per_item,
        "pooled": constraint.pooled,
    }


def _matched(saved: Sequence[Mapping[str, Any]], given: Sequence[Constraint[Any]]) -> list[Constraint[Any]]:
    """The given constraints in their saved order, provided that they are the ones that were fitted."""
    by_name = {constraint.name: constraint for constraint in given}
    names = [outline["name"] for outline in saved]
    if missing := [name for name in names if name not in by_name]:
        raise InputError(
            f"it was fitted with your own constraints ({', '.join(missing)}), whose code is not saved; "
            "pass them again, as in RelationModel.load(folder, constraints=[...])"
        )
    if extra := [name for name in by_name if name not in names]:
        raise InputError(f"it was fitted without {', '.join(extra)}; fit again to add a constraint")
    for outline in saved:
        for key, value in _outline(by_name[outline["name"]]).items():
            if value != outline[key]:
                raise InputError(
                    f"constraint {outline['name']} was fitted with {key} {outline[key]}, not {value}"
                )
    return [by_name[name] for name in names]
