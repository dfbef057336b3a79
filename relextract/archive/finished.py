"""The cache of finished meetings, which lets an interrupted run resume."""

import json
from dataclasses import asdict, replace
from typing import Any

from relextract.corpora.labelled import meeting_to_json
from relextract.corpora.meeting import Meeting
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.records.documents import Relation
from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.version import __version__

STORE = "meetings"
_FORMAT = "2"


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
            return MeetingDecisions.of(meeting, [_decision(entry, meeting) for entry in entries])
        except (LookupError, TypeError, ValueError):
            return None

    def put(self, meeting: Meeting, result: MeetingDecisions) -> None:
        # Unlike the published JSON, entries are not rounded, so that cached and fresh results are equal.
        entries = [
            asdict(decision) | {"anchor": decision.anchor.id, "evidence": [u.id for u in decision.evidence]}
            for decision in result.items
        ]
        self._store.put({self._key(meeting): json.dumps(entries, default=float).encode()})

    def _key(self, meeting: Meeting) -> str:
        content = json.dumps(meeting_to_json(replace(meeting, id="", date=None)))
        return content_key(_FORMAT, __version__, self._fingerprint, content)


def _decision(entry: dict[str, Any], meeting: Meeting) -> Decision:
    relations = tuple(
        Relation(**fields | {span: tuple(fields[span]) for span in ("indicator_span", "argument_span")})
        for fields in entry["relations"]
    )
    (anchor,) = meeting.select([entry["anchor"]])
    evidence = meeting.select(entry["evidence"])
    entry.update(anchor=anchor, evidence=evidence, relations=relations)
    return Decision(**entry)
