"""The manual's Python examples run, its commands name real options, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from relextract import __version__
from relextract.cli.main import cli
from relextract.resources.tables import Table

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/samples/teams.vtt", tmp_path / "meeting.vtt")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)
    assert len(names) > 2


@pytest.mark.parametrize("page", PAGES)
def test_commands_name_real_options(page):
    lines = "".join(blocks(page, "sh|bash|console|shell")).replace("\\\n", " ")
    for line in re.findall(r"^(?:\$ )?(?:relextract|python3? run\.py) (?!test|-)([^|>\n]*)", lines, re.M):
        words, command = shlex.split(line, comments=True), cli
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(cli), words.pop(0))
            assert command, line
        options = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= options | {"--help"}, line


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page].read_text(encoding="utf-8"))
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


@pytest.mark.parametrize("number", [0, 1], ids=["summarize", "fit"])
def test_the_readme_shows_real_output(number, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = blocks("README.md", "console")[number].split("\n", 1)
    printed = CliRunner().invoke(cli, command.removeprefix("$ python3 run.py").split()).stdout
    # Another processor can move a percentage by a point, and settle a fit on other types.
    shown = shown.partition("   0 ")[0]
    assert re.sub(r"\d+%", "", printed).startswith(re.sub(r"\d+%", "", shown))


def test_tables_are_rewritten_from_their_commands():
    rewritten = runpy.run_path(ROOT / "docs/tables.py")["rewritten"]
    block = "<!-- output {}: relextract --version -->\n{}<!-- end of output -->\n".format
    fresh = f"```text\nrelextract, version {__version__}\n```\n"
    assert rewritten(block("a", "old\n") + block("b", "old\n"), ["b"]) == block("a", "old\n") + block(
        "b", fresh
    )


def test_a_marker_can_choose_among_the_tables():
    tables = [Table(name, ["System", "F"], [["whole", "1"]], ["A note."]).to_markdown() for name in "ABC"]
    block = "<!-- output a: relextract evaluate # tables 1 3 -->\n{}<!-- end of output -->".format
    rewritten = runpy.run_path(ROOT / "docs/tables.py")["rewritten"]
    page = rewritten(block(""), [], lambda command: "\n\n".join([*tables, "`seed:0`\n"]))
    assert page == block(f"{tables[0]}\n\n{tables[2]}\n\n`seed:0`\n".replace("A note.\n\n", ""))


@pytest.mark.parametrize("page", PAGES)
def test_every_table_marker_names_its_command(page):
    text = PAGES[page].read_text(encoding="utf-8")
    assert len(runpy.run_path(ROOT / "docs/tables.py")["BLOCK"].findall(text)) == text.count("<!-- output")
