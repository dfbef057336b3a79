import os
import subprocess
import sys
from pathlib import Path

import pytest

from relextract.resources.atomic import write_atomically
from relextract.resources.errors import OutputError

SAMPLE = Path(__file__).resolve().parents[1] / "samples" / "teams.vtt"
LONG = "n" * 300

pytestmark = pytest.mark.skipif(os.name != "posix", reason="links and devices")


@pytest.fixture(autouse=True)
def beside_a_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loop").symlink_to("loop")


@pytest.mark.parametrize("path", ["loop", "loop/out", LONG, f"new/{LONG}"], ids=lambda path: path[:8])
@pytest.mark.parametrize("command", [["convert", SAMPLE], ["summarize", SAMPLE], ["fit"], ["evaluate"]])
def test_an_impossible_output_is_refused_before_any_work(run_cli, command, path):
    result = run_cli(*command, "-o", path)
    assert result.exit_code == 1 and result.stderr.startswith(f"relextract: error: {path}: cannot write")
    with pytest.raises(OutputError):
        write_atomically(path, "text")
    assert [file.name for file in Path().iterdir()] == ["loop"]


@pytest.mark.parametrize("path", ["loop", LONG], ids=lambda path: path[:8])
@pytest.mark.parametrize("command", ["convert", "summarize", "fit", "evaluate"])
def test_an_impossible_input_is_named(run_cli, command, path):
    result = run_cli(command, path, "-o", "out.json")
    assert result.exit_code == 1 and f"relextract: error: {path}" in result.stderr


def test_the_longest_name_can_be_written():
    write_atomically("🙂" * 63, "text")
    assert Path("🙂" * 63).read_bytes() == b"text"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["convert", SAMPLE], ["--version"]])
def test_a_full_standard_output_is_one_line(arguments):
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "relextract", *arguments]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr == "relextract: error: standard output: cannot write: No space left on device\n"
