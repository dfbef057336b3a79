"""Refuses an output path before any work is spent on it."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from relextract.archive.inputs import STANDARD_INPUT
from relextract.resources.errors import OutputError


def check_output(path: str | Path, inputs: Iterable[str | Path]) -> None:
    """Raise an `OutputError` unless a file can be written at `path` without replacing an input."""
    target = Path(os.path.realpath(path))
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():
            return
        if target.is_dir() or str(path).endswith(("/", os.sep)):
            raise OutputError(f"{path}: is a folder; name a file, such as {Path(path, 'decisions.html')}")
        if any(_is_same_file(source, target) for source in inputs):
            raise OutputError(f"{path}: is one of the inputs, and is never overwritten; choose another name")
        if target.exists() and not os.access(target, os.W_OK):
            raise OutputError(f"{path}: cannot write: the file is read-only")
        # Only an attempt tells: permissions say nothing of read-only disks and network shares.
        tempfile.TemporaryFile(dir=next(folder for folder in target.parents if folder.exists())).close()
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror or error}") from error


def _is_same_file(source: str | Path, target: Path) -> bool:
    """True also through links, in another case of letters, and for a file redirected to standard input."""
    try:
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else Path(source).stat()
        return os.path.samestat(status, target.stat())
    except (OSError, ValueError):
        return False
