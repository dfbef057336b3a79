"""The user's own spellings of names and jargon."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from relextract.corpora.transcripts.decoding import decode
from relextract.corpora.transcripts.reading import read_bytes
from relextract.records.decisions import MeetingDecisions
from relextract.resources.errors import InputError

Spellings = Sequence[tuple[str, str]]
"""Pairs of what a transcript may have and what is right."""

_ARROW = re.compile(r"-+>|=>|→|=")
_HEADER = re.compile(
    r"(as )?(heard|misheard|wrong|incorrect|transcribed|transcript|from|find|old|original)\W+"
    r"(right|correct\w*|spelling|spelt|should be|to|replace( with|ment)?|new)",
    re.IGNORECASE,
)


def read_spellings(path: str | Path) -> Spellings:
    """Read lines of `heard -> right`, or a table of two columns. A name alone corrects its own case."""
    spellings: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(decode(read_bytes(Path(path)), str(path), None).splitlines(), 1):
        cells = [] if line.lstrip().startswith("#") else _cells(line)
        if not any(cells) or (not spellings and _HEADER.fullmatch(",".join(cells))):
            continue
        if len(cells) > 2 or not all(re.search(r"[^\W_]", cell) for cell in cells):
            raise InputError(
                f"{path}: line {number} is not like 'cooper netties -> Kubernetes': {line[:60]!r}"
            )
        heard, right = cells[0], cells[-1]
        if spellings.setdefault(_plain(heard), (heard, right))[1] != right:
            raise InputError(f"{path}: line {number} gives {heard!r} a second spelling")
    return tuple(spellings.values())


def _cells(line: str) -> list[str]:
    if _ARROW.search(line):
        cells = _ARROW.split(line)
    elif ": " in line:  # Either side could be the right one.
        return [line, ""]
    else:
        delimiter = next((mark for mark in "\t;" if mark in line), ",")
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
