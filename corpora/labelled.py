"""relextract's own JSON: a meeting's utterances, with gold labels where it has them.

`meeting.schema.json` describes the format.
"""

import datetime
import json
import re
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from relextract.corpora.meeting import SECTIONS, SPLITS, AdjacencyPair, Meeting, SummarySentence, Utterance
from relextract.resources.errors import InputError, check_choice, notice

SCHEMA = 1

_ANNOTATIONS = ("role", "dialogue_act", "topic")
# Characters that could drive a terminal, and that `json` leaves unescaped.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]")
_MEETING_KEYS = {"$schema", "schema", "id", "split", "series", "source", "title", "date", "attendees"}
_MEETING_KEYS |= {"utterances", "summary", "adjacency_pairs", "extractive"}


def meeting_to_json(meeting: Meeting) -> dict[str, Any]:
    """The meeting as plain data that `meeting_from_json` reads back unchanged."""
    data: dict[str, Any] = {"schema": SCHEMA, "id": meeting.id, **_present(meeting, "split", "series")}
    data |= heading_to_json(meeting)
    data["utterances"] = [u.to_json() | _present(u, *_ANNOTATIONS) for u in meeting.utterances]
    if meeting.labelled or meeting.summary:
        data["summary"] = [
            {"id": s.id, "section": s.section, "text": s.text, "utterances": list(s.utterances)}
            | _present(s, "time")
            for s in meeting.summary
        ]
    if meeting.adjacency_pairs:
        data["adjacency_pairs"] = [
            {"source": pair.source, "target": pair.target, "type": pair.type}
            for pair in meeting.adjacency_pairs
        ]
    if meeting.extractive:
        data["extractive"] = list(meeting.extractive)
    return data


def heading_to_json(meeting: Meeting) -> dict[str, Any]:
    """The title, date and attendees, as far as they are known."""
    known = {"title": meeting.title, "date": meeting.date, "attendees": list(meeting.attendees)}
    return {key: value for key, value in known.items() if value}


def format_meeting(meeting: Meeting) -> str:
    """The meeting as JSON text with a line for each utterance, which is easy to read, edit and compare."""
    members = []
    for key, value in meeting_to_json(meeting).items():
        if isinstance(value, list) and value:
            members.append(f'  "{key}": [\n' + ",\n".join(f"    {_dumps(item)}" for item in value) + "\n  ]")
        else:
            members.append(f'  "{key}": {_dumps(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def _dumps(value: object) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def is_meeting_json(data: object) -> bool:
    """Whether parsed JSON is in this format, and not a speech recogniser's list of utterances."""
    if not isinstance(data, dict):
        return False
    utterances = data.get("utterances")
    if "schema" in data or not isinstance(utterances, list):
        return "schema" in data
    first = utterances[0] if utterances and isinstance(utterances[0], dict) else {}
    if {*data, *first} & {"words", "confidence", "audio_url", "audio_duration"} or "text" in data:
        return False
    return "id" in first or "id" in data or isinstance(data.get("summary"), list)


def _present(record: object, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(record, name)) is not None}


def meeting_from_json(data: object, name: str = "meeting") -> Meeting:
    """Check parsed JSON and build its meeting. `name` is the file, for messages and as the default id."""
    try:
        meeting = _meeting(_Record(data, ""), PurePath(name).stem)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    # A misspelt "summary" would otherwise turn a labelled meeting into an unlabelled one unnoticed.
    if isinstance(data, dict) and (unknown := _unknown_keys(data)):
        notice(f"{name}: ignored unknown keys: {', '.join(unknown[:10])}")
    return meeting


def _unknown_keys(data: dict[str, Any]) -> list[str]:
    unknown = set(data) - _MEETING_KEYS
    for member, record in (("utterances", Utterance), ("summary", SummarySentence)):
        keys = {key for item in data.get(member) or () for key in item}
        unknown |= {f"{member}[].{key}" for key in keys - {field.name for field in fields(record)}}
    return sorted(unknown)


