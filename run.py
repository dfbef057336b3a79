"""Runs relextract from this checkout, first setting up `.venv` with the locked versions.

python run.py fit --relations 10     any relextract command
python run.py test                   the tests; further arguments go to pytest
"""

# So that an old Python gets as far as being told that it is too old.
from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"
PIP = [str(PYTHON), "-m", "pip", "install", "--constraint", str(LOCK)]

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
SUPPORTED = (
    "Python 3.11 to 3.14 on Linux (x86-64 or ARM64, glibc 2.28 or later), "
    "macOS 14 or later on Apple silicon, and Windows on x86-64"
)
TORCH_INDEX_VARIABLE = "RELEXTRACT_TORCH_INDEX"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def unsupported() -> str | None:
    """What keeps the locked versions from installing here, if anything."""

    def number(version: str) -> tuple[int, ...]:
        return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())

    if not OLDEST_PYTHON <= number(platform.python_version()) <= NEWEST_PYTHON:
        return f"Python {platform.python_version()}"
    system, machine = platform.system(), platform.machine()
    if system == "Linux":
        library, version = platform.libc_ver()
        if machine not in ("x86_64", "aarch64") or library != "glibc" or number(version) < (2, 28):
            return f"Linux on {machine} with {f'{library} {version}' if library else 'no glibc'}"
    elif system == "Darwin":
        version = platform.mac_ver()[0]
        if machine != "arm64" or number(version) < (14,):
            return f"a Python for {machine} on macOS {version}"
    elif sysconfig.get_platform() != "win-amd64":
        return f"a Python for {sysconfig.get_platform()}"
    return None


def succeeds(command: list[str]) -> bool:
    """Run a step of the setup. Its progress goes to standard error, apart from the command's results."""
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def install_torch() -> None:
    """Take the CPU build on Linux, where PyPI's build brings CUDA. Failing that, leave it to PyPI."""
    index = os.environ.get(TORCH_INDEX_VARIABLE, CPU_INDEX if platform.system() == "Linux" else "")
    options = ["--no-deps", "--retries", "1", "--timeout", "20", "--index-url", index]
    if index and not succeeds([*PIP, *options, "torch"]):
        print(
            f"PyTorch could not be had from {index}, so it comes from the usual index. On Linux that build "
            "downloads about 2.7 GB of CUDA libraries, which relextract does not need. To avoid them, "
            f"press Ctrl-C and set {TORCH_INDEX_VARIABLE} to a mirror of PyTorch's CPU index.",
            file=sys.stderr,
        )


def set_up(for_tests: bool) -> None:
    """Install what is needed, unless this lock file has already been installed in full."""
    digest = hashlib.sha256(LOCK.read_bytes() + (ROOT / "setup.cfg").read_bytes()).hexdigest()[:16]
    stamp = ENVIRONMENT / f"installed-{digest}{'-test' * for_tests}"
    if stamp.exists():
        return
    if here := unsupported():
        sys.exit(f"The locked versions need {SUPPORTED}. This is {here}. See docs/install.md.")

    def step(*command: str) -> None:
        if not succeeds(list(command)):
            sys.exit(f"Setting up failed at: {' '.join(command)}")

    print(f"Installing into {ENVIRONMENT} (once; a few minutes)", file=sys.stderr)
    step(sys.executable, "-m", "venv", str(ENVIRONMENT))
    install_torch()
    step(*PIP, "--editable", ".[test]" if for_tests else ".")
    if for_tests:
        # The tests read one file of cdlib as a reference, and need none of its many dependencies.
        step(*PIP, "--no-deps", "cdlib")
    stamp.touch()


def main(arguments: list[str]) -> int:
    for_tests = arguments[:1] == ["test"]
    set_up(for_tests)
    if for_tests:
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([PYTHON, "-m", "relextract", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
