"""Decisions as CSV that a spreadsheet opens as it is."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from relextract.corpora.meeting import Meeting
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.outline import outline
from relextract.report.phrases import attribution, clock, one_line

COLUMNS = ("meeting", "number", "decision", "confidence", "time", "seconds", "speaker", "quote", "evidence")
"""What every release's header starts with."""
_LATER_COLUMNS = (
    "kind",
    "outcome",
    "owner",
    "due",
    "procedure",
    "written_by",
    "date",
    "line",
    "id",
    "status",
)
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 in the system's legacy encoding."""


def to_csv(results: Sequence[MeetingDecisions], *, quoting: bool = True) -> str:
    """One row for each item."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(COLUMNS + _LATER_COLUMNS)
    for result in results:
        for group in outline(result):
            writer.writerows(_row(number, item, result.meeting, quoting) for number, item in group.items)
    return BYTE_ORDER_MARK + buffer.getvalue()


def _row(number: int, item: Decision, meeting: Meeting, quoting: bool) -> list[object]:
    anchor = item.anchor
    cells = (
        meeting.id,
        number,
        item.text,
        round(item.confidence, 4),
        # A spreadsheet takes 4:07 for four hours and seven minutes.
        None if anchor.start is None else clock(anchor.start, with_hours=True),
        None if anchor.start is None else round(anchor.start, 3),
        anchor.speaker,
        anchor.text if quoting else None,
        " | ".join(f"{attribution(u, meeting)}: {u.text}" for u in item.evidence if u.id and quoting),
        item.kind,
        item.outcome,
        item.owner,
        item.due,
        "yes" if item.procedure else None,
        item.written_by,
        meeting.date,
        meeting.positions[anchor.id] + 1 if anchor.id else None,
        item.id,
        item.status,
    )
    return [_as_text(cell) if isinstance(cell, str) else cell for cell in cells]


def _as_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    # Where the list separator is a semicolon, Excel starts a new cell at each one.
    cell = re.sub(r';(?="*[-+=@])', "; ", one_line(text))
    return f"'{cell}" if unicodedata.normalize("NFKC", cell[:1]) in ("=", "+", "-", "@") else cell
