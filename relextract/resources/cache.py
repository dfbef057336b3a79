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

_KEY_PREFIX = "2:"
"""Keeps rows apart from those of release 1.0.0, which have no checksum and may share the cache."""
_CHECKSUM_BYTES = 8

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


def _checksum(key: str, value: bytes) -> bytes:
    return bytes.fromhex(content_key(key, value))[:_CHECKSUM_BYTES]


def _is_sound(key: str, row: bytes | None) -> bool:
    return row is not None and row[:_CHECKSUM_BYTES] == _checksum(key, row[_CHECKSUM_BYTES:])


class DerivedStore:
    """A table of bytes by key that several processes can share. A failure costs time, never a result."""

    def __init__(self, name: str) -> None:
        self.name = name

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The stored values of those keys that have one. A damaged value counts as none."""
        rows: dict[str, bytes] = {}
        if _keeping_derived.get():
            with self._tolerating_failure(), closing(self._connect()) as database:
                for key in keys:
                    query = "SELECT CAST(value AS BLOB) FROM entries WHERE key = ?"
                    if row := database.execute(query, (_KEY_PREFIX + key,)).fetchone():
                        rows[key] = row[0]
        found = {key: row[_CHECKSUM_BYTES:] for key, row in rows.items() if _is_sound(key, row)}
        if len(found) < len(rows):
            notice(f"the cache of {self.name} in {cache_root()} has damaged entries; computing them again")
        return found

    def put(self, entries: Mapping[str, bytes]) -> None:
        """Store all of the entries, or none."""
        if entries and _keeping_derived.get():
            rows = ((_KEY_PREFIX + key, _checksum(key, value) + value) for key, value in entries.items())
            with self._tolerating_failure(), closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)

    def repair(self) -> None:
        """Delete the damaged entries, with a notice. A file that is damaged as a whole is deleted."""
        with self._tolerating_failure():
            try:
                with closing(self._connect()) as database, database:
                    query = "SELECT key, CAST(value AS BLOB) FROM entries WHERE key LIKE ?"
                    damaged = [
                        (key,)
                        for key, row in database.execute(query, (f"{_KEY_PREFIX}%",))
                        if not _is_sound(key.removeprefix(_KEY_PREFIX), row)
                    ]
                    database.executemany("DELETE FROM entries WHERE key = ?", damaged)
                if damaged:
                    notice(f"the cache of {self.name} had damaged entries; deleted {len(damaged)}")
            except sqlite3.OperationalError:
                raise  # Busy, full or read-only, which is not damage.
            except sqlite3.DatabaseError as error:
                (cache_root() / DERIVED / f"{self.name}.sqlite").unlink()
                notice(f"the cache of {self.name} was damaged ({error}); deleted it")

    def _connect(self) -> sqlite3.Connection:
        path = cache_folder(DERIVED) / f"{self.name}.sqlite"
        if not path.exists():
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
