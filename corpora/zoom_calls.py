"""Reads recorded calls with timed decision lists: `transcripts/NAME.vtt` beside `decisions/NAME.json`.

The lists link no utterances and their times are rough, so each decision has only a `time`.
"""

import zipfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from relextract.corpora.meeting import Corpus, Meeting, SummarySentence
from relextract.corpora.transcripts.archives import open_archive, read_member
from relextract.corpora.transcripts.decoding import decode
from relextract.corpora.transcripts.json_text import parse_json
from relextract.corpora.transcripts.reading import parse_transcript, read_bytes
from relextract.corpora.transcripts.times import parse_clock
from relextract.resources.errors import InputError, notice
from relextract.resources.progress import progress


def is_zoom_calls(path: str | Path) -> bool:
    """Whether this zip or folder holds transcripts beside decision lists of the same names."""
    if Path(path).is_dir():
        return any(decisions for _, decisions in _calls(_folder_names(Path(path))))
    if not zipfile.is_zipfile(path):
        return False
    with open_archive(Path(path), str(path)) as archive:
        return any(decisions for _, decisions in _calls(archive.namelist()))


def read_zoom_calls(path: str | Path) -> Corpus:
    """Read a zip or its unpacked folder. A call's series is its name up to the first underscore."""
    source = Path(path)
    if source.is_dir():
        return _read(source, _folder_names(source), lambda member: read_bytes(source / member))
    with open_archive(source, str(path)) as archive:
        return _read(source, archive.namelist(), lambda member: read_member(archive, member, str(path)))


def _folder_names(folder: Path) -> list[str]:
    patterns = ("transcripts/*.vtt", "decisions/*.json", "*/transcripts/*.vtt", "*/decisions/*.json")
    return [path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern)]


def _calls(names: Iterable[str]) -> list[tuple[str, str | None]]:
    """Each transcript with its decision list, if it has one."""
    present = set(names)
    calls = []
    for name in sorted(present):
        path = PurePosixPath(name)
        if path.match("transcripts/*.vtt") and not path.name.startswith("."):
            decisions = str(path.parent.parent / "decisions" / f"{path.stem}.json")
            calls.append((name, decisions if decisions in present else None))
    return calls


def _read(source: Path, names: list[str], read: Callable[[str], bytes]) -> Corpus:
    calls = _calls(names)
    if not calls:
        raise InputError(f"{source}: no calls found: expected transcripts/NAME.vtt and decisions/NAME.json")
    meetings: list[Meeting] = []
    for transcript, decisions in progress(calls, "Reading calls"):
        meeting = parse_transcript(read(transcript), f"{source}/{transcript}")
        summary = _decisions(read(decisions), f"{source}/{decisions}", meeting.id) if decisions else ()
        series = meeting.id.partition("_")[0]
        meetings.append(replace(meeting, summary=summary, labelled=decisions is not None, series=series))
    if unlabelled := [meeting.id for meeting in meetings if not meeting.labelled]:
        notice(f"{source}: no decision list for {len(unlabelled)} of the calls, such as {unlabelled[0]}")
    return Corpus("zoom", tuple(meetings))


def _decisions(data: bytes, name: str, meeting: str) -> tuple[SummarySentence, ...]:
    entries = parse_json(decode(data, name, None), name)
    if not isinstance(entries, list):
        raise InputError(f"{name}: expected a list of decisions")
    sentences = []
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        text, time = fields.get("decision"), parse_clock(str(fields.get("timestamp")))
        if not isinstance(text, str) or time is None:
            raise InputError(f'{name}: entry {number} needs a "decision" and a "timestamp" such as 00:51:20')
        sentences.append(SummarySentence(f"{meeting}.d{number}", "decisions", text, time=time))
    return tuple(sentences)
