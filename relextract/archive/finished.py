"""The cache of finished meetings, which lets an interrupted run resume."""

import json
from dataclasses import asdict, replace
from typing import Any

from relextract.corpora.labelled import meeting_to_json
from relextract.corpora.meeting import Meeting
from relextract.records.decisions import NO_LINE, Decision, MeetingDecisions
from relextract.records.documents import Relation
from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.version import __version__

STORE = "meetings"
_FORMAT = "3"


class FinishedMeetings:
    """The decisions that one model found, by what was said. A renamed or moved file is still found."""

    def __init__(self, fingerprint: str) -> None:
        self._fingerprint = fingerprint
        self._store = DerivedStore(STORE)

    def get(self, meeting: Meeting) -> MeetingDecisions | None:
        """None unless a whole entry is there: a damaged one is computed again."""
        key = self._key(meeting)
        try:
            entries = json.loads(self._store.get([key])[key])
            return from_entries(entries, meeting)
        except (LookupError, TypeError, ValueError):
            return None

    def put(self, meeting: Meeting, result: MeetingDecisions) -> None:
        self._store.put({self._key(meeting): json.dumps(to_entries(result), default=float).encode()})

    def _key(self, meeting: Meeting) -> str:
        content = json.dumps(meeting_to_json(replace(meeting, id="", date=None, review=None)))
        return content_key(_FORMAT, __version__, self._fingerprint, content)


def to_entries(result: MeetingDecisions) -> list[dict[str, Any]]:
    """Unlike the published JSON, entries are not rounded, so that cached and fresh results are equal."""
    return [
        asdict(item) | {"anchor": item.anchor.id, "evidence": [u.id for u in item.evidence]}
        for item in result.items
    ]


def from_entries(entries: list[dict[str, Any]], meeting: Meeting) -> MeetingDecisions:
    return MeetingDecisions.of(meeting, [_decision(entry, meeting) for entry in entries])


def _decision(entry: dict[str, Any], meeting: Meeting) -> Decision:
    relations = tuple(
        Relation(**fields | {span: tuple(fields[span]) for span in ("indicator_span", "argument_span")})
        for fields in entry["relations"]
    )
    (anchor,) = meeting.select([entry["anchor"]]) if entry["anchor"] else (NO_LINE,)
    evidence = meeting.select(entry["evidence"]) if entry["anchor"] else (NO_LINE,)
    entry.update(anchor=anchor, evidence=evidence, relations=relations, quotes=tuple(entry["quotes"]))
    return Decision(**entry)
