"""Minutes to post, as Markdown. `templates/markdown.js` writes the same from the page."""

import re
from collections.abc import Sequence

from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.outline import outline
from relextract.report.phrases import (
    DOUBTFUL,
    NO_DECISIONS,
    attribution,
    footer,
    is_doubtful,
    name_of,
    one_line,
    particulars,
    remarks,
    title,
)
from relextract.report.quotes import quotes

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(
    r"[\\`*_\[\]|~#$@]"  # Inline markup, with the maths and mentions that many sites add.
    r"|(?<=\])\(|:(?=//)|(?<=www)\.",  # Addresses that would become links.
    re.IGNORECASE,
)


def to_markdown(results: Sequence[MeetingDecisions], *, quoting: bool = True) -> str:
    """Each meeting's particulars, then its numbered items with the quotes under each."""
    blocks = [f"# {escaped(title(results))}"]
    level = "###" if len(results) > 1 else "##"
    for result in results:
        if len(results) > 1:
            blocks.append(f"## {escaped(name_of(result.meeting))}")
        blocks += [f"{label}: {escaped(value)}" for label, value in particulars(result.meeting)]
        for group in outline(result):
            if group.heading:
                blocks.append(f"{level} {group.heading}")
            if group.owner:
                blocks.append(f"{level}# {escaped(group.owner)}")
            blocks += [_item(number, item, result.meeting, quoting) for number, item in group.items]
        if not result.items:
            blocks.append(NO_DECISIONS)
    return "\n\n".join([*blocks, f"*{footer(results)}*"]) + "\n"


def _item(number: int, item: Decision, meeting: Meeting, quoting: bool) -> str:
    bullet = f"{number}. "
    mark = " " * len(bullet) + ">"
    aside = escaped("; ".join([*remarks(item), *([DOUBTFUL] if is_doubtful(item) else [])]))
    lines = [f"\n{mark} {_quoted(utterance, meeting)}" for utterance in quotes(item) if quoting]
    return f"{bullet}**{escaped(item.text)}**{aside and f' ({aside})'}" + f"\n{mark}".join(lines)


def _quoted(utterance: Utterance, meeting: Meeting) -> str:
    source = escaped(attribution(utterance, meeting))
    return f"“{escaped(utterance.text)}” " + (f"({source})" if utterance.start is None else f"— {source}")


def escaped(text: str) -> str:
    """Markdown that shows `text` as it is, anywhere but at the start of a line."""
    # Entities, since not every dialect lets a backslash escape a tag.
    return re.sub("[<>&]", lambda match: _ENTITIES[match[0]], _MARKUP.sub(r"\\\g<0>", one_line(text)))
