"""Downloads that reach their final path only when whole and checked, and are checked again on use."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path

from relextract.resources.atomic import atomic_file
from relextract.resources.cache import CACHE_VARIABLE, cache_folder
from relextract.resources.errors import OutputError, RelextractError, ResourceError, notice, root_cause

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 2**16

Check = Callable[[Path], object]
"""Raises a `RelextractError` or an `OSError` unless the file or folder is the expected one."""


def check_checksum(path: Path, checksum: str) -> None:
    """Raise a `ResourceError` unless the file has this checksum, given as `algorithm:digest`."""
    algorithm, expected = checksum.split(":")
    with path.open("rb") as file:
        found = hashlib.file_digest(file, algorithm).hexdigest()
    if found != expected:
        raise ResourceError(f"{path.name} has the {algorithm} checksum {found[:12]}, not {expected[:12]}")


def download(url: str, path: Path, check: Check) -> None:
    """Fetch `url` to `path`, if it passes `check`."""
    # Pooch goes through Requests, which brings certifi's trust store: python.org's macOS build has none.
    from pooch import HTTPDownloader

    shown = sys.stderr is not None and sys.stderr.isatty()
    fetch = HTTPDownloader(progressbar=shown, chunk_size=_CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)
    with atomic_file(path) as partial:
        try:
            fetch(url, str(partial), None)
        except (OSError, ValueError) as error:
            raise ResourceError(f"cannot download {url} ({root_cause(error)})") from error
        if fault := fault_in(partial, check):
            cause = fault.replace(partial.name, path.name)
            raise ResourceError(f"{url} did not give the expected file: {cause}")


def fault_in(path: Path, check: Check) -> str | None:
    """What `check` finds wrong with the file or folder, if anything."""
    try:
        check(path)
    except RelextractError as error:
        return str(error).removeprefix(f"{path}: ")
    except OSError as error:
        return f"{Path(error.filename or path).name}: {error.strerror}"
    return None


def keep_in_cache(path: Path, check: Check, fetch: Callable[[Path], object]) -> Path:
    """`path`, in a subfolder of the cache, after a `fetch` if it is missing or fails `check`.

    A sound copy is only read, so the cache may be read-only. A damaged one stays until it is replaced.
    """
    if not fault_in(path, check):
        return path
    from filelock import FileLock

    damage = ""
    try:
        with FileLock(cache_folder(path.parent.name) / f"{path.name.removesuffix('.zip')}.lock"):
            # Another run may have fetched it meanwhile.
            if fault := fault_in(path, check):
                if path.exists():
                    damage = f"{path} is damaged ({fault})"
                    notice(f"{damage}; fetching it again")
                fetch(path)
    except ResourceError as error:
        raise ResourceError(f"{damage}; {error}" if damage else str(error)) from error
    except (OSError, OutputError) as error:
        raise ResourceError(
            f"{path} is missing or damaged, and the cache cannot be written ({root_cause(error)}); "
            f"set {CACHE_VARIABLE} to another folder"
        ) from error
    return path
