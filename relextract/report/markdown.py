"""Decisions as Markdown to paste into minutes. `templates/export.js` writes the same from the page."""

import re
from collections.abc import Sequence

from relextract.corpora.meeting import Utterance
from relextract.records.decisions import MeetingDecisions
from relextract.report.phrases import CAUTION, NO_DECISIONS, attribution, one_line, title
from relextract.report.quotes import quotes

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(
    r"[\\`*_\[\]|~#$@]"  # Inline markup, with the maths and mentions that many sites add.
    r"|(?<=\])\(|:(?=//)|(?<=www)\.",  # Addresses that would become links.
    re.IGNORECASE,
)


def to_markdown(results: Sequence[MeetingDecisions]) -> str:
    """A numbered list for each meeting, with the quotes under each decision."""
    blocks = [f"# {escaped(title(results))}"]
    for result in results:
        if len(results) > 1:
            blocks.append(f"## {escaped(result.meeting.id)}")
        for number, decision in enumerate(result.decisions, 1):
            bullet = f"{number}. "
            quote_mark = " " * len(bullet) + ">"
            lines = [f"{quote_mark} {_quoted(utterance)}" for utterance in quotes(decision)]
            blocks.append(f"{bullet}**{escaped(decision.text)}**\n" + f"\n{quote_mark}\n".join(lines))
        if not result.decisions:
            blocks.append(NO_DECISIONS)
    return "\n\n".join([*blocks, f"*{CAUTION}*"]) + "\n"


def _quoted(utterance: Utterance) -> str:
    source = attribution(utterance)
    return f"“{escaped(utterance.text)}”" + (f" — {escaped(source)}" if source else "")


def escaped(text: str) -> str:
    """Markdown that shows `text` as it is, anywhere but at the start of a line."""
    # Entities, since not every dialect lets a backslash escape a tag.
    return re.sub("[<>&]", lambda match: _ENTITIES[match[0]], _MARKUP.sub(r"\\\g<0>", one_line(text)))
