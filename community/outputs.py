"""Checks, before any long work, that its result can be written."""

import os
from pathlib import Path

from relextract.resources.errors import OutputError


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Raise an `OutputError` unless a file, or a folder, can be written at `path`. Nothing is created."""
    try:
        existing = next(place for place in (path, *path.absolute().parents) if place.exists())
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror}") from error
    if existing.is_dir() != (folder or existing != path):
        raise OutputError(
            f"{path}: cannot write: {existing} is {'a' if existing.is_dir() else 'not a'} folder"
        )
    if not os.access(existing, os.W_OK):
        raise OutputError(f"{path}: cannot write: permission denied")
