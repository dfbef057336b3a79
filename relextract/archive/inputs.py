"""From files and folders to meetings."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from relextract.corpora import load_corpus
from relextract.corpora.meeting import Meeting
from relextract.corpora.transcripts import read_transcript, transcript_files
from relextract.corpora.zoom_calls import is_zoom_calls
from relextract.report.formats import is_report
from relextract.report.phrases import counted
from relextract.resources.errors import InputError, RelextractError, notice
from relextract.resources.outputs import STANDARD_INPUT

_ITEMS = ".items.json"
"""Labelled minutes, beside their transcript."""


@dataclass(frozen=True)
class Failure:
    """A file or folder that gave no result. `message` names it and the cause."""

    source: str
    message: str


def find_sources(
    paths: Iterable[str | Path], besides: str | Path | None = None
) -> tuple[list[str], list[Failure]]:
    """What to read, in argument order and each once, and the folders that hold nothing to read.

    `besides` is a file that may lie among the transcripts and is none.
    """
    sources: dict[str, str] = {}
    failures = []
    for path in map(str, paths):
        try:
            found = _in_folder(path) if _is_folder(path) else [path]
        except (RelextractError, OSError) as error:
            failures.append(failure(path, error))
            continue
        for source in found:
            identity = source if source == STANDARD_INPUT else os.path.realpath(source)
            if besides is not None and identity == os.path.realpath(besides):
                continue
            if identity in sources:
                notice(f"{source}: given more than once, and read once")
            sources.setdefault(identity, source)
    return list(sources.values()), failures


def _is_folder(path: str) -> bool:
    # An empty argument is an unset shell variable, though pathlib takes it for the working folder.
    return path not in ("", STANDARD_INPUT) and Path(path).is_dir()


def _in_folder(folder: str) -> list[str]:
    files = transcript_files(folder)
    lists = {file for file in files if is_report(file)}
    stems = {file.with_suffix("") for file in files}
    lists |= {f for f in files if f.name.endswith(_ITEMS) and f.with_name(f.name[: -len(_ITEMS)]) in stems}
    if is_zoom_calls(folder):
        lists |= {file for file in files if file.match("decisions/*.json")}
    if lists:
        first = min(lists).relative_to(folder).as_posix() + (", ..." if len(lists) > 1 else "")
        notice(f"{folder}: passed over {counted(len(lists), 'list')} of decisions: {first}")
    found = [str(file) for file in files if file not in lists]
    if not found:
        raise InputError(f"{folder}: no transcripts in this folder")
    return found


def read_source(source: str, layout: str | None, encoding: str | None) -> dict[str, Meeting]:
    """The meetings of a file, each under the name of its source: one, or all those of a zip."""
    if not source.lower().endswith(".zip"):
        return {source: read_transcript(source, layout=layout, encoding=encoding)}
    return {f"{source}/{meeting.id}": meeting for meeting in load_corpus(source).meetings}


def failure(source: str, error: Exception) -> Failure:
    """An error as a message that names its source."""
    if isinstance(error, RelextractError):
        named = source == STANDARD_INPUT or str(error).startswith((source, str(Path(source))))
        return Failure(source, str(error) if named else f"{source}: {error}")
    cause = error.strerror if isinstance(error, OSError) else None
    return Failure(source, f"{source}: {cause or f'failed with {type(error).__name__}: {error}'}")
