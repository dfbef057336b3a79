"""Decisions as plain text, or in colour for a terminal."""

import re
from collections.abc import Iterator, Sequence

from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.outline import outline
from relextract.report.phrases import (
    NO_DECISIONS,
    attribution,
    footer,
    name_of,
    one_line,
    particulars,
    remarks,
    standing,
    title,
)
from relextract.report.quotes import highlighted, quotes

_STYLES = {"title": "1;4", "decision": "1", "aside": "2", "indicator": "1;33", "argument": "36"}

_Word = list[tuple[str, str | None]]
"""Pieces of text, each with its style, that no line break may part."""


def to_text(
    results: Sequence[MeetingDecisions],
    *,
    quoting: bool = True,
    colour: bool = False,
    width: int | None = None,
) -> str:
    """Each decision over its quotes. Without a `width`, lines stay whole, so that grep finds them."""
    lines = [paint(title(results), "title", colour), ""]
    for result in results:
        if len(results) > 1:
            lines += [paint(name_of(result.meeting), "title", colour), ""]
        if known := particulars(result.meeting):
            lines.pop()
            for label, value in known:
                lines += _wrapped(_words((f"{label}: {value}", "aside")), "", "  ", colour, width)
            lines.append("")
        digits = len(str(len(result.items)))
        indent = " " * (digits + 2)
        for group in outline(result):
            if group.heading:
                lines += [paint(group.heading, "title", colour), ""]
            for number, item in group.items:
                lines += _wrapped(_stated(item), f"{number:>{digits}}. ", indent, colour, width)
                for quote in quotes(item) if quoting else ():
                    lines += _wrapped(
                        _quoted(item, quote, result.meeting), indent, indent + "  ", colour, width
                    )
                lines.append("")
        if not result.items:
            lines += [NO_DECISIONS, ""]
    lines += _wrapped(_words((footer(results), "aside")), "", "", colour, width)
    return "\n".join(lines) + "\n"


def _stated(item: Decision) -> list[_Word]:
    # The owner stands on the item's own line, where grep finds it.
    owner = [f"owner: {one_line(item.owner)}"] if item.owner else []
    aside = "; ".join([*owner, *remarks(item), *standing(item)])
    return _words((one_line(item.text), "decision"), (f" ({aside})", "aside"))


def _quoted(decision: Decision, utterance: Utterance, meeting: Meeting) -> list[_Word]:
    source = f"{attribution(utterance, meeting)}: "
    return _words((source, "aside"), ('"', None), *highlighted(decision, utterance), ('"', None))


def _words(*pieces: tuple[str, str | None]) -> list[_Word]:
    words: list[_Word] = [[]]
    for text, style in pieces:
        for part in re.findall(r"\s+|\S+", text):
            if part.isspace():
                words.append([])
            else:
                words[-1].append((one_line(part), style))
    return [word for word in words if word]


def _wrapped(words: list[_Word], first: str, later: str, colour: bool, width: int | None) -> Iterator[str]:
    indent, used = first, len(first)
    line: list[str] = []
    for word in words:
        length = sum(len(text) for text, _ in word)
        if line and width and used + length > width:
            yield indent + " ".join(line)
            indent, used, line = later, len(later), []
        line.append("".join(paint(text, style, colour) for text, style in word))
        used += length + 1
    yield indent + " ".join(line)


def paint(text: str, style: str | None, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and style else text