class _Record:
    """A JSON object whose faults are reported with their place, such as `utterances[3].start`."""

    def __init__(self, data: object, place: str) -> None:
        if not isinstance(data, dict):
            raise InputError(f"{place or 'the meeting'} must be a JSON object")
        self.data: dict[str, Any] = data
        self.place = f"{place}." if place else ""

    def _wrong(self, key: str, expected: str) -> InputError:
        found = f"not {str(self.data[key])[:40]!r}" if self.data.get(key) is not None else "but is missing"
        return InputError(f"{self.place}{key} must be {expected}, {found}")

    def label(self, key: str) -> str | None:
        value = self.data.get(key)
        if value is not None and type(value) not in (str, int):
            raise self._wrong(key, "a string")
        return None if value is None else str(value)

    def text(self) -> str:
        if not isinstance(text := self.data.get("text"), str):
            raise self._wrong("text", "a string")
        return text

    def date(self, key: str) -> str | None:
        value = self.label(key)
        try:
            return datetime.datetime.fromisoformat(value).date().isoformat() if value else None
        except ValueError:
            raise self._wrong(key, "a date such as 2026-03-17") from None

    def names(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(name, str) for name in self.items(key)):
            raise self._wrong(key, "a list of names")
        return tuple(self.items(key))

    def seconds(self, key: str) -> float | None:
        value = self.data.get(key)
        if value is not None and not (type(value) in (int, float) and 0 <= value < 1e15):
            raise self._wrong(key, "a number of seconds, zero or more, or null")
        return None if value is None else float(value)

    def items(self, key: str) -> list[Any]:
        value = self.data.get(key)
        if value is not None and not isinstance(value, list):
            raise self._wrong(key, "a list")
        return value or []

    def records(self, key: str) -> list["_Record"]:
        return [_Record(item, f"{self.place}{key}[{index}]") for index, item in enumerate(self.items(key))]

    def links(self, key: str, positions: dict[str, int]) -> tuple[str, ...]:
        links = {self._known(key, str(link), positions) for link in self.items(key)}
        return tuple(sorted(links, key=positions.__getitem__))

    def link(self, key: str, positions: dict[str, int]) -> str | None:
        link = self.label(key)
        return None if link is None else self._known(key, link, positions)

    def _known(self, key: str, link: str, positions: dict[str, int]) -> str:
        if link not in positions:
            raise InputError(f"{self.place}{key} names an unknown utterance, {link[:40]!r}")
        return link


def _meeting(record: _Record, default_id: str) -> Meeting:
    version = record.data.get("schema", SCHEMA)
    if type(version) is not int or version < 1:
        raise InputError(f"schema must be a version number, such as {SCHEMA}")
    if version > SCHEMA:
        raise InputError(f"schema {version} needs a newer relextract; this one reads schema {SCHEMA}")
    if "meetings" in record.data and "utterances" not in record.data:
        raise InputError("no speech found: this is a report of decisions, not a transcript")
    if (split := record.label("split")) is not None:
        check_choice("split", split, SPLITS)
    utterances = tuple(_utterance(item, n) for n, item in enumerate(record.records("utterances"), 1))
    if not any(utterance.text.strip() for utterance in utterances):
        raise InputError("no speech found: it has no utterances with text")
    positions = {utterance.id: index for index, utterance in enumerate(utterances)}
    summary = tuple(_sentence(item, n, positions) for n, item in enumerate(record.records("summary"), 1))
    if len({sentence.id for sentence in summary}) < len(summary):
        raise InputError("two summary sentences have the same id")
    return Meeting(
        record.label("id") or default_id,
        utterances,
        summary,
        tuple(
            AdjacencyPair(pair.link("source", positions), pair.link("target", positions), pair.label("type"))
            for pair in record.records("adjacency_pairs")
        ),
        record.links("extractive", positions),
        labelled=record.data.get("summary") is not None,
        split=split,
        series=record.label("series"),
        title=record.label("title") or None,
        date=record.date("date"),
        attendees=record.names("attendees"),
    )


def _utterance(record: _Record, number: int) -> Utterance:
    return Utterance(
        record.label("id") or f"u{number}",
        record.label("speaker"),
        record.seconds("start"),
        record.seconds("end"),
        record.text(),
        *map(record.label, _ANNOTATIONS),
    )


def _sentence(record: _Record, number: int, positions: dict[str, int]) -> SummarySentence:
    section = record.label("section") or "decisions"
    check_choice(f"{record.place}section", section, SECTIONS)
    links = record.links("utterances", positions)
    return SummarySentence(
        record.label("id") or f"s{number}", section, record.text(), links, record.seconds("time")
    )
