"""The user's own spellings of names and jargon."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from relextract.corpora.transcripts.decoding import composed, decode
from relextract.corpora.transcripts.reading import read_bytes
from relextract.records.decisions import MeetingDecisions
from relextract.resources.errors import InputError

Spellings = Sequence[tuple[str, str]]
"""Pairs of what a transcript may have and what is right."""

_ARROW = re.compile(r"-+>|=>|→|=")
_HEARD = re.compile(
    r"(as )?(heard|misheard|wrong|incorrect|transcribed|transcript|from|find|old|original)", re.IGNORECASE
)
_RIGHT = re.compile(r"right|correct\w*|spelling|spelt|should be|to|replace( with|ment)?|new", re.IGNORECASE)


class _Header(NamedTuple):
    """A row of column names: how it is divided, their number, and the positions of the two that count."""

    delimiter: str | None
    width: int
    heard: int
    right: int

    def pair(self, cells: list[str]) -> list[str]:
        """A row that is too long stays so, and is refused."""
        if len(cells) > self.width:
            return cells
        heard, right = (cells[n] if n < len(cells) else "" for n in (self.heard, self.right))
        return [cell for cell in (heard, right) if cell]


def read_spellings(path: str | Path) -> Spellings:
    """Read lines of `heard -> right`, or a table. A name alone corrects its own case.

    A table has two columns in that order, unless a row of column names says which is which.
    """
    spellings: dict[str, tuple[str, str]] = {}
    header = None
    text = composed(decode(read_bytes(Path(path)), str(path), None))
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith(("#", "sep=")):
            continue
        if header is None and all(a == b for a, b in spellings.values()) and (header := _header(line)):
            spellings.clear()  # What stood above was a title.
            continue
        cells = _cells(line, header.delimiter if header else None)
        if header and cells is not None:
            cells = header.pair(cells)
        if cells is not None and not any(cells):
            continue
        if cells is None or len(cells) > 2 or not all(re.search(r"[^\W_]", cell) for cell in cells):
            raise InputError(
                f"{path}: line {number} is not like 'cooper netties -> Kubernetes': {line[:60]!r}"
            )
        heard, right = cells[0], cells[-1]
        if spellings.setdefault(_plain(heard), (heard, right))[1] != right:
            raise InputError(f"{path}: line {number} gives {heard!r} a second spelling")
    for heard, right in spellings.values():
        if _plain(again := spellings.get(_plain(right), (right, right))[1]) != _plain(right):
            raise InputError(f"{path}: {heard!r} becomes {right!r}, which itself becomes {again!r}")
    return tuple(spellings.values())


def _header(line: str) -> _Header | None:
    names = _cells(line, None) or []
    heard, right = ([n for n, name in enumerate(names) if kind.fullmatch(name)] for kind in (_HEARD, _RIGHT))
    if not (heard and right):
        return None
    return _Header(None if _ARROW.search(line) else _delimiter(line), len(names), heard[0], right[0])


def _delimiter(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line)
    return next((mark for mark in "\t;" if mark in unquoted), ",")


def _cells(line: str, delimiter: str | None) -> list[str] | None:
    """None if the line could be misread."""
    if _ARROW.search(line) and not (delimiter and delimiter in line):
        cells = _ARROW.split(line)
    elif line.count('"') % 2 or (": " in line and not (delimiter and delimiter in line)):
        return None  # A cell goes on in the next line, or either side could be the right one.
    else:
        delimiter = delimiter or _delimiter(line)
        cells = next(
            csv.reader([line[:1000].rstrip(f"{delimiter} ")], delimiter=delimiter, skipinitialspace=True)
        )
    return [" ".join(cell.split()).strip('"“”') for cell in cells]


def _plain(words: str) -> str:
    return " ".join(words.lower().replace("’", "'").split())


def respelt(result: MeetingDecisions, spellings: Spellings) -> MeetingDecisions:
    """The result with its sentences, owners and attendees corrected. Quotes stay as spoken."""
    if not spellings:
        return result
    rights = {_plain(heard): right for heard, right in spellings}
    # What is right already is matched too, or `Ana -> Ana Silva` would give "Ana Silva Silva".
    known = sorted({*rights, *map(_plain, rights.values())}, key=lambda words: (-len(words), words))
    choices = "|".join(re.escape(words).replace("\\ ", r"\s+").replace("'", "['’]") for words in known)
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)

    def corrected(text: str) -> str:
        return pattern.sub(lambda match: rights.get(_plain(match[0]), match[0]), text)

    def sentence(text: str) -> str:
        spelt = corrected(text)
        opens = text[:1].isupper() and spelt.partition(" ")[0].islower()
        return spelt[:1].upper() + spelt[1:] if opens else spelt

    items = [
        replace(item, text=sentence(item.text), owner=item.owner and corrected(item.owner))
        for item in (*result.items, *result.dismissed)
    ]
    attendees = tuple(map(corrected, result.meeting.attendees))
    return MeetingDecisions.of(replace(result.meeting, attendees=attendees), items)
