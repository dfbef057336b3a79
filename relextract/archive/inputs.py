"""From files and folders to meetings with distinct ids."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from relextract.corpora import load_corpus
from relextract.corpora.meeting import Meeting
from relextract.corpora.transcripts import read_transcript, transcript_files
from relextract.corpora.zoom_calls import is_zoom_calls
from relextract.report.formats import is_report
from relextract.report.phrases import counted
from relextract.resources.errors import InputError, RelextractError, notice
from relextract.resources.outputs import STANDARD_INPUT
from relextract.resources.progress import progress


@dataclass(frozen=True)
class Failure:
    """A file or folder that gave no result. `message` names it and the cause."""

    source: str
    message: str


def find_sources(paths: Iterable[str | Path]) -> tuple[list[str], list[Failure]]:
    """What to read, in argument order and each once, and the folders that hold nothing to read."""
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
    if is_zoom_calls(folder):
        lists |= {file for file in files if file.match("decisions/*.json")}
    if lists:
        first = min(lists).relative_to(folder).as_posix() + (", ..." if len(lists) > 1 else "")
        notice(f"{folder}: passed over {counted(len(lists), 'list')} of decisions: {first}")
    found = [str(file) for file in files if file not in lists]
    if not found:
        raise InputError(f"{folder}: no transcripts in this folder")
    return found


def read_sources(
    sources: Sequence[str], layout: str | None, encoding: str | None
) -> tuple[list[tuple[str, Meeting]], list[Failure]]:
    """Each meeting with the name of its source, and the sources that cannot be read."""
    meetings: list[tuple[str, Meeting]] = []
    failures = []
    for source in progress(sources, "Reading"):
        try:
            if source.lower().endswith(".zip"):
                meetings += [(f"{source}/{meeting.id}", meeting) for meeting in load_corpus(source).meetings]
            else:
                meetings.append((source, read_transcript(source, layout=layout, encoding=encoding)))
        except Exception as error:  # Whatever one file sets off, the others go through.
            failures.append(failure(source, error))
    return _with_distinct_ids(meetings), failures


def failure(source: str, error: Exception) -> Failure:
    """An error as a message that names its source."""
    if isinstance(error, RelextractError):
        named = source == STANDARD_INPUT or str(error).startswith((source, str(Path(source))))
        return Failure(source, str(error) if named else f"{source}: {error}")
    cause = error.strerror if isinstance(error, OSError) else None
    return Failure(source, f"{source}: {cause or f'failed with {type(error).__name__}: {error}'}")


def _with_distinct_ids(meetings: list[tuple[str, Meeting]]) -> list[tuple[str, Meeting]]:
    """Meetings that share an id go by their paths from the folder that holds them all."""
    uses = Counter(meeting.id for _, meeting in meetings)
    paths = {source: Path(source).absolute() for source, meeting in meetings if uses[meeting.id] > 1}
    if not paths:
        return meetings
    try:
        shared = os.path.commonpath([path.parent for path in paths.values()])
        ids = {source: path.relative_to(shared).as_posix() for source, path in paths.items()}
    except ValueError:  # They are on different drives.
        ids = {source: source for source in paths}
    return [(source, replace(meeting, id=ids.get(source, meeting.id))) for source, meeting in meetings]
