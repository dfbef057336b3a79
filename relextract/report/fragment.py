"""Decisions as plain HTML: for notebooks, and for the page where scripts do not run."""

from collections.abc import Sequence
from html import escape

from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.outline import outline
from relextract.report.phrases import (
    CONTROL_CODES,
    NO_DECISIONS,
    attribution,
    name_of,
    particulars,
    remarks,
    standing,
)
from relextract.report.quotes import highlighted, quotes

# Translucent colours on the inherited text colour suit light and dark notebooks alike.
_NOTEBOOK_STYLES = {
    "decision": "margin:.6em 0",
    "aside": "opacity:.7;font-size:.9em",
    "quote": "margin:.2em 0;padding-left:.7em;border-left:2px solid #8886",
    "indicator": "color:inherit;background:#f5b30055;font-weight:600",
    "argument": "color:inherit;background:#2a9d8f33",
}


def to_fragment(
    results: Sequence[MeetingDecisions], *, quoting: bool = True, inline_styles: bool = True
) -> str:
    """Each meeting's decisions with their quotes. Without `inline_styles`, elements only have classes."""

    def tag(name: str, kind: str, content: str) -> str:
        style = f' style="{_NOTEBOOK_STYLES[kind]}"' if inline_styles else ""
        return f'<{name} class="{kind}"{style}>{content}</{name}>'

    def quoted(item: Decision, utterance: Utterance, meeting: Meeting) -> str:
        pieces = highlighted(item, utterance)
        words = "".join(tag("mark", role, _shown(text)) if role else _shown(text) for text, role in pieces)
        return tag("div", "quote", f"{tag('span', 'aside', _shown(attribution(utterance, meeting)))} {words}")

    def listed(item: Decision, meeting: Meeting) -> str:
        aside = tag("span", "aside", _shown("; ".join([*remarks(item), *standing(item)])))
        evidence = "".join(quoted(item, utterance, meeting) for utterance in quotes(item) if quoting)
        return tag("li", "decision", f"<strong>{_shown(item.text)}</strong> {aside}{evidence}")

    parts = []
    for result in results:
        meeting = result.meeting
        parts.append(f"<h3>{_shown(name_of(meeting))}</h3>")
        parts += [tag("p", "aside", _shown(f"{label}: {value}")) for label, value in particulars(meeting)]
        for group in outline(result):
            parts.append(f"<h4>{group.heading}</h4>" if group.heading else "")
            parts.append(f"<h5>{_shown(group.owner)}</h5>" if group.owner else "")
            items = "".join(listed(item, meeting) for _, item in group.items)
            parts.append(f'<ol start="{group.items[0][0]}">{items}</ol>')
        parts.append("" if result.items else f"<p>{NO_DECISIONS}</p>")
    # Notebooks would typeset what stands between two amounts in dollars as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _shown(text: str) -> str:
    return escape(CONTROL_CODES.sub(" ", text))
