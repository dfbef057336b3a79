"""Chooses a format, and writes a report in it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from relextract.records.decisions import MeetingDecisions
from relextract.records.spellings import Spellings, respelt
from relextract.report.json_report import to_json
from relextract.report.markdown import to_markdown
from relextract.report.page import to_page
from relextract.report.phrases import CAUTION, REVIEWED
from relextract.report.spreadsheet import BYTE_ORDER_MARK, COLUMNS, to_csv
from relextract.report.terminal import to_text
from relextract.resources.atomic import write_atomically
from relextract.resources.errors import InputError, check_choice

FORMATS = ("text", "markdown", "json", "csv", "html")

_EXTENSIONS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}
_SNIFFED_BYTES = 256


def render(
    results: MeetingDecisions | Iterable[MeetingDecisions],
    format: str = "text",
    *,
    quotes: bool = True,
    spellings: Spellings = (),
) -> str:
    """The report on one meeting or several, in one of `FORMATS`.

    Without `quotes`, they are left out of all but JSON. `spellings` are pairs of what was heard and what
    is right: they correct the sentences, and the page's search knows them.
    """
    check_choice("format", format, FORMATS)
    listed = [
        respelt(r, spellings) for r in ([results] if isinstance(results, MeetingDecisions) else results)
    ]
    if format == "json":
        return to_json(listed)
    if format == "html":
        return to_page(listed, quoting=quotes, spellings=spellings)
    return (to_text if format == "text" else to_csv if format == "csv" else to_markdown)(
        listed, quoting=quotes
    )


def write_report(
    results: MeetingDecisions | Iterable[MeetingDecisions],
    path: str | Path,
    *,
    format: str | None = None,
    quotes: bool = True,
    spellings: Spellings = (),
) -> None:
    """Write the report whole or not at all. Without a `format`, the extension of `path` chooses it."""
    write_atomically(path, render(results, format or format_of(path), quotes=quotes, spellings=spellings))


def format_of(path: str | Path) -> str:
    """The format that a file's extension stands for: text if it has none."""
    extension = Path(path).suffix.lower()
    if extension and extension not in _EXTENSIONS:
        raise InputError(
            f"{path}: no format goes with {extension}; use one of {', '.join(_EXTENSIONS)}, or give --format"
        )
    return _EXTENSIONS.get(extension, "text")


def is_report(path: Path) -> bool:
    """Whether relextract wrote this file as a report, in a format that could pass for a transcript."""
    try:
        with path.open("rb") as file:
            head = file.read(_SNIFFED_BYTES).decode(errors="replace")
            file.seek(max(0, file.seek(0, os.SEEK_END) - _SNIFFED_BYTES))
            tail = file.read().decode(errors="replace")
    except OSError:
        return False
    return bool(
        re.match(r'\{\s*"schema": \d+,\s*"(meetings|hits)": \[', head)
        or head.startswith(BYTE_ORDER_MARK + ",".join(COLUMNS))
        or (re.match("(# )?Decision(s| log): ", head) and tail.rstrip("*\r\n").endswith((CAUTION, REVIEWED)))
    )
