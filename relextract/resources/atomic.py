"""Writes that either happen whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from relextract.resources.errors import OutputError


def real_path(path: str | Path) -> Path:
    """Where `path` leads, whether or not it exists. A loop of links or an overlong name is an `OSError`."""
    target = Path(os.path.realpath(path))
    missing = []
    for place in (target, *target.parents):
        try:
            place.stat()
            break
        except (FileNotFoundError, NotADirectoryError):
            missing.append(place.name)
    # A name under a folder that does not exist yet is not judged until it is tried in one that does.
    for name in missing:
        with suppress(FileNotFoundError, NotADirectoryError):
            (place / name).lstat()
    return target


def _sibling(path: Path, suffix: str) -> Path:
    # Sixty characters of any script leave room within a name's 255 bytes.
    return path.with_name(f".{path.name[:60]}.{secrets.token_hex(4)}.{suffix}")


@contextmanager
def _as_output_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror or error}") from error


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` when the block ends without an error."""
    with _as_output_error(Path(path)):
        target = real_path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = _sibling(target, "part")
        try:
            yield temporary
            with temporary.open("rb+") as stream:
                os.fsync(stream.fileno())
            if target.is_file():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_atomically(path: str | Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8 with its line ends unchanged."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    target = Path(path)
    with _as_output_error(target):
        if target.is_char_device() or target.is_fifo():
            # Renaming over /dev/null or a pipe would replace it with a plain file.
            target.write_bytes(data)
            return
    with atomic_file(target) as temporary:
        temporary.write_bytes(data)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield a temporary folder that becomes `path` when the block ends without an error.

    An existing folder is replaced whole, so use this only on folders that relextract owns.
    """
    with _as_output_error(Path(path)):
        target = real_path(path)
        temporary, previous = _sibling(target, "part"), _sibling(target, "old")
        temporary.mkdir(parents=True)
        try:
            yield temporary
            if target.is_dir():
                target.rename(previous)
            temporary.rename(target)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)
            shutil.rmtree(temporary, ignore_errors=True)
            shutil.rmtree(previous, ignore_errors=True)
