"""Pins the public names, arguments and flags. `python tests/releases/test_surface.py` prints them.

surface.txt is today's. Each release's folder holds its own, which today's must still include.
"""

import ast
import dataclasses
import enum
import importlib
import inspect
from pathlib import Path

import click
import pytest

from relextract.cli.main import cli

PUBLIC_MODULES = """
    relextract relextract.archive relextract.baselines relextract.best relextract.community
    relextract.constraints relextract.corpora relextract.corpora.transcripts relextract.detection
    relextract.evaluation relextract.features relextract.relations relextract.report relextract.syntax
    relextract.community.plots relextract.relations.plots relextract.llm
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


def parameters_of(line):
    """(name, default) for the positional parameters and for the keyword ones, and the starred names."""
    arguments = ast.parse(f"def f({line.partition('(')[2]}: pass").body[0].args
    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
    positional, keywords = (
        [(name.arg, default and ast.unparse(default)) for name, default in zip(names, values, strict=True)]
        for names, values in ((arguments.args, defaults), (arguments.kwonlyargs, arguments.kw_defaults))
    )
    return positional, keywords, {star.arg for star in (arguments.vararg, arguments.kwarg) if star}


def includes(now, then):
    """Whether every call or command line that suited the line `then` suits the line `now`."""
    if "(" not in then or "(" not in now:
        words, old = (line.replace("|", " ").split() for line in (now, then))
        same_option = "|" in then and now.rpartition(" ")[0] == then.rpartition(" ")[0]
        return now == then or (same_option and set(old) <= set(words))
    if now.partition("(")[0] != then.partition("(")[0]:
        return False
    (positional, keywords, stars), (old_positional, old_keywords, old_stars) = map(parameters_of, (now, then))
    old, new = {*old_positional, *old_keywords}, {*positional, *keywords}
    kept = positional[: len(old_positional)] == old_positional and old <= new and old_stars <= stars
    return kept and all(default is not None for _, default in new - old)


@pytest.mark.parametrize("frozen", Path(__file__).parent.glob("*/surface.txt"), ids=lambda p: p.parent.name)
def test_todays_surface_includes_each_releases(frozen):
    today = [*python_surface(), *command_surface()]
    lines = frozen.read_text(encoding="utf-8").splitlines()
    assert [then for then in lines if not any(includes(now, then) for now in today)] == []


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        ("f(a, b=1, c=2, *, d=3, e=4)", True),
        ("f(a, c, b=1, *, d=3)", False),
        ("f(a, b=2, *, d=3)", False),
        ("f(a, b=1, *, d=3, e)", False),
        ("f(a, *, b=1, d=3)", False),
        ("f(a, b=1)", False),
    ],
)
def test_only_optional_parts_may_be_added(now, kept):
    assert includes(now, "f(a, b=1, *, d=3)") == kept


if __name__ == "__main__":
    print(*python_surface(), *command_surface(), sep="\n")
