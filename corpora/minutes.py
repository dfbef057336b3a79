"""Reads meetings with labelled minutes: `SPLIT/GROUP/BODY--NAME.vtt` beside `BODY--NAME.items.json`.

data/minutes/README.md gives the form of the labels.
"""

import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from relextract.corpora.meeting import Meeting
from relextract.corpora.transcripts.archives import open_archive, read_member
from relextract.corpora.transcripts.decoding import decode
from relextract.corpora.transcripts.json_text import parse_json
from relextract.corpora.transcripts.reading import parse_transcript, read_bytes
from relextract.resources.errors import InputError, check_choice
from relextract.resources.progress import progress

_SUFFIX = ".items.json"
_WORD = re.compile(r"[^\W_]+")
_ROUNDING = 0.002


class Place(NamedTuple):
    """A spoken word: the index of its utterance, and its first character there."""

    utterance: int
    character: int


@dataclass(frozen=True, kw_only=True)
class LabelledItem:
    """A decision or an action. `seconds` are its evidence's ranges, and sets hold utterances' indices."""

    kind: str
    outcome: str | None = None
    main: bool = True
    procedure: bool = False
    text: str = ""
    facts: Sequence[Sequence[str]] = ()
    owner: str | None = None
    due: str | None = None
    seconds: Sequence[tuple[float, float]] = ()
    evidence: frozenset[int] = frozenset()
    settles: frozenset[int] = frozenset()
    changes: frozenset[int] = frozenset()
    superseded: frozenset[int] = frozenset()
    subject: Sequence[Place] = ()
    spans: Sequence[Sequence[Place]] = ()


@dataclass(frozen=True)
class Minutes:
    """A meeting and its labelled items. `group` is formal or working, and the meeting's `series` its body."""

    meeting: Meeting
    group: str
    items: tuple[LabelledItem, ...] = field(repr=False)


def is_minutes(path: str | Path) -> bool:
    """Whether this zip or folder holds labelled minutes."""
    if Path(path).is_dir():
        return any(Path(path).rglob(f"*{_SUFFIX}"))
    if not zipfile.is_zipfile(path):
        return False
    with open_archive(Path(path), str(path)) as archive:
        return any(name.endswith(_SUFFIX) for name in archive.namelist())


def read_minutes(
    path: str | Path,
    *,
    labels: str | Path | None = None,
    split: str | None = None,
    others: Iterable[Meeting] = (),
) -> list[Minutes]:
    """The labelled meetings of a zip or its unpacked folder: all, or those of one split, group or body.

    The folder `labels` adds to its labels. Those of meetings that `path` lacks are matched with `others` by
    NAME, or else passed over.
    """
    source = Path(path)
    if source.is_dir():
        return _read(source, _files(source), None, labels, split, others)
    with open_archive(source, str(path)) as archive:
        return _read(source, dict.fromkeys(archive.namelist()), archive, labels, split, others)


def _files(folder: Path) -> dict[str, Path | None]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}


def _read(
    source: Path,
    files: dict[str, Path | None],
    archive: zipfile.ZipFile | None,
    labels: str | Path | None,
    split: str | None,
    others: Iterable[Meeting],
) -> list[Minutes]:
    if labels is not None:
        if not is_minutes(labels):
            raise InputError(f"{labels}: no *{_SUFFIX} files here")
        files |= _files(Path(labels))

    def read(name: str) -> tuple[bytes, str]:
        shown = str(files[name] or source / name)
        return read_member(archive, name, str(source)) if archive and not files[name] else read_bytes(
            Path(shown)
        ), shown

    by_id = {meeting.id: meeting for meeting in others}
    stems = [PurePosixPath(name.removesuffix(_SUFFIX)) for name in sorted(files) if name.endswith(_SUFFIX)]
    scopes = {
        stem: (stem.parent.parent.name, stem.parent.name, stem.name.partition("--")[0])
        for stem in stems
        if not stem.name.startswith(".") and (f"{stem}.vtt" in files or stem.name.partition("--")[2] in by_id)
    }
    if not scopes:
        raise InputError(f"{source}: no labels stand beside a transcript NAME.vtt")
    check_choice(
        "split",
        split or "all",
        ["all", *filter(None, dict.fromkeys(sum(zip(*scopes.values(), strict=True), ())))],
    )
    found = []
    for stem in progress([s for s in scopes if split in (None, "all", *scopes[s])], "Reading meetings"):
        part, group, body = scopes[stem]
        has_own = f"{stem}.vtt" in files
        meeting = parse_transcript(*read(f"{stem}.vtt")) if has_own else by_id[stem.name.partition("--")[2]]
        meeting = replace(meeting.unannotated(), split=part or None, series=body)
        found.append(Minutes(meeting, group or "all", _items(*read(f"{stem}{_SUFFIX}"), _Anchors(meeting))))
    return found


class _Anchors:
    """Finds what labels point at, however the transcript was cut into utterances."""

    def __init__(self, meeting: Meeting) -> None:
        self._utterances = meeting.utterances

    def during(self, ranges: Iterable[Sequence[float]]) -> frozenset[int]:
        return frozenset(
            index
            for start, end in ranges
            for index, u in enumerate(self._utterances)
            if u.start is not None and start - _ROUNDING <= u.start and (u.end or u.start) <= end + _ROUNDING
        )

    def run(self, offset: int, length: int, checksum: int) -> list[Place]:
        """The words with this checksum that are nearest to `offset`."""
        words, places = self._words
        for distance in range(max(offset, len(words)) + 1):
            for start in (offset - distance, offset + distance):
                if start >= 0 and zlib.crc32(" ".join(words[start : start + length]).encode()) == checksum:
                    return places[start : start + length]
        raise ValueError("a span's words are not in the transcript")

    @cached_property
    def _words(self) -> tuple[list[str], list[Place]]:
        found = [(n, word) for n, u in enumerate(self._utterances) for word in _WORD.finditer(u.text)]
        return [word[0].lower() for _, word in found], [Place(n, word.start()) for n, word in found]


def _items(data: bytes, name: str, anchors: _Anchors) -> tuple[LabelledItem, ...]:
    entries = parse_json(decode(data, name, None), name)
    if not isinstance(entries, list):
        raise InputError(f"{name}: expected a list of items")
    items = []
    for number, entry in enumerate(entries, 1):
        try:
            items.append(_item(entry, anchors))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{name}: item {number}: {cause}") from None
    return tuple(items)


def _item(entry: dict[str, Any], anchors: _Anchors) -> LabelledItem:
    check_choice("kind", entry["kind"], ("decision", "action"))
    check_choice("weight", entry["weight"], ("main", "minor"))
    if not all(isinstance(fact, list) for fact in entry["facts"]):
        raise ValueError("each fact is a list of alternatives")
    subject = anchors.run(*entry["subject"]) if "subject" in entry else []
    spans = [anchors.run(*span) for span in entry.get("spans", ())]
    return LabelledItem(
        kind=entry["kind"],
        outcome=entry["outcome"] if entry["kind"] == "decision" else None,
        main=entry["weight"] == "main",
        procedure=entry.get("procedure", False),
        text=entry["text"],
        facts=[list(map(str, fact)) for fact in entry["facts"]],
        owner=entry.get("owner"),
        due=entry.get("due"),
        seconds=[(float(start), float(end)) for start, end in entry["evidence"]],
        evidence=anchors.during(entry["evidence"]) | {p.utterance for run in (subject, *spans) for p in run},
        settles=anchors.during([entry["settled"]] if "settled" in entry else ()),
        superseded=anchors.during(entry.get("superseded", ())),
        subject=subject,
        spans=spans,
    )
