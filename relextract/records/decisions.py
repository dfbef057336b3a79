"""What `summarize` returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.documents import Relation


@dataclass(frozen=True)
class Decision:
    """One worded decision. `evidence` is in spoken order and includes `anchor`, which best states it."""

    text: str
    confidence: float
    anchor: Utterance
    evidence: tuple[Utterance, ...]
    relations: tuple[Relation, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "anchor": self.anchor.to_json(),
            "evidence": [utterance.to_json() for utterance in self.evidence],
            "relations": [relation.to_json() for relation in self.relations],
        }


@dataclass(frozen=True)
class MeetingDecisions:
    """A meeting and the decisions that stood at its end, in spoken order."""

    meeting: Meeting
    decisions: tuple[Decision, ...]

    def to_json(self) -> dict[str, Any]:
        return {"id": self.meeting.id, "decisions": [decision.to_json() for decision in self.decisions]}

    def __str__(self) -> str:
        return RENDERERS["text"]([self]) if RENDERERS else repr(self)

    def _repr_html_(self) -> str | None:
        return RENDERERS["html"]([self]) if RENDERERS else None


RENDERERS: dict[str, Callable[[Sequence[MeetingDecisions]], str]] = {}
"""How a record shows itself in a terminal and a notebook. `relextract.report` fills this in."""
