"""Reads CSV, TSV and Markdown tables by the names of their columns."""

import csv
import io
import re
from dataclasses import replace
from typing import NamedTuple

from relextract.corpora.transcripts.fields import COLUMN_HINT, field_of, with_times
from relextract.corpora.transcripts.limits import MAX_TEXT_CHARACTERS
from relextract.corpora.transcripts.pieces import Piece, inherit_speakers, notice_lines
from relextract.resources.errors import InputError

_DELIMITERS = "\t,;|"
_TITLE_LINES = 50
_LONGEST_HEADER = 5000
_RULE = re.compile(r"[-:\s]*")


class Header(NamedTuple):
    """A row of column names: its line's index, and the position of each field that it names."""

    line: int
    delimiter: str
    names: list[str]
    columns: dict[str, int]


def find_header(text: str, *, alone: bool) -> Header | None:
    """The first row that names a text column and another known one; or only the former, if `alone`."""
    for index, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES]):
        for delimiter in _DELIMITERS if len(line) <= _LONGEST_HEADER else ():
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ranked = sorted((found, n) for n, name in enumerate(names) if (found := field_of(name)))
            columns = {field: position for (_, field), position in reversed(ranked)}
            if "text" in columns and (len(columns) > 1 or (alone and ranked[0][0][0] < 3)):
                return Header(index, delimiter if len(names) > 1 else ",", names, columns)
    return None


def read_table(text: str, name: str) -> list[Piece]:
    """One piece for each row that has text, in order of time."""
    header = find_header(text, alone=False) or find_header(text, alone=True)
    if header is None:
        raise InputError(f"{name}: no row of column names found: {COLUMN_HINT}")
    *title, _, body = (text + "\n").split("\n", header.line + 1)
    width, text_column = len(header.names), header.columns["text"]
    rows: list[dict[str, str]] = []
    numbers, textless = [], []
    for number, cells in _rows(body, header, name):
        if cells == header.names or all(map(_RULE.fullmatch, cells)):
            continue
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if len(cells) > width:
            if text_column != width - 1:
                raise InputError(
                    f"{name}: line {number}: {len(cells)} cells under {width} column names; "
                    f"put quotes around text that holds {header.delimiter!r}"
                )
            cells[text_column] = header.delimiter.join(cells[text_column:])
        row = {field: cells[n].strip() for field, n in header.columns.items() if n < len(cells)}
        if row.get("text"):
            rows.append(row)
            numbers.append(number)
        else:
            textless.append(number)
    plain = [Piece(row.get("speaker") or None, None, None, row["text"]) for row in rows]
    units = {field: header.names[position] for field, position in header.columns.items()}
    pieces, unreadable = with_times(inherit_speakers(plain), rows, units)
    if pieces:
        above = [
            n for n, line in enumerate(title, 1) if line.strip(' ",;\t|') and not line.startswith("sep=")
        ]
        notice_lines(name, above, "line", "above the column names skipped")
        notice_lines(name, textless, "row", "with no text skipped")
        notice_lines(name, [numbers[n] for n in unreadable], "row", "with no readable time; the text is kept")
    if all(piece.start is not None for piece in pieces):
        return sorted(pieces, key=lambda piece: piece.start or 0)
    return [replace(piece, fresh=piece.start is None) for piece in pieces]


def _rows(body: str, header: Header, name: str) -> list[tuple[int, list[str]]]:
    """The cells of each row, with the number of the line that it starts on."""
    # The limit is the whole process's, so it is put back.
    previous_limit = csv.field_size_limit(MAX_TEXT_CHARACTERS)
    try:
        rows, fault = _quoted_rows(body, header, strict=True)
        unquoted = header.delimiter in "\t|"
        # Whisper writes tabs without quoting, so its quotation marks are speech.
        if unquoted and (
            fault or any("\n" in cell and header.delimiter in cell for _, r in rows for cell in r)
        ):
            lines = enumerate(body.split("\n"), header.line + 2)
            return [(number, line.split(header.delimiter)) for number, line in lines]
        if fault and "end of data" in fault[1]:
            raise InputError(
                f"{name}: line {fault[0]}: a quotation mark is never closed; is the file cut off?"
            )
        if fault:
            rows, _ = _quoted_rows(body, header, strict=False)
            if any("\n" in cell for _, row in rows for cell in row):
                raise InputError(f"{name}: line {fault[0]}: a quotation mark inside a cell is not doubled")
        return rows
    finally:
        csv.field_size_limit(previous_limit)


def _quoted_rows(
    body: str, header: Header, *, strict: bool
) -> tuple[list[tuple[int, list[str]]], tuple[int, str] | None]:
    spaced = f'{header.delimiter} "' in body[:_LONGEST_HEADER] and f'{header.delimiter}"' not in body
    reader = csv.reader(io.StringIO(body), delimiter=header.delimiter, strict=strict, skipinitialspace=spaced)
    rows = []
    number = header.line + 2
    try:
        for cells in reader:
            rows.append((number, cells))
            number = header.line + 2 + reader.line_num
    except csv.Error as error:
        return rows, (number, str(error))
    return rows, None
