"""What `summarize` returns."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from relextract.corpora.labelled import heading_to_json
from relextract.corpora.meeting import OUTCOMES, Meeting, Utterance
from relextract.records.documents import Relation

__all__ = ["NO_LINE", "OUTCOMES", "RENDERERS", "SECTIONS", "Decision", "MeetingDecisions"]

SECTIONS = ("decisions", "rejected", "deferred", "actions")
NO_LINE = Utterance("", None, None, None, "")
"""The anchor and evidence of an item that a reviewer added without any."""


@dataclass(frozen=True)
class Decision:
    """One item of the minutes. `evidence` is in spoken order and includes `anchor`, which best states it.

    A `kind` of "decision" has one of `OUTCOMES`. An "action" has none, and has its `owner` and `due` where
    they were said. `procedure` marks such things as approving the agenda. `written_by` names the language
    model that wrote `text`, if one did.

    An item of a reviewed meeting has a lasting `id`, and may have `quotes`: the ids of the evidence that
    its reviewer saw quoted. Its `status` is "confirmed", "done", "dismissed", or still "unreviewed".
    """

    text: str
    confidence: float
    anchor: Utterance
    evidence: tuple[Utterance, ...]
    relations: tuple[Relation, ...] = ()
    _: KW_ONLY
    kind: str = "decision"
    outcome: str | None = "adopted"
    owner: str | None = None
    due: str | None = None
    procedure: bool = False
    written_by: str | None = None
    id: str | None = None
    status: str = "unreviewed"
    quotes: tuple[str, ...] = ()

    @property
    def section(self) -> str:
        """Which of a meeting's lists holds it."""
        if self.kind == "action":
            return "actions"
        return "decisions" if self.outcome in ("adopted", None) else str(self.outcome)

    def to_json(self) -> dict[str, Any]:
        return {
            **({"id": self.id, "status": self.status} if self.id else {}),
            "text": self.text,
            "confidence": round(self.confidence, 4),
            **({"owner": self.owner, "due": self.due} if self.kind == "action" else {}),
            **({"procedure": True} if self.procedure else {}),
            **({"written_by": self.written_by} if self.written_by else {}),
            "anchor": self.anchor.to_json(),
            "evidence": [utterance.to_json() for utterance in self.evidence],
            "relations": [relation.to_json() for relation in self.relations],
        }


@dataclass(frozen=True)
class MeetingDecisions:
    """A meeting and its items as they stood at its end, in spoken order. `decisions` are the adopted ones.

    What a reviewer rejected as wrong is `dismissed`, which only the page shows.
    """

    meeting: Meeting
    decisions: tuple[Decision, ...]
    rejected: tuple[Decision, ...] = ()
    deferred: tuple[Decision, ...] = ()
    actions: tuple[Decision, ...] = ()
    dismissed: tuple[Decision, ...] = ()

    @classmethod
    def of(cls, meeting: Meeting, items: Sequence[Decision]) -> "MeetingDecisions":
        """Sorts items of any kinds and outcomes into their lists."""
        lists: dict[str, list[Decision]] = {name: [] for name in (*SECTIONS, "dismissed")}
        for item in items:
            lists["dismissed" if item.status == "dismissed" else item.section].append(item)
        return cls(meeting, *map(tuple, lists.values()))

    @property
    def items(self) -> tuple[Decision, ...]:
        """The four lists that stand, one after another."""
        return (*self.decisions, *self.rejected, *self.deferred, *self.actions)

    def to_json(self) -> dict[str, Any]:
        lists = {name: [item.to_json() for item in getattr(self, name)] for name in SECTIONS}
        return {"id": self.meeting.id, **heading_to_json(self.meeting), **lists}

    def __str__(self) -> str:
        return RENDERERS["text"]([self]) if RENDERERS else repr(self)

    def _repr_html_(self) -> str | None:
        return RENDERERS["html"]([self]) if RENDERERS else None


RENDERERS: dict[str, Callable[[Sequence[MeetingDecisions]], str]] = {}
"""How a record shows itself in a terminal and a notebook. `relextract.report` fills this in."""
