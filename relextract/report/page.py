"""Decisions as one HTML file that holds its own data, styles and script."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from relextract.records.decisions import MeetingDecisions
from relextract.records.spellings import Spellings
from relextract.report.fragment import to_fragment
from relextract.report.page_data import page_data
from relextract.report.phrases import footer, title

_STYLES = ("base.css", "decisions.css", "log.css", "transcript.css", "media.css")
_SCRIPTS = (
    "text.js",
    "query.js",
    "state.js",
    "packed.js",
    "changes.js",
    "markdown.js",
    "reviewed.js",
    "export.js",
    "timeline.js",
    "transcript.js",
    "editor.js",
    "decisions.js",
    "log.js",
    "address.js",
    "main.js",
)


def to_page(results: Sequence[MeetingDecisions], *, quoting: bool = True, spellings: Spellings = ()) -> str:
    """The page of one meeting, or the searchable log of several."""
    style = "\n".join(map(_template, _STYLES))
    script = "\n".join(map(_template, _SCRIPTS))
    # The browser runs this script and these styles, by their digests, and may fetch nothing.
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    data, packed = page_data(results, quoting, spellings)
    return Template(_template("page.html")).substitute(
        policy=policy,
        title=escape(title(results)),
        style=style,
        script=script,
        caution=footer(results),
        fallback=to_fragment(results, quoting=quoting and not packed, inline_styles=False),
        # With no "<" in it, no transcript can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace(">", "\\u003e"),
        packed="".join(
            f'<script id="packed-{name}" type="text/plain">{text}</script>\n' for name, text in packed.items()
        ),
    )


def _template(name: str) -> str:
    return (files("relextract.report") / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
