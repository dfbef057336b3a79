"""Pins the public names, arguments and flags. `python tests/releases/test_surface.py` prints them.

A line of surface.txt may gain optional arguments or choices. It may never lose or change any.
"""

import dataclasses
import enum
import importlib
import inspect
from pathlib import Path

import click

from relextract.cli.main import cli

PUBLIC_MODULES = """
    relextract relextract.archive relextract.baselines relextract.best relextract.community
    relextract.constraints relextract.corpora relextract.corpora.transcripts relextract.detection
    relextract.evaluation relextract.features relextract.relations relextract.report relextract.syntax
    relextract.community.plots relextract.relations.plots
""".split()


def signature(function):
    def plain(parameter):
        simple = parameter.default is parameter.empty or isinstance(
            parameter.default, str | int | float | tuple | None
        )
        return parameter.replace(annotation=parameter.empty, default=parameter.default if simple else ...)

    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([plain(p) for p in parameters if p.name != "self"]))


def members(cls):
    names = {name for base in cls.__mro__ if base.__module__.startswith("relextract") for name in vars(base)}
    fields = {field.name for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    return sorted(name for name in names - fields if not name.startswith("_"))


def python_surface():
    described = {}
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in sorted(module.__all__):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not callable(value) or (inspect.isclass(value) and issubclass(value, BaseException)):
                yield path
            elif described.setdefault(value, path) != path:
                yield f"{path} is {described[value]}"
            else:
                yield path + ("" if isinstance(value, enum.EnumMeta) else signature(value))
                for member in members(value) if inspect.isclass(value) else ():
                    attribute = getattr(value, member)
                    yield f"{path}.{member}" + (signature(attribute) if callable(attribute) else "")


def command_surface(command=cli, path="relextract"):
    for parameter in command.params:
        choices = "|".join(getattr(parameter.type, "choices", ()))
        yield " ".join([path, *parameter.opts, *parameter.secondary_opts, choices]).strip()
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_surface(command.get_command(context, name), f"{path} {name}")


def test_the_public_surface_is_the_pinned_one():
    pinned = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()
    assert [*python_surface(), *command_surface()] == pinned


if __name__ == "__main__":
    print(*python_surface(), *command_surface(), sep="\n")
