"""relextract's own JSON: a meeting's utterances, with gold labels or a review where it has them.

`meeting.schema.json` describes the format.
"""

import json
import re
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from relextract.corpora.json_record import JsonRecord
from relextract.corpora.meeting import (
    KINDS,
    SPLITS,
    AdjacencyPair,
    Meeting,
    Review,
    SummarySentence,
    Utterance,
)
from relextract.corpora.reviewed import DETAIL_KEYS, details_to_json, read_details, read_saved, section_of
from relextract.resources.errors import InputError, check_choice, notice

SCHEMA = 1

_ANNOTATIONS = ("role", "dialogue_act", "topic")
# Characters that could drive a terminal, and that `json` leaves unescaped.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]")
_MEETING_KEYS = {"$schema", "schema", "id", "split", "series", "source", "title", "date", "attendees"}
_MEETING_KEYS |= {"utterances", "summary", "dismissed", "saved", "adjacency_pairs", "extractive"}


def meeting_to_json(meeting: Meeting) -> dict[str, Any]:
    """The meeting as plain data that `meeting_from_json` reads back unchanged."""
    data: dict[str, Any] = {"schema": SCHEMA, "id": meeting.id, **_present(meeting, "split", "series")}
    data |= heading_to_json(meeting)
    data["utterances"] = [u.to_json() | _present(u, *_ANNOTATIONS) for u in meeting.utterances]
    review = meeting.review or Review()
    if meeting.labelled or meeting.summary:
        data["summary"] = [_sentence_to_json(sentence, review) for sentence in meeting.summary]
    if review.dismissed:
        data["dismissed"] = [_sentence_to_json(sentence, review) for sentence in review.dismissed]
    data |= _present(review, "saved")
    if meeting.adjacency_pairs:
        data["adjacency_pairs"] = [
            {"source": pair.source, "target": pair.target, "type": pair.type}
            for pair in meeting.adjacency_pairs
        ]
    if meeting.extractive:
        data["extractive"] = list(meeting.extractive)
    return data


def _sentence_to_json(sentence: SummarySentence, review: Review) -> dict[str, Any]:
    data = {"id": sentence.id, "section": sentence.section, "text": sentence.text}
    details = details_to_json(review.details[sentence.id], sentence) if sentence.id in review.details else {}
    return {**data, "utterances": list(sentence.utterances), **_present(sentence, "time"), **details}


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
        meeting = _meeting(JsonRecord(data, ""), PurePath(name).stem)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    # A misspelt "summary" would otherwise turn a labelled meeting into an unlabelled one unnoticed.
    if isinstance(data, dict) and (unknown := _unknown_keys(data)):
        notice(f"{name}: ignored unknown keys: {', '.join(unknown[:10])}")
    return meeting


def _unknown_keys(data: dict[str, Any]) -> list[str]:
    unknown = set(data) - _MEETING_KEYS
    spoken = {field.name for field in fields(Utterance)}
    summed = {field.name for field in fields(SummarySentence)} | DETAIL_KEYS
    for member, known in (("utterances", spoken), ("summary", summed), ("dismissed", summed)):
        keys = {key for item in data.get(member) or () for key in item}
        unknown |= {f"{member}[].{key}" for key in keys - known}
    return sorted(unknown)


def _meeting(record: JsonRecord, default_id: str) -> Meeting:
    version = record.data.get("schema", SCHEMA)
    if type(version) not in (int, float) or not version >= 1:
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
    summary, review = _summary(record, positions)
    labelled = record.data.get("summary") is not None or bool(review.dismissed)
    return Meeting(
        record.label("id") or default_id,
        utterances,
        summary,
        tuple(
            AdjacencyPair(pair.link("source", positions), pair.link("target", positions), pair.label("type"))
            for pair in record.records("adjacency_pairs")
        ),
        record.links("extractive", positions),
        labelled=labelled,
        split=split,
        series=record.label("series"),
        title=record.label("title") or None,
        date=record.date("date"),
        attendees=record.names("attendees"),
        review=review if labelled else None,
    )


def _utterance(record: JsonRecord, number: int) -> Utterance:
    return Utterance(
        record.label("id") or f"u{number}",
        record.label("speaker"),
        record.seconds("start"),
        record.seconds("end"),
        record.text(),
        *map(record.label, _ANNOTATIONS),
    )


def _sentence(record: JsonRecord, number: int, positions: dict[str, int]) -> SummarySentence:
    links = record.links("utterances", positions)
    return SummarySentence(
        record.label("id") or f"s{number}", section_of(record), record.text(), links, record.seconds("time")
    )


def _summary(record: JsonRecord, positions: dict[str, int]) -> tuple[tuple[SummarySentence, ...], Review]:
    """The sentences that stand, and the rest of what the reviewer left."""
    listed = record.records("summary")
    standing: list[SummarySentence] = []
    dismissed: list[SummarySentence] = []
    details, ids = {}, set()
    for number, item in enumerate(listed + record.records("dismissed"), 1):
        sentence = _sentence(item, number, positions)
        if sentence.id in ids:
            raise InputError("two summary sentences have the same id")
        ids.add(sentence.id)
        if sentence.section in KINDS and (number > len(listed) or DETAIL_KEYS & item.data.keys()):
            details[sentence.id] = read_details(item, sentence, positions, dismissed=number > len(listed))
        wrong = number > len(listed) or item.data.get("status") == "dismissed"
        (dismissed if wrong else standing).append(sentence)
    return tuple(standing), Review(details, tuple(dismissed), read_saved(record))
