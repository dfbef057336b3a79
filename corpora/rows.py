"""Reads the rows of a user's CSV, TSV, JSON Lines or JSON array, for whatever is not a transcript."""

import csv
import io
import json
import re
import sys
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import NamedTuple

from relextract.corpora.transcripts.decoding import decode
from relextract.corpora.transcripts.json_text import parse_json
from relextract.corpora.transcripts.limits import MAX_FILE_BYTES
from relextract.resources.errors import InputError, notice

_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*"|"))')
_DELIMITERS = ",\t;"
_NO_DELIMITER = "\x1f"
_TITLE_LINES = 20


class Row(NamedTuple):
    """A JSON value, or a table's cells by column. Keys are in lower case; `place` is for messages."""

    place: str
    value: object


def read_file(path: str | Path) -> str:
    """A file's text, with line feeds. The string "-" is standard input."""
    return decode(read_bytes(path), str(path), None)


def read_bytes(path: str | Path) -> bytes:
    """As `read_file`, before decoding."""
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror or error}") from error
    if data.startswith(b"PK\3\4"):
        raise InputError(f"{path}: this is a workbook or a zip, not a text file; save it as CSV")
    return data


def is_json(text: str, name: str) -> bool:
    """Whether the file is named as JSON or begins as JSON does."""
    return PurePath(name).suffix.lower() in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(text))


def json_rows(text: str, name: str) -> list[Row]:
    """The values of JSON Lines, or the elements of one JSON array. Blank lines are skipped."""
    parsed = parse_json(text, name)
    values = parsed if isinstance(parsed, list) else [parsed]
    filled = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(filled) == 1 and PurePath(name).suffix.lower() in (".jsonl", ".ndjson") and _all_text(parsed):
        values = [parsed]
    by_line = len(filled) == len(values) and _is_whole(filled[0][1]) if filled else False
    places = [f"line {n}" for n, _ in filled] if by_line else [f"item {n + 1}" for n in range(len(values))]
    return [
        Row(f"{name}, {place}", {_key(k): v for k, v in value.items()} if isinstance(value, dict) else value)
        for place, value in zip(places, values, strict=True)
    ]


def column_names(text: str, known: Collection[str]) -> list[str]:
    """The header's cells, in lower case, split at the delimiter that reveals most of the `known` names."""
    return _header(text, known)[2]


def table_rows(text: str, name: str, known: Collection[str]) -> list[Row]:
    """The rows under the one that names the columns. Blank rows are dropped only at the end."""
    skipped, delimiter, names = _header(text, known)
    *above, _, body = (text if text.count("\n") > skipped else text + "\n").split("\n", skipped + 1)
    if any(map(_is_filled, above)):
        notice(f"{name}: skipped what stands above the column names, which are in line {skipped + 1}")
    for column in known:
        if names.count(column) > 1:
            raise InputError(f"{name}: two columns are named {column!r}")
    records = _records(body, delimiter, name, first=skipped + 2)
    while records and not any(map(str.strip, records[-1][1])):
        records.pop()
    rows = []
    for number, cells in records:
        if any(map(str.strip, cells[len(names) :])) or 0 < len(cells) < len(names) - _unnamed_last(names):
            raise InputError(
                f"{name}, line {number}: {len(cells)} cells under {len(names)} column names; give each row "
                f"every column, and put quotes around text that holds {delimiter!r} or a line break"
            )
        padded = [*map(str.strip, cells), *[""] * len(names)]
        rows.append(Row(f"{name}, line {number}", dict(zip(names, padded, strict=False))))
    return rows


def _unnamed_last(names: list[str]) -> int:
    return next((count for count, name in enumerate(reversed(names)) if name), 0)


def _header(text: str, known: Collection[str]) -> tuple[int, str, list[str]]:
    """How many lines precede the column names, their delimiter, and the names."""
    lines = text[:10_000].split("\n")[:_TITLE_LINES]
    rows = [(n, *_split(line, known)) for n, line in enumerate(lines) if _is_filled(line)]
    # A title may stand above. Below the first line, one word alone is more likely a text than a name.
    named = (row for row in rows if set(row[2]) & set(known) and (row is rows[0] or len(row[2]) > 1))
    return next(named, rows[0] if rows else (0, _NO_DELIMITER, []))


def _is_filled(line: str) -> bool:
    return bool(line.strip().strip(_DELIMITERS)) and not line.startswith("sep=")


def _split(line: str, known: Collection[str]) -> tuple[str, list[str]]:
    splits = {
        delimiter: list(map(_key, next(csv.reader([line], delimiter=delimiter), [])))
        for delimiter in _DELIMITERS
    }
    delimiter = max(splits, key=lambda d: (sum(name in known for name in splits[d]), len(splits[d])))
    # In a single column, commas are text.
    return delimiter if len(splits[delimiter]) > 1 else _NO_DELIMITER, splits[delimiter]


def _records(body: str, delimiter: str, name: str, first: int) -> list[tuple[int, list[str]]]:
    """Each row's cells, with the number of the line that it starts on."""
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, strict=True, skipinitialspace=True)
    records, number = [], first
    # The limit is the whole process's, so it is put back.
    limit = csv.field_size_limit(MAX_FILE_BYTES)
    try:
        for cells in reader:
            records.append((number, cells if any(map(str.strip, cells)) else []))
            number = first + reader.line_num
    except csv.Error as error:
        if delimiter != "\t":
            raise InputError(
                f"{name}, line {number}: a quotation mark is not closed, or not doubled inside a cell"
            ) from error
        # Tabs are often written without quoting, so that quotation marks are text.
        return [
            (n, line.split("\t") if line.strip() else []) for n, line in enumerate(body.split("\n"), first)
        ]
    finally:
        csv.field_size_limit(limit)
    return records


def _key(name: str) -> str:
    return name.strip().strip('"').lower()


def _all_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(element, str) for element in value)


def _is_whole(line: str) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
