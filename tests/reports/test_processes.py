"""What only a real process shows: signals, terminals, a full disk, and runs side by side."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")

LAUNCHER = """
import pathlib, signal, sys, keyword_summarizer
from relextract.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # A test run in the background ignores it.
sys.modules["relextract.pipeline"] = keyword_summarizer.pipeline(pathlib.Path("journal").resolve())
{prelude}
main()
"""


@pytest.fixture
def start(tmp_path, empty_cache):
    """Starts `relextract summarize` on the stand-in summarizer, in a process group of its own."""
    processes = []

    def launch(*arguments, prelude="", environment=(), **streams):
        command = [sys.executable, "-c", LAUNCHER.format(prelude=prelude), "summarize", *map(str, arguments)]
        paths = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
        variables = os.environ | {"PYTHONPATH": paths, **dict(environment)}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        options = {"cwd": tmp_path, "env": variables, "encoding": "utf-8", "start_new_session": True}
        processes.append(subprocess.Popen(command, **options, **streams))
        return processes[-1]

    yield launch
    (tmp_path / "go on").touch()
    for process in processes:
        process.kill()


def finish(process):
    """Returns only when every process that shares the pipes, such as a worker, has ended."""
    stdout, stderr = process.communicate(timeout=120)
    assert "Traceback" not in (stderr or "")
    return process.returncode, stdout, stderr


def wait_for_calls(summarizer, number):
    for _ in range(2400):
        if len(summarizer.calls()) >= number:
            return
        time.sleep(0.05)
    pytest.fail("the run never got that far")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_an_interrupted_run_leaves_no_trace_and_resumes(start, transcript, summarizer, tmp_path, how, jobs):
    paths = [transcript("a.json"), transcript("b.json", "HANG"), transcript("c.json", "HANG on")]
    log = tmp_path / "out" / "log.json"
    log.parent.mkdir()
    log.write_bytes(b"old")
    process = start(*paths, "-o", log, "--jobs", jobs)
    wait_for_calls(summarizer, 1 + jobs)
    if how == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
        assert finish(process) == (130, "", "relextract: error: interrupted\n")
    else:
        process.kill()
        assert finish(process)[0] == -signal.SIGKILL
    assert [(path.name, path.read_bytes()) for path in log.parent.iterdir()] == [("log.json", b"old")]

    (tmp_path / "go on").touch()
    assert finish(start(*paths, "-o", log))[0] == 0
    assert [meeting["id"] for meeting in json.loads(log.read_bytes())["meetings"]] == ["a", "b", "c"]
    assert [id for id, _ in summarizer.calls()].count("a") == 1


def test_a_kill_while_writing_keeps_the_old_report(start, transcript, tmp_path):
    (tmp_path / "log.html").write_bytes(b"old")
    prelude = "import os; os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)"
    assert finish(start(transcript("a.json"), "-o", "log.html", prelude=prelude))[0] == -signal.SIGKILL
    assert (tmp_path / "log.html").read_bytes() == b"old"


def test_a_disk_that_fills_up_keeps_the_old_report(start, transcript, tmp_path):
    log = tmp_path / "out" / "log.html"
    log.parent.mkdir()
    log.write_bytes(b"old")
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
    process = start(
        transcript("a.json"), "-o", log, prelude=prelude, environment={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    status, _, stderr = finish(process)
    assert status == 1 and f"error: {log}: cannot write" in stderr
    assert [(path.name, path.read_bytes()) for path in log.parent.iterdir()] == [("log.html", b"old")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_one_message(start, transcript):
    with Path("/dev/full").open("wb") as full:
        status, _, stderr = finish(start(transcript("a.json"), stdout=full))
    assert status == 1 and stderr.count("\n") == 1 and "standard output: cannot write" in stderr


def test_a_closed_pipe_ends_the_run_quietly(start, transcript):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(transcript("a.json"), stdout=writer)
    os.close(writer)
    assert finish(process)[2] == ""


def test_a_file_on_standard_input_is_not_overwritten(start, transcript):
    path = transcript("a.json")
    with path.open("rb") as file:
        status, _, stderr = finish(start("-", "-o", path, stdin=file))
    assert status == 1 and "is one of the inputs" in stderr


def test_two_runs_share_a_cache(start, transcript, summarizer, tmp_path):
    paths = [transcript("first.json", "HANG"), *(transcript(f"{n}.json") for n in range(20))]
    runs = [start(*paths, "--format", "markdown") for _ in range(2)]
    wait_for_calls(summarizer, 2)
    (tmp_path / "go on").touch()
    one, other = map(finish, runs)
    assert one == other and (one[0], one[2]) == (0, "")
    calls = summarizer.calls()
    assert finish(start(*paths, "--format", "markdown")) == one and summarizer.calls() == calls


def on_terminal(start, *arguments, while_running=lambda: None, **environment):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    environment = {"TERM": "xterm", "NO_COLOR": ""} | environment
    process = start(*arguments, stdout=terminal, stderr=terminal, environment=environment)
    os.close(terminal)
    while_running()
    shown = b""
    with suppress(OSError):  # Linux reports the end of a terminal's output as an error.
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert finish(process)[0] == 0
    return shown.decode()


def test_a_terminal_gets_colour_unless_it_is_declined(start, transcript):
    assert "\x1b[1;33mship" in on_terminal(start, transcript("a.json"))
    assert "\x1b" not in on_terminal(start, transcript("a.json"), NO_COLOR="1")


def test_a_terminal_gets_a_progress_bar_on_long_work(start, transcript, summarizer, tmp_path):
    def outlast_the_bars_delay():
        wait_for_calls(summarizer, 1)
        time.sleep(1.1)
        (tmp_path / "go on").touch()

    paths = [transcript("a.json", "HANG"), transcript("b.json")]
    assert "Meetings:  50%" in on_terminal(start, *paths, while_running=outlast_the_bars_delay)
