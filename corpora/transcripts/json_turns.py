"""Finds the turns in JSON of any shape: where they are kept, and under which keys."""

import re
from collections import defaultdict
from typing import Any

from relextract.corpora.transcripts.fields import field_of

Record = dict[str, Any]

_TIME_KEYS = ("relative", "seconds", "offset", "absolute")
_TICKS_PER_SECOND = 1e7
_PLAIN = (str, int, float)


def fields_of(entry: object) -> tuple[dict[str, str], dict[str, str]]:
    """A record's text, speaker and times as a table would hold them, and the keys that they came from."""
    record = _flat(entry) if isinstance(entry, dict) else {}
    ranked = sorted(
        (
            (str(value).strip() != "", -found[0], found[1], key)
            for key, value in record.items()
            if type(value) in _PLAIN and (found := field_of(key))
        ),
    )
    keys = {field: key for _, _, field, key in ranked}
    row = {field: str(record[key]) for field, key in keys.items()}
    if "text" not in row and isinstance(words := record.get("words"), list) and words:
        row["text"] = " ".join(fields_of(word)[0].get("text", "").strip() for word in words)
    return row, keys


def _flat(record: Record) -> Record:
    """The record with its objects and pairs replaced by the values that they stand for."""
    flat: Record = {}
    for key, value in record.items():
        field = (field_of(key) or (0, None))[1]
        if type(value) in _PLAIN:
            if key.lower().endswith("inticks") and not isinstance(value, str) and abs(value) < 1e18:
                key, value = key[:-7] + "_s", value / _TICKS_PER_SECOND
            flat[key] = value
        elif field == "speaker":
            flat[key] = "" if value is None else name_in(value)
        elif field == "start" and isinstance(value, list) and len(value) == 2:
            flat |= {"start_s": value[0], "end": value[1]}
        elif isinstance(value, dict) and (inner := next((k for k in _TIME_KEYS if k in value), None)):
            flat[key] = value[inner]
        elif isinstance(value, dict):
            # Times or a speaker may be grouped, as under "timing" or "metadata".
            grouped = {k: v for k, v in value.items() if "speaker" in k.lower() or _is_time(k)}
            flat = _flat(grouped) | flat
        elif key in ("alternatives", "nBest") and isinstance(value, list) and value:
            best = value[0] if isinstance(value[0], dict) else {}
            flat["text"] = best.get("display") or fields_of(best)[0].get("text")
        elif value is not None:
            flat[key] = value
    return flat


def _is_time(key: str) -> bool:
    return (field_of(key) or (0, None))[1] in ("start", "end", "duration")


def name_in(person: object) -> str | None:
    """The name in a speaker's object, however its key is spelt; else its address or number."""
    if isinstance(person, list):
        person = person[0] if len(person) == 1 else None
    if not isinstance(person, dict):
        return str(person) if type(person) in _PLAIN else None
    values = {
        re.sub(r"[\W_]", "", key.lower()): str(value).strip()
        for key, value in person.items()
        if type(value) in _PLAIN
    }
    parts = (values.get(key) for key in ("firstname", "givenname", "lastname", "familyname", "surname"))
    names = [
        *(values.get(key) for key in ("displayname", "fullname", "name", "speakername")),
        " ".join(filter(None, parts)),
        *(value for key, value in values.items() if key.endswith(("name", "label"))),
        *(name_in(value) for value in person.values() if isinstance(value, dict)),
        *(values.get(key) for key in ("speaker", "email", "id", "speakerid", "index")),
    ]
    return next(filter(None, names), None)


def speaker_names(data: object) -> dict[str, str]:
    """The names of the speakers by their ids, where the file lists them apart from the turns."""
    names: dict[str, str] = {}
    for key, value in data.items() if isinstance(data, dict) else ():
        if not re.search("speaker|participant|attendee|people|parties|users", key, re.IGNORECASE):
            names |= speaker_names(value)
        elif isinstance(value, dict):
            names |= {id: name for id, person in value.items() if (name := _listed_name(person))}
        elif isinstance(value, list):
            for place, person in enumerate(value):
                ids = person.items() if isinstance(person, dict) else [("id", place)]
                if name := _listed_name(person):
                    names |= {str(id): name for k, id in ids if _is_id(k) and type(id) in _PLAIN}
    return names


def _is_id(key: str) -> bool:
    return (
        re.fullmatch(r"(?:speaker|participant|user|spk)?_?(?:id|index|label)?", key, re.IGNORECASE)
        is not None
    )


def _listed_name(person: object) -> str | None:
    if isinstance(person, dict):
        return name_in({key: value for key, value in person.items() if not _is_id(key)})
    return person if isinstance(person, str) and not person.isdigit() else None


def search_turns(data: object) -> tuple[list[Record], int]:
    """The records that look most like turns, wherever they are, and how many separate lists held them.

    Lists under the same keys are joined, and a record with no speaker takes that of the record around it.
    """
    found: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    lists: dict[tuple[str, ...], int] = defaultdict(int)

    def visit(value: object, path: tuple[str, ...], speaker: str | None) -> None:
        if isinstance(value, dict):
            for key, child in value.items():
                # Turns may be an object's values, under their numbers.
                listed = key.isdigit() and isinstance(child, dict)
                visit([child] if listed else child, (*path, "" if listed else key), speaker)
        elif isinstance(value, list):
            lists[path] += speaker is None and path[-1:] != ("",)
            for item in value:
                row, keys = fields_of(item)
                if "text" in row:
                    inherited = {"speaker": speaker} if speaker and "speaker" not in row else {}
                    found[path].append(item | inherited)
                else:
                    # The "name" of a list's owner is as likely a meeting's or a topic's.
                    is_person = keys.get("speaker", "name").lower() != "name"
                    visit(item, path, row["speaker"] if is_person else speaker)

    visit(data, (), None)

    def merit(path: tuple[str, ...]) -> tuple[bool, bool, int]:
        rows = [fields_of(record)[0] for record in found[path]]
        spoken, timed = (any(field in row for row in rows) for field in ("speaker", "start"))
        return spoken or timed, spoken, sum(len(row["text"]) for row in rows)

    best = max(found, key=merit, default=None)
    if best is None or not (merit(best)[0] or re.search("transcript|utterance", "".join(best).lower())):
        return [], 0
    return found[best], lists[best]
