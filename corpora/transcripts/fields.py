"""The names that tables and JSON give to speakers, times and text, and the units of those times."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from statistics import median

from relextract.corpora.transcripts.pieces import Piece, from_times_of_day
from relextract.corpora.transcripts.times import MAX_SECONDS, TIMECODE, frame_rate, parse_clock, parse_stamp

COLUMN_HINT = 'name the columns "text" and, if there are such, "speaker", "start" and "end"'

# The likelier meaning comes first: a table with "text" and "comment" has its speech in the former.
_NAMES = {
    "text": "punctuatedword text transcript utterance transcription sentence spokentext transcripttext "
    "dialogue dialog speech content caption captions subtitle message said word words quote "
    "statement body comment line",
    "speaker": "speakername speakerdisplayname speaker speakerlabel participantname participant "
    "participantrole displayname who name person speakerid talker author username user voice "
    "character from role spk sender",
    "start": "start starttime begin begintime startoffset beginoffset starttimestamp starttimecode "
    "timestart timecodein tcin in timestamp time timecode offset onset datetime",
    "end": "end endtime endoffset endtimestamp endtimecode timeend stop stoptime finish timecodeout "
    "tcout out",
    "duration": "duration dur",
}
_FIELDS = {name: (rank, field) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_PERSON = r"(?:speaker|participant|talker|author|sender|user|attendee|spk)"
_QUALIFIED = (
    (re.compile(rf"[a-z]*{_PERSON}(?:display|full)?name"), (2, "speaker")),
    (re.compile(r"(?!is|has|num|max|min|same|new)[a-z]*speaker(?:label)?|(?:spoken|said)by"), (5, "speaker")),
    (re.compile(rf"[a-z]*{_PERSON}(?:id|tag|index|idx|number|email)|fullname"), (11, "speaker")),
    (re.compile(r"[a-z]+(?:text|transcript|utterance)(?<!context)"), (25, "text")),
    (re.compile(r"[a-z]*start(?:ed|s)?(?:at|ts|time|timestamp|offset)?(?:ms|sec|seconds)?"), (20, "start")),
    (re.compile(r"(?:[a-z]+end(?:time|timestamp|offset)|end(?:ed|s)?(?:at|ts))(?:ms|sec)?"), (20, "end")),
)
_UNIT = re.compile(r"(?:in)?(?:milliseconds|millis|msec|ms|seconds|secs|sec|s|h?h?mmss)$")
_MILLISECONDS = re.compile(r"milli|(?<![a-z])ms|(?<=[a-z])Ms|msec|\bMS\b|_MS")
_SECONDS = re.compile(r"sec|(?<![a-z])s\b", re.IGNORECASE)
_NUMBER = re.compile(r"(\d[\d.,'’ ]{0,30}?(?:[eE][-+]?\d\d?)?|[.,]\d{1,9}) ?(ms|s|sec)?", re.ASCII)
_WHOLE = re.compile(r"(?:\d{1,15}|[1-9]\d{0,2}(?:[.,'’ ]\d{3}){1,4})(?:[.,]00?)?", re.ASCII)
_PACE_ROWS = 500
_YEAR = 365 * 86400
_RANGE = re.compile(r"(?<=\d) ?(?:-->|[-–]) ?(?=\d\d?:)")
_DATED = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? (.{4,20})")
_MISSING = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "null", "none"))


@lru_cache(maxsize=1024)
def field_of(name: str) -> tuple[int, str] | None:
    """What a column or key holds (text, speaker, start, end or duration), after its rank among such names."""
    key = re.sub(r"[\W_]", "", name[:60].lower())
    if found := _FIELDS.get(key) or _FIELDS.get(_UNIT.sub("", key)):
        return found
    # Tools qualify the usual words, as in "detected_speaker_name", but "speaker_confidence" is no speaker.
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:60])
    if 1 < len(words) <= 4 and " " not in name.strip():
        return next((found for pattern, found in _QUALIFIED if pattern.fullmatch(key)), None)
    return None


def with_times(
    pieces: list[Piece], rows: Sequence[Mapping[str, str]], names: Mapping[str, str]
) -> tuple[list[Piece], list[int]]:
    """Time each piece from its row. `names` are the columns' own, which may state a unit.

    Also returns the indices of the rows with a time that cannot be read.
    """
    cells = [_time_cells(row) for row in rows]
    written = [cell for row in cells for cell in row if cell]
    rate = frame_rate(written)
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
        cells[:2] = span if parse_clock(span[0]) is not None or TIMECODE.fullmatch(span[0]) else cells[:2]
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


def _seconds(cell: str, rate: int, milliseconds: bool, whole: bool) -> float | None:
    if not cell:
        return None
    if number := _NUMBER.fullmatch(cell):
        value = _number(cell, milliseconds and whole)
        scale = 1000 if number[2] == "ms" or (milliseconds and not number[2]) else 1
        return value / scale if value is not None and value / scale < MAX_SECONDS else None
    if TIMECODE.fullmatch(cell):
        return parse_stamp(cell, rate)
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
