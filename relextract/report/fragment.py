"""Decisions as plain HTML: for notebooks, and for the page where scripts do not run."""

from collections.abc import Sequence
from html import escape

from relextract.corpora.meeting import Utterance
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.phrases import CONTROL_CODES, NO_DECISIONS, attribution, percent
from relextract.report.quotes import highlighted, quotes

# Translucent colours on the inherited text colour suit light and dark notebooks alike.
_NOTEBOOK_STYLES = {
    "decision": "margin:.6em 0",
    "aside": "opacity:.7;font-size:.9em",
    "quote": "margin:.2em 0;padding-left:.7em;border-left:2px solid #8886",
    "indicator": "color:inherit;background:#f5b30055;font-weight:600",
    "argument": "color:inherit;background:#2a9d8f33",
}


def to_fragment(results: Sequence[MeetingDecisions], *, inline_styles: bool = True) -> str:
    """Each meeting's decisions with their quotes. Without `inline_styles`, elements only have classes."""

    def tag(name: str, kind: str, content: str) -> str:
        style = f' style="{_NOTEBOOK_STYLES[kind]}"' if inline_styles else ""
        return f'<{name} class="{kind}"{style}>{content}</{name}>'

    def quoted(decision: Decision, utterance: Utterance) -> str:
        pieces = highlighted(decision, utterance)
        words = "".join(tag("mark", role, _shown(text)) if role else _shown(text) for text, role in pieces)
        return tag("div", "quote", f"{tag('span', 'aside', _shown(attribution(utterance)))} {words}")

    def listed(decision: Decision) -> str:
        confidence = tag("span", "aside", f"{percent(decision.confidence)}% confident")
        evidence = "".join(quoted(decision, utterance) for utterance in quotes(decision))
        return tag("li", "decision", f"<strong>{_shown(decision.text)}</strong> {confidence}{evidence}")

    sections = (
        f"<h3>{_shown(result.meeting.id)}</h3>"
        + (
            f"<ol>{''.join(map(listed, result.decisions))}</ol>"
            if result.decisions
            else f"<p>{NO_DECISIONS}</p>"
        )
        for result in results
    )
    # Notebooks would typeset what stands between two amounts in dollars as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(sections)}</div>'


def _shown(text: str) -> str:
    return escape(CONTROL_CODES.sub(" ", text))
