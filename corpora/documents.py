"""A user's own decision documents, from a table or from strings, as a corpus."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from relextract.corpora.meeting import Corpus, Meeting, SummarySentence
from relextract.corpora.rows import Row, column_names, is_json, json_rows, read_file, table_rows
from relextract.corpora.transcripts.decoding import composed
from relextract.corpora.transcripts.pieces import Piece
from relextract.corpora.transcripts.sentences import to_utterances
from relextract.resources.errors import InputError, notice

_COLUMNS = ("id", "text", "summary")
_FORM = "one row is one document, with `text` and optionally `id` and `summary`"


def read_documents(path: str | Path) -> Corpus:
    """Read CSV, TSV or JSON Lines whose rows have `text`, and optionally `id` and `summary`.

    Each row becomes one meeting, named by its `id` or else its number, whose utterances are the text's
    lines and sentences. Its one decision is linked to them all, and is empty where the row has no summary.
    """
    if not isinstance(path, str | Path):
        raise InputError(f"documents are read from a file's path, not from {type(path).__name__}")
    name, text = str(path), read_file(path)
    if not text.strip():
        raise InputError(f"{name}: the file is empty; {_FORM}")
    if is_json(text, name):
        rows = json_rows(text, name)
    elif "text" in (names := column_names(text, _COLUMNS)):
        rows = [row for row in table_rows(text, name, _COLUMNS) if any(_fields(row).values())]
    else:
        raise InputError(f"{name}: no column is named `text`, only {', '.join(names)[:80]!r}; {_FORM}")
    return _corpus("stdin" if path == "-" else Path(path).stem, name, rows)


def corpus_of_texts(texts: Iterable[str]) -> Corpus:
    """As `read_documents`, with one string for each document."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError(f"documents must be a list of strings, not {type(texts).__name__}")
    meetings = []
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(f"document {number} must be a string, not {type(text).__name__}")
        if not text.strip():
            raise InputError(f"document {number} is empty")
        meetings.append(_meeting(str(number), text, ""))
    return Corpus("documents", tuple(meetings))


def holds_documents(path: Path) -> bool:
    """Whether a file is a table or JSON Lines that has both `text` and `summary` in its first row."""
    with suppress(OSError), path.open("rb") as stream:
        # Only ASCII names are sought, so any encoding will do once UTF-16's zeros are gone.
        first = stream.readline(1_000_000).replace(b"\0", b"").decode("ascii", "ignore").strip()
        if first.startswith("{"):
            names = re.findall(r'(?<!\\)"(\w+)"\s*:', first.lower())
        else:
            names = column_names(first, _COLUMNS)
        return {"text", "summary"} <= set(names) and not {"utterances", "segments", "words"} & set(names)
    return False


def _corpus(title: str, name: str, rows: list[Row]) -> Corpus:
    meetings: dict[str, Meeting] = {}
    blank = []
    for number, row in enumerate(rows, 1):
        id, text, summary = (_cell(row, column) for column in _COLUMNS)
        id = id or str(number)
        if id in meetings:
            raise InputError(f"{row.place}: the id {id!r} is used twice; one row is one whole document")
        if text:
            meetings[id] = _meeting(id, text, summary)
        else:
            blank.append(row.place.removeprefix(f"{name}, "))
    if not meetings:
        raise InputError(f"{name}: no row has any text; {_FORM}")
    if blank:
        shown = ", ".join(blank[:5]) + ", ..." * (len(blank) > 5)
        notice(f"{name}: skipped {len(blank)} of {len(rows)} rows, which have no text ({shown})")
    return Corpus(title, tuple(meetings.values()))


def _fields(row: Row) -> dict[str, object]:
    if isinstance(row.value, str):
        return {"text": row.value}
    if not isinstance(row.value, dict) or "text" not in row.value:
        raise InputError(f"{row.place}: this has no `text`; {_FORM}")
    return row.value


def _cell(row: Row, column: str) -> str:
    value = _fields(row).get(column)
    # pandas writes a missing value as NaN, which is not equal to itself.
    if value is None or value != value:
        return ""
    if column == "id" and isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if column == "text" and isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value).strip()
    if not isinstance(value, str):
        raise InputError(f"{row.place}: `{column}` must be a string, not {type(value).__name__}")
    return value.strip()


def _meeting(id: str, text: str, summary: str) -> Meeting:
    lines = [Piece(None, None, None, line, fresh=True) for line in composed(text).splitlines()]
    utterances = to_utterances(lines, id)
    decision = SummarySentence(id, "decisions", composed(summary), tuple(u.id for u in utterances))
    return Meeting(id, utterances, (decision,), labelled=True)
