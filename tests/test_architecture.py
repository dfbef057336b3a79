"""The import directions of docs/architecture.md, and that light commands stay light."""

import ast
import configparser
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ("relextract", "corpora", "constraints", "community")
MAY_IMPORT = {
    "relextract/resources": {"resources", "__version__"},
    "corpora": {"corpora", "resources"},
    "constraints": {"constraints", "resources"},
    "community": {"community", "corpora", "resources"},
}
HEAVY = {"torch", "pyro", "spacy", "stanza", "nltk", "sklearn", "scipy", "transformers", "matplotlib"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def our_imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for name in imports(path):
            top, _, rest = name.partition(".")
            assert top not in SOURCES[1:], f"{path}: {top} is installed as relextract.{top}"
            if top == "relextract":
                yield path.relative_to(ROOT).as_posix(), rest.partition(".")[0]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_import_directions(folder):
    assert [(path, part) for path, part in our_imports(folder) if part not in MAY_IMPORT[folder]] == []


def test_no_library_imports_the_command_line():
    importers = {path for path, part in our_imports("relextract") if part == "cli"}
    assert {path for path in importers if "/cli/" not in path} == {"relextract/__main__.py"}


def test_setup_lists_every_package():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    folders = {
        path.parent.relative_to(ROOT).parts for name in SOURCES for path in (ROOT / name).rglob("*.py")
    }
    packages = {".".join(parts if parts[0] == "relextract" else ("relextract", *parts)) for parts in folders}
    assert set(setup["options"]["packages"].split()) == packages


@pytest.mark.parametrize(
    "arguments", [["--help"], ["convert", "tests/samples/teams.docx"], ["summarize", "LICENSE.absent"]]
)
def test_no_heavy_package_is_imported_before_it_is_needed(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "relextract", *arguments]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & HEAVY
