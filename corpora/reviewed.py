"""What a reviewed meeting's JSON says of each item. `report/templates/reviewed.js` writes it."""

from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

from relextract.corpora.json_record import JsonRecord
from relextract.corpora.meeting import KINDS, OUTCOMES, SECTIONS, STATUSES, Details, SummarySentence
from relextract.resources.errors import InputError

DETAIL_KEYS = {"kind", *(field.name for field in fields(Details))}

_RELATION = {"indicator": str, "argument": str, "type": int, "negated": bool, "utterance": str}


def section_of(record: JsonRecord) -> str:
    """An item's `kind` says again what its `section` says to programs that only know labels."""
    section, kind = record.choice("section", SECTIONS), record.choice("kind", KINDS.values())
    if section and kind and KINDS.get(section) != kind:
        raise InputError(f"{record.place}kind is {kind!r} but its section is {section!r}; change both")
    return section or f"{kind or 'decision'}s"


def read_details(
    record: JsonRecord, sentence: SummarySentence, positions: dict[str, int], *, dismissed: bool
) -> Details:
    """An anchor or a quote counts only while it is among the evidence, which a person may have edited."""
    anchor, status = record.link("anchor", positions), record.choice("status", STATUSES)
    return Details(
        status="dismissed" if dismissed else status or "confirmed",
        outcome=record.choice("outcome", OUTCOMES),
        owner=record.label("owner") or None,
        due=record.label("due") or None,
        confidence=record.share("confidence"),
        procedure=record.flag("procedure"),
        written_by=record.label("written_by"),
        anchor=anchor if anchor in sentence.utterances else None,
        quotes=tuple(id for id in record.links("quotes", positions) if id in sentence.utterances),
        relations=tuple(map(_relation, record.records("relations"))),
    )


def _relation(record: JsonRecord) -> dict[str, Any]:
    for key, kind in _RELATION.items():
        if type(record.data.get(key)) is not kind:
            raise record.wrong(key, "as relextract wrote it")
    spans = {key: tuple(record.items(key)) for key in ("indicator_span", "argument_span")}
    for key, span in spans.items():
        if list(map(type, span)) != [int, int]:
            raise record.wrong(key, "a start and an end")
    known = {key: record.data[key] for key in _RELATION}
    return {**known, **spans, "probability": record.share("probability"), "label": record.label("label")}


def details_to_json(details: Details, sentence: SummarySentence) -> dict[str, Any]:
    data = {"kind": KINDS[sentence.section], **asdict(details)}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in data.items()}


def read_saved(record: JsonRecord) -> str | None:
    """When the file was saved, in a form that sorts as text."""
    if (saved := record.label("saved")) is None:
        return None
    try:
        return datetime.fromisoformat(saved).astimezone(UTC).isoformat(timespec="milliseconds")
    except (ValueError, OverflowError):
        raise record.wrong("saved", "a time such as 2026-03-17T09:30:00Z") from None
