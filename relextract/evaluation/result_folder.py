"""Writes results into a folder, in which they replace earlier results but never a user's own files."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from relextract.resources.atomic import write_atomically
from relextract.resources.errors import OutputError, notice

MANIFEST = ".relextract.json"
"""By name, the digests of the files that were written here."""


def write_results(folder: str | Path, files: Mapping[str, str]) -> None:
    """Write texts by name. A file that we did not write, or that was edited since, is kept as NAME.bak."""
    folder = Path(folder)
    contents = {name: text.encode("utf-8", "replace") for name, text in files.items()}
    try:
        present = {name: _digest((folder / name).read_bytes()) for name in files if (folder / name).is_file()}
        written = _written(folder, present)
        for name, digest in present.items():
            if digest not in (*written.get(name, ()), _digest(contents[name])):
                _keep(folder / name)
    except OSError as error:
        raise OutputError(f"{folder}: cannot write: {error.strerror or error}") from error
    # First, and with the earlier digests, so that it stays true if the writing is interrupted.
    for name, data in contents.items():
        earlier = [present[name]] if present.get(name) in written.get(name, ()) else []
        written[name] = list(dict.fromkeys([*earlier, _digest(data)]))
    write_atomically(folder / MANIFEST, json.dumps({"schema": 1, "files": written}, indent=1) + "\n")
    for name, data in contents.items():
        write_atomically(folder / name, data)


def _written(folder: Path, present: Mapping[str, str]) -> dict[str, list[str]]:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        if (folder / MANIFEST).exists():
            files = json.loads((folder / MANIFEST).read_bytes())["files"]
            return {name: list(digests) for name, digests in files.items()}
        # Release 1.0.0 kept no digests, but signed its results.
        if "|relextract:1.0.0" in json.loads((folder / "results.json").read_bytes())["signature"]:
            return {name: [digest] for name, digest in present.items() if name != "documents.jsonl"}
    return {}


def _keep(path: Path) -> None:
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
    backup = next(name for name in names if not (name.exists() or name.is_symlink()))
    path.rename(backup)
    notice(f"{path} is not as relextract wrote it, so it is kept as {backup.name} and then replaced")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
