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
from relextract.resources.errors import InputError, RelextractError, notice
from relextract.resources.progress import progress

STANDARD_INPUT = "-"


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
            found = _in_folder(path) if _is_folder(path) and not is_zoom_calls(Path(path)) else [path]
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
    found = []
    for file in transcript_files(folder):
        if is_report(file):
            notice(f"{file}: passed over, as it is a report that relextract wrote")
        else:
            found.append(str(file))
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
            if _is_folder(source) or source.lower().endswith(".zip"):
                meetings += [(f"{source}/{meeting.id}", meeting) for meeting in load_corpus(source).meetings]
            else:
                meetings.append((source, read_transcript(source, layout=layout, encoding=encoding)))
        except Exception as error:  # Whatever one file sets off, the others go through.
            failures.append(failure(source, error))
    return _with_distinct_ids(meetings), failures


def failure(source: str, error: Exception) -> Failure:
    """An error as a message that names its source."""
    if isinstance(error, RelextractError):
        named = source in str(error) or source == STANDARD_INPUT
        return Failure(source, str(error) if named else f"{source}: {error}")
    cause = error.strerror if isinstance(error, OSError) else None
    return Failure(source, f"{source}: {cause or f'failed with {type(error).__name__}: {error}'}")


def _with_distinct_ids(meetings: list[tuple[str, Meeting]]) -> list[tuple[str, Meeting]]:
    """Meetings that share an id go by as much of their paths as tells them apart."""
    uses = Counter(meeting.id for _, meeting in meetings)
    paths = {source: Path(source).absolute().parts for source, meeting in meetings if uses[meeting.id] > 1}
    shared = len(os.path.commonprefix([parts[:-1] for parts in paths.values()]))
    return [
        (
            source,
            replace(meeting, id=Path(*paths[source][shared:]).as_posix()) if source in paths else meeting,
        )
        for source, meeting in meetings
    ]
