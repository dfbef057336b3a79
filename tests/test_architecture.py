"""Every package is installed, and light commands stay light. `.ci/lint` checks the layers."""

import configparser
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ("relextract", "corpora", "constraints", "community")
HEAVY = {"torch", "pyro", "spacy", "stanza", "nltk", "sklearn", "scipy", "transformers", "matplotlib"}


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
