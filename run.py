"""Runs relextract from this checkout, first setting up `.venv` with the locked versions.

python run.py fit --relations 10     any relextract command
python run.py test                   the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"


def set_up(for_tests: bool) -> None:
    """Install what is needed, unless this lock file has already been installed in full."""
    digest = hashlib.sha256(LOCK.read_bytes() + (ROOT / "setup.cfg").read_bytes()).hexdigest()[:16]
    stamp = ENVIRONMENT / f"installed-{digest}{'-test' * for_tests}"
    if stamp.exists():
        return
    print(f"Installing into {ENVIRONMENT} (once; a few minutes)", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--constraint", str(LOCK)]
    steps = [
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        [*pip, "--editable", ".[test]" if for_tests else "."],
    ]
    if for_tests:
        # The tests read one file of cdlib as a reference, and need none of its many dependencies.
        steps.append([*pip, "--no-deps", "cdlib"])
    for step in steps:
        if subprocess.run(step, cwd=ROOT, stdout=sys.stderr).returncode:
            sys.exit(f"Setting up failed at: {' '.join(step)}")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("relextract needs Python 3.11 or later")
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
