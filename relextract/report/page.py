"""Decisions as one HTML file that holds its own data, styles and script."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from relextract.corpora import labelled
from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.fragment import to_fragment
from relextract.report.phrases import CAUTION, NO_DECISIONS, percent, remarks, title
from relextract.report.quotes import highlighted, quotes

_STYLES = ("base.css", "decisions.css", "transcript.css", "media.css")
_SCRIPTS = (
    "text.js",
    "state.js",
    "export.js",
    "timeline.js",
    "transcript.js",
    "decisions.js",
    "log.js",
    "main.js",
)


def to_page(results: Sequence[MeetingDecisions], *, quoting: bool = True, spellings: object = ()) -> str:
    """The page of one meeting, or the searchable log of several."""
    style = "\n".join(map(_template, _STYLES))
    script = "\n".join(map(_template, _SCRIPTS))
    # The browser runs this script and these styles, by their digests, and may fetch nothing.
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    data = {
        "labelledSchema": labelled.SCHEMA,
        "caution": CAUTION,
        "noDecisions": NO_DECISIONS,
        "meetings": [_meeting_data(result) for result in results],
    }
    return Template(_template("page.html")).substitute(
        policy=policy,
        title=escape(title(results)),
        style=style,
        script=script,
        caution=CAUTION,
        fallback=to_fragment(results, inline_styles=False),
        # With no "<" in it, no transcript can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace(">", "\\u003e"),
    )


def _template(name: str) -> str:
    return (files("relextract.report") / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _meeting_data(result: MeetingDecisions) -> dict[str, Any]:
    meeting = result.meeting
    return {
        "id": meeting.id,
        "lines": [(u.id, u.speaker, u.start, u.end, u.text) for u in meeting.utterances],
        "decisions": [_decision_data(decision, meeting) for decision in result.items],
    }


def _decision_data(decision: Decision, meeting: Meeting) -> dict[str, Any]:
    """Utterances are given by their positions in the meeting."""
    position = meeting.positions
    return {
        "text": decision.text,
        "section": decision.section,
        "remarks": [*([f"owner: {decision.owner}"] if decision.owner else []), *remarks(decision)],
        "confidence": percent(decision.confidence),
        "anchor": position[decision.anchor.id],
        "evidence": [position[u.id] for u in decision.evidence],
        "quotes": [position[u.id] for u in quotes(decision)],
        "marks": {position[u.id]: _marks(decision, u) for u in decision.evidence},
    }


def _marks(decision: Decision, utterance: Utterance) -> list[tuple[int, int, str]]:
    """Highlights as JavaScript counts: an emoji is one code point, but two units of UTF-16."""
    marks, start = [], 0
    for text, role in highlighted(decision, utterance):
        end = start + len(text.encode("utf-16-le", "surrogatepass")) // 2
        if role:
            marks.append((start, end, str(role)))
        start = end
    return marks
