from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared_file():
    """Finds a file of ../shared, or skips the test."""

    def find(name):
        if not (SHARED / name).exists():
            pytest.skip(f"../shared/{name} is absent")
        return SHARED / name

    return find


@pytest.fixture(scope="session")
def ami(shared_file):
    from relextract.corpora import load_corpus

    return load_corpus(shared_file("corpora/ami_public_manual_1.6.2.zip"))


@pytest.fixture(scope="session")
def icsi(shared_file):
    from relextract.corpora import load_corpus

    return load_corpus(shared_file("corpora/icsi_bmr_bro.zip"))


@pytest.fixture(scope="session")
def example():
    from relextract.corpora import load_corpus

    return load_corpus()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RELEXTRACT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run_cli():
    """Runs the command line in this process. The result has exit_code, stdout and stderr."""
    from click.testing import CliRunner

    from relextract.cli.main import cli

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, [str(a) for a in arguments], input=input, catch_exceptions=False)

    return run
