"""run.py's choices. No test here installs anything."""

import importlib.util
import platform
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def run(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("run", Path(__file__).resolve().parents[1] / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ENVIRONMENT, module.steps = tmp_path, []
    module.succeeds = lambda command: module.steps.append(" ".join(command)) or True
    monkeypatch.delenv(module.TORCH_INDEX_VARIABLE, raising=False)
    return module


@pytest.fixture
def pretend(monkeypatch):
    def to_be(system="Linux", machine="x86_64", version="2.36", python="3.12.1"):
        monkeypatch.setattr(platform, "python_version", lambda: python)
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))
        monkeypatch.setattr(platform, "mac_ver", lambda: (version,))
        monkeypatch.setattr(sysconfig, "get_platform", lambda: f"win-{machine}")

    return to_be


def test_linux_takes_the_cpu_build_first_and_once(run, pretend):
    pretend()
    run.set_up(False)
    run.set_up(False)
    _, torch, rest = run.steps
    assert torch.endswith("/whl/cpu torch") and "--index-url" not in rest and "--quiet" not in rest


def test_without_that_index_it_says_so_and_goes_on(run, pretend, capsys):
    pretend()
    run.succeeds = lambda command: run.steps.append(command) or "--index-url" not in command
    run.set_up(False)
    assert "--editable" in run.steps[-1] and "2.7 GB of CUDA" in capsys.readouterr().err


@pytest.mark.parametrize("system", [("Darwin", "arm64", "15.1"), ("Windows", "amd64")])
def test_elsewhere_the_usual_index_has_the_right_build(run, pretend, system):
    pretend(*system)
    run.set_up(False)
    assert len(run.steps) == 2


@pytest.mark.parametrize(
    ("system", "named"),
    [
        ({"python": "3.10.4"}, "Python 3.10.4"),
        ({"python": "3.15.0"}, "Python 3.15.0"),
        ({"version": "2.17"}, "glibc 2.17"),
        ({"version": ""}, "no glibc"),
        ({"machine": "armv7l"}, "armv7l"),
        ({"system": "Darwin", "version": "14.2"}, "x86_64 on macOS"),
        ({"system": "Darwin", "machine": "arm64", "version": "13.6"}, "macOS 13.6"),
        ({"system": "Windows", "machine": "arm64"}, "win-arm64"),
    ],
)
def test_an_unsupported_system_is_told_before_any_download(run, pretend, system, named):
    pretend(**system)
    with pytest.raises(SystemExit, match=rf"need Python 3.11 to 3.14 .* This is .*{named}"):
        run.set_up(False)
    assert run.steps == []
