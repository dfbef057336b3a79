"""Refuses an output path before any work is spent on it."""

import os
import sys
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from relextract.resources.atomic import real_path
from relextract.resources.errors import OutputError

STANDARD_INPUT = "-"


def check_output(
    path: str | Path, inputs: Collection[str | Path] = (), *, files: Iterable[str] | None = None
) -> None:
    """Raise an `OutputError` unless `path` can be written without harm to `inputs`. Nothing is created.

    `path` is a file, or with `files` the folder into which those will be written.
    """
    try:
        if files is None:
            _check_file(path, inputs)
        else:
            folder = real_path(path)
            _check_place(path, folder)
            if any(folder.is_relative_to(real_path(s)) for s in inputs if os.path.isdir(s)):  # noqa: PTH112
                raise OutputError(f"{path}: results here would be read as part of the corpus; choose another")
            for name in files:
                _check_file(Path(path, name), inputs)
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror or error}") from error


def _check_file(path: str | Path, inputs: Iterable[str | Path]) -> None:
    target = real_path(path)
    if Path(path).is_char_device() or Path(path).is_fifo():
        return
    if target.is_dir() or str(path).endswith(("/", os.sep)):
        raise OutputError(f"{path}: is a folder; name a file")
    if any(_holds(source, target) for source in inputs):
        raise OutputError(
            f"{path}: is one of the inputs or is part of the corpus, and is never overwritten; choose another"
        )
    if target.exists() and not os.access(target, os.W_OK):
        raise OutputError(f"{path}: cannot write: the file is read-only")
    _check_place(path, target.parent)


def _check_place(path: str | Path, folder: Path) -> None:
    existing = next(place for place in (folder, *folder.parents) if place.exists())
    if not existing.is_dir():
        raise OutputError(f"{path}: cannot write: {existing} is not a folder")
    # Only an attempt tells: permissions say nothing of read-only disks and network shares.
    tempfile.TemporaryFile(dir=existing).close()


def _holds(source: str | Path, target: Path) -> bool:
    """True also through links, in another case of letters, and for a file redirected to standard input."""
    try:
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else Path(source).stat()
        return os.path.samestat(status, target.stat()) or target.is_relative_to(real_path(source))
    except (OSError, ValueError):
        return False
