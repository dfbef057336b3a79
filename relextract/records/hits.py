"""What `search` returns."""

from dataclasses import dataclass
from typing import Any

from relextract.corpora.meeting import Utterance, encodable
from relextract.records.decisions import Decision


@dataclass(frozen=True)
class Hit:
    """An `item` with its anchor, or else a spoken line. `meeting` is an id, and `line` counts from 1."""

    source: str
    meeting: str
    title: str | None
    date: str | None
    line: int | None
    utterance: Utterance
    item: Decision | None = None

    def to_json(self) -> dict[str, Any]:
        where = {"date": self.date, "meeting": self.meeting, "title": self.title, "line": self.line}
        found: dict[str, Any] = {"kind": "line", "text": self.utterance.text}
        if item := self.item:
            names = ("kind", "text", "outcome", "owner", "due", "status", "procedure", "written_by", "id")
            found = {name: getattr(item, name) for name in names} | {"confidence": round(item.confidence, 4)}
        return {**where, "source": encodable(self.source), **found, "utterance": self.utterance.to_json()}
