"""Decisions as CSV that a spreadsheet opens as it is."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from relextract.records.decisions import MeetingDecisions
from relextract.report.phrases import attribution, clock, one_line

COLUMNS = ("meeting", "number", "decision", "confidence", "time", "seconds", "speaker", "quote", "evidence")
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 in the system's legacy encoding."""


def to_csv(results: Sequence[MeetingDecisions]) -> str:
    """One row for each decision."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(COLUMNS)
    for result in results:
        for number, decision in enumerate(result.decisions, 1):
            anchor = decision.anchor
            evidence = (
                f"{attribution(u)}: {u.text}" if attribution(u) else u.text for u in decision.evidence
            )
            writer.writerow(
                (
                    _as_text(result.meeting.id),
                    number,
                    _as_text(decision.text),
                    round(decision.confidence, 4),
                    # A spreadsheet takes 4:07 for four hours and seven minutes.
                    "" if anchor.start is None else clock(anchor.start, with_hours=True),
                    "" if anchor.start is None else round(anchor.start, 3),
                    _as_text(anchor.speaker or ""),
                    _as_text(anchor.text),
                    _as_text(" | ".join(evidence)),
                )
            )
    return BYTE_ORDER_MARK + buffer.getvalue()


def _as_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    # Where the list separator is a semicolon, Excel starts a new cell at each one.
    cell = re.sub(r';(?="*[-+=@])', "; ", one_line(text))
    return f"'{cell}" if unicodedata.normalize("NFKC", cell[:1]) in ("=", "+", "-", "@") else cell
