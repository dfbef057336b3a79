"""The user's private cache: downloads, and results derived from transcripts."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

import platformdirs

from relextract.resources.errors import OutputError, notice

CACHE_VARIABLE = "RELEXTRACT_CACHE"
DERIVED = "derived"
"""The one subfolder that holds anything computed from transcripts."""

_keeping_derived: ContextVar[bool] = ContextVar("keeping_derived", default=True)


def cache_root() -> Path:
    """Where the cache is: `$RELEXTRACT_CACHE`, or the platform's cache folder. It may not exist yet."""
    chosen = os.environ.get(CACHE_VARIABLE)
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("relextract", False)


def cache_folder(name: str) -> Path:
    """A subfolder of the cache, created so that only the user can read it."""
    folder = cache_root() / name
    try:
        cache_root().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise OutputError(
            f"{folder}: cannot create the cache ({error.strerror}); set {CACHE_VARIABLE} to another folder"
        ) from error
    return folder


def content_key(*parts: str | bytes) -> str:
    """A digest that differs whenever any part, or the division into parts, differs."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "big") + data)
    return digest.hexdigest()


@contextmanager
def without_cache() -> Iterator[None]:
    """Within the block, nothing derived from transcripts is read from or written to the cache."""
    token = _keeping_derived.set(False)
    try:
        yield
    finally:
        _keeping_derived.reset(token)


class DerivedStore:
    """A table of bytes by key that several processes can share. A failure costs time, never a result."""

    def __init__(self, name: str) -> None:
        self.name = name

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The stored values of those keys that have one."""
        found: dict[str, bytes] = {}
        if _keeping_derived.get():
            with self._tolerating_failure(), closing(self._connect()) as database:
                for key in keys:
                    found.update(database.execute("SELECT key, value FROM entries WHERE key = ?", (key,)))
        return found

    def put(self, entries: Mapping[str, bytes]) -> None:
        """Store all of the entries, or none."""
        if entries and _keeping_derived.get():
            with self._tolerating_failure(), closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", entries.items())

    def _connect(self) -> sqlite3.Connection:
        path = cache_folder(DERIVED) / f"{self.name}.sqlite"
        path.touch(mode=0o600)
        database = sqlite3.connect(path, timeout=60)
        database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB)")
        return database

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, OutputError) as error:
            notice(f"the cache of {self.name} in {cache_root()} is unusable ({error}); working without it")
