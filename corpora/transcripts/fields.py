"""The names that tables and JSON give to speakers, times and text, and the units of those times."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from statistics import median

from relextract.corpora.transcripts.pieces import Piece, from_times_of_day
from relextract.corpora.transcripts.times import MAX_SECONDS, parse_clock

COLUMN_HINT = 'name the columns "text" and, if there are such, "speaker", "start" and "end"'

# The likelier meaning comes first: a table with "text" and "comment" has its speech in the former.
_NAMES = {
    "text": "punctuatedword text transcript utterance transcription sentence spokentext transcripttext "
    "dialogue dialog speech content caption captions subtitle message said word words quote "
    "statement body comment line",
    "speaker": "speakername speakerdisplayname speaker speakerlabel participantname participant "
    "participantrole displayname who name person speakerid talker author username user voice "
    "character from role",
    "start": "start starttime begin begintime startoffset beginoffset starttimestamp starttimecode "
    "timestart timecodein tcin in timestamp time timecode offset onset datetime",
    "end": "end endtime endoffset endtimestamp endtimecode timeend stop stoptime finish timecodeout "
    "tcout out",
    "duration": "duration dur",
}
_FIELDS = {name: (rank, field) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_UNIT = re.compile(r"(?:in)?(?:milliseconds|millis|msec|ms|seconds|secs|sec|s|h?h?mmss)$")
_MILLISECONDS = re.compile(r"milli|(?<![a-z])ms|(?<=[a-z])Ms|msec|\bMS\b|_MS")
_SECONDS = re.compile(r"sec|(?<![a-z])s\b", re.IGNORECASE)
_NUMBER = re.compile(r"(\d[\d.,'’ ]{0,30}?(?:[eE][-+]?\d\d?)?|[.,]\d{1,9}) ?(ms|s|sec)?", re.ASCII)
_WHOLE = re.compile(r"(?:\d{1,15}|[1-9]\d{0,2}(?:[.,'’ ]\d{3}){1,4})(?:[.,]00?)?", re.ASCII)
_FRAMES = re.compile(r"(\d\d?)[:;](\d\d)[:;](\d\d)[:;](\d\d)", re.ASCII)
_PACE_ROWS = 500
_YEAR = 365 * 86400
_FRAME_RATES = (25, 30, 50, 60, 100)
_RANGE = re.compile(r"(?<=\d) ?(?:-->|[-–]) ?(?=\d\d?:)")
_DATED = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? (.{4,20})")
_MISSING = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "null", "none"))


@lru_cache(maxsize=1024)
def field_of(name: str) -> tuple[int, str] | None:
    """What a column or key holds (text, speaker, start, end or duration), after its rank among such names."""
    key = re.sub(r"[\W_]", "", name[:60].lower())
    return _FIELDS.get(key) or _FIELDS.get(_UNIT.sub("", key))


def with_times(
    pieces: list[Piece], rows: Sequence[Mapping[str, str]], names: Mapping[str, str]
) -> tuple[list[Piece], list[int]]:
    """Time each piece from its row. `names` are the columns' own, which may state a unit.

    Also returns the indices of the rows with a time that cannot be read.
    """
    cells = [_time_cells(row) for row in rows]
    written = [cell for row in cells for cell in row if cell]
    frames = [int(match[4]) for cell in written if (match := _FRAMES.fullmatch(cell))]
    rate = next(rate for rate in _FRAME_RATES if rate > max(frames, default=0))
    whole = all(map(_WHOLE.fullmatch, [cell for cell in written if _NUMBER.fullmatch(cell)]))
    unit = names.get("start", "")
    milliseconds = _MILLISECONDS.search(unit) is not None
    if not milliseconds and not _SECONDS.search(unit):
        milliseconds = _too_slow_for_seconds(pieces[:_PACE_ROWS], cells[:_PACE_ROWS], whole)
    timed, unreadable = [], []
    for index, (piece, row) in enumerate(zip(pieces, cells, strict=True)):
        start, end, duration = times = [_seconds(cell, rate, milliseconds, whole) for cell in row]
        if any(cell and time is None for cell, time in zip(row, times, strict=True)):
            unreadable.append(index)
        if end is None and start is not None and duration is not None:
            end = start + duration
        timed.append(replace(piece, start=start, end=None if start is None else end))
    dated = any(":" in cell for cell in written[:1]) or any((p.start or 0) > _YEAR for p in timed[:1])
    return from_times_of_day(timed, certain=False) if dated else timed, unreadable


def _time_cells(row: Mapping[str, str]) -> list[str]:
    cells = [
        unicodedata.normalize("NFKC", row.get(field, "")[:80]).strip("[]() ")
        for field in ("start", "end", "duration")
    ]
    if "end" not in row and cells[0].count("-") < 3 and len(span := _RANGE.split(cells[0])) == 2:
        cells[:2] = span if parse_clock(span[0]) is not None or _FRAMES.fullmatch(span[0]) else cells[:2]
    return ["" if cell.lower() in _MISSING else cell for cell in cells]


def _number(cell: str, whole: bool) -> float | None:
    """The cell's number, if it is one. In a `whole` number, points and commas only group digits."""
    match = _NUMBER.fullmatch(cell)
    if match is None:
        return None
    return int(re.sub(r"[.,]00?$|\D", "", cell)) if whole else _decimal(match[1])


def _too_slow_for_seconds(pieces: list[Piece], cells: list[list[str]], whole: bool) -> bool:
    """Speech takes about 0.065 s or 65 ms a character, so the pace tells the two units apart."""
    numbers = [[_number(cell, whole) for cell in row] for row in cells]
    paces, gaps = [], []
    for index, (piece, (start, end, duration)) in enumerate(zip(pieces, numbers, strict=True)):
        following = numbers[index + 1][0] if index + 1 < len(numbers) else None
        if start is not None and (end or duration):
            paces.append(((end - start) if end else duration or 0) / (len(piece.text) + 1))
        elif start is not None and following is not None:
            gaps.append(abs(following - start) / (len(piece.text) + 1))
    return median(paces) > 5 if paces else bool(gaps) and median(gaps) > 25


def _seconds(cell: str, frame_rate: int, milliseconds: bool, whole: bool) -> float | None:
    if not cell:
        return None
    if number := _NUMBER.fullmatch(cell):
        value = _number(cell, milliseconds and whole)
        scale = 1000 if number[2] == "ms" or (milliseconds and not number[2]) else 1
        return value / scale if value is not None and value / scale < MAX_SECONDS else None
    if timecode := _FRAMES.fullmatch(cell):
        hours, minutes, seconds, frames = map(int, timecode.groups())
        return hours * 3600 + minutes * 60 + seconds + frames / frame_rate
    if (clock := parse_clock(cell)) is not None:
        return clock
    try:
        moment = datetime.fromisoformat(cell)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime(1, 1, 2, tzinfo=UTC)).total_seconds()
    except (ValueError, OverflowError):
        # Whether the day or the month comes first does not matter to the time of day.
        return parse_clock(dated[1]) if (dated := _DATED.fullmatch(cell)) else None


def _decimal(text: str) -> float | None:
    text = re.sub(r"['’ ]", "", text)
    grouping = "," if text.rfind(",") < text.rfind(".") else "."
    try:
        return float(text.replace(grouping, "").replace(",", "."))
    except ValueError:
        return None
