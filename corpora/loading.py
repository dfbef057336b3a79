"""Finds out what kind of corpus a name or path is, and reads it."""

import os
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from relextract.corpora.documents import holds_documents
from relextract.corpora.meeting import Corpus, Meeting
from relextract.corpora.nxt.reading import is_nxt, read_nxt
from relextract.corpora.nxt.release import Release
from relextract.corpora.transcripts import read_transcript, transcript_files
from relextract.corpora.zoom_calls import is_zoom_calls, read_zoom_calls
from relextract.resources.errors import InputError, notice
from relextract.resources.progress import progress

_EXAMPLE_FOLDER = Path(__file__).with_name("example")


def load_corpus(source: str | Path | None = None) -> Corpus:
    """Read a corpus.

    `source` is a zip or a folder that holds AMI, ICSI or Zoom calls with timed decisions; a folder of
    transcripts, labelled or not; one transcript; the string `ami`, which is downloaded once into the
    cache; or None for the bundled example corpus of model-written meetings.
    """
    if source is None:
        return Corpus("example", tuple(map(read_transcript, sorted(_EXAMPLE_FOLDER.glob("*.json")))))
    if source == "ami":
        from relextract.corpora.nxt.ami_download import fetch_ami

        source = fetch_ami()
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a corpus is a path or the name 'ami', not {type(source).__name__}")
    path = Path(source)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder; a corpus is a zip, a folder, or the name 'ami'")
    is_zip = path.is_file() and (
        path.suffix.lower() == ".zip" or (not path.suffix and zipfile.is_zipfile(path))
    )
    if not (is_zip or path.is_dir()):
        if path.is_file() and holds_documents(path):
            notice(
                f"{path}: this is read as one transcript, and its summaries are ignored; if each row is "
                "a document, pass it with --documents, or to `read_documents`"
            )
        return Corpus(path.stem, (read_transcript(path),))
    with closing(Release(path)) as release:
        if is_nxt(release):
            return read_nxt(release)
    if is_zoom_calls(path):
        return read_zoom_calls(path)
    if is_zip:
        raise InputError(
            f"{path}: holds no NXT release or calls with decisions; unpack transcripts into a folder"
        )
    files = transcript_files(path)
    if not files:
        raise InputError(f"{path}: no transcripts in this folder")
    meetings = [read_transcript(file) for file in progress(files, "Reading transcripts")]
    return Corpus(path.resolve().name, _with_distinct_ids(meetings, [f.relative_to(path) for f in files]))


def corpus_paths(source: Corpus | str | Path | None) -> list[Path]:
    """The file or folder that `load_corpus` would read, unless it is one of ours."""
    return [Path(source)] if isinstance(source, str | Path) and source != "ami" else []


def _with_distinct_ids(meetings: Sequence[Meeting], files: Sequence[Path]) -> tuple[Meeting, ...]:
    """Meetings that share an id (`may/call.vtt`, `june/call.vtt`) go by their files' paths instead."""
    uses = Counter(meeting.id for meeting in meetings)
    return tuple(
        meeting if uses[meeting.id] == 1 else replace(meeting, id=file.as_posix())
        for meeting, file in zip(meetings, files, strict=True)
    )
