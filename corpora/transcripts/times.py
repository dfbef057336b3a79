"""Times as transcripts write them."""

import re
from collections.abc import Iterable

_DAY = 86400
MAX_SECONDS = 1e10
"""Leaves room for seconds since 1970, and keeps arithmetic finite."""

CLOCK = r"[0-9]{1,4}:[0-9]{1,2}(?::[0-9]{1,2})?(?:[.,][0-9]{1,9})?"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DATE = (
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}"
    rf"|(?:{MONTH} [0-9]{{1,2}}|[0-9]{{1,2}} {MONTH}),? [0-9]{{4}})(?:,? (?:at )?|[T_])"
)
_HALF = r"(?: ?[AaPp]\.?[Mm]\b\.?)?"
_ZONE = r"(?:Z\b| (?:UTC|GMT|[ECMP][SD]T|CES?T|BST|IST|JST|AE[SD]T)\b)?"
_OFFSET = r"(?:(?:\+| ?[-+](?=[01][0-9]:?[03]0(?![:.0-9])))[0-9]{1,2}(?::?[0-9]{2})?)?"
_TIMECODE = r"([0-9]{1,2})[:;]([0-9]{2})[:;]([0-9]{2})[:;]([0-9]{2})"
_UNITS = r"(?:[0-9]{1,2}h)?[0-9]{1,3}m[0-9]{1,2}s"
STAMP = (
    rf"(?:{_DATE}{CLOCK}{_HALF}{_ZONE}{_OFFSET}"
    rf"|{_TIMECODE.replace('(', '(?:')}|{CLOCK}{_HALF}{_ZONE}|{_UNITS})"
)
"""A time in a text: "1:02", "00:01:02:15" with frames, "1m02s", or a time of day, perhaps dated."""

SECONDS = r"[0-9]{1,6}(?:\.[0-9]{1,3})?s?"
TO = r" {0,3}(?:-{1,2}>|=>|[-–—~→]|to) {0,3}"
RANGE = rf"({STAMP})(?:{TO}({STAMP}))?"
TIMECODE = re.compile(_TIMECODE)

_FRAME_RATES = (25, 30, 50, 60, 100)
_DATED = re.compile(_DATE)
_TIME_OF_DAY = re.compile(rf"(?:{_DATE})?({CLOCK}{_HALF})")
_CLOCK = re.compile(
    r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2})(?:[.,](\d{1,9}))?(?:\s?([ap])\.?m\.?)?", re.IGNORECASE | re.ASCII
)


def parse_clock(text: str, *, unpadded: bool = False) -> float | None:
    """Seconds for "1:02:03.5", "2:03" or "2:03 PM"; None for anything else.

    Older Teams files leave out all padding, so with `unpadded` "0:0:16.90" is 16 s and 90 ms.
    """
    match = _CLOCK.fullmatch(text.strip())
    if match is None:
        return None
    hours, minutes, seconds, fraction, half = match.groups()
    if half and hours is None:
        hours, minutes, seconds = minutes, seconds, "0"
    hour = int(hours or 0)
    if half:
        hour = hour % 12 + (12 if half in "pP" else 0)
    digits = (fraction or "0").zfill(3 if unpadded else 1)
    return hour * 3600 + int(minutes) * 60 + int(seconds) + int(digits) / 10.0 ** len(digits)


def frame_rate(stamps: Iterable[str]) -> int:
    """The lowest usual rate that has room for the frame numbers of these times."""
    most = max((int(match[4]) for stamp in stamps if (match := TIMECODE.fullmatch(stamp))), default=0)
    return next(rate for rate in _FRAME_RATES if rate > most)


def is_dated(stamp: str) -> bool:
    """Whether a date comes before the time."""
    return _DATED.match(stamp) is not None


def is_time_of_day(stamp: str) -> bool:
    """Whether the time has a date, a zone, or AM or PM."""
    return is_dated(stamp) or (":" in stamp and not stamp[-1].isdigit())


def parse_stamp(stamp: str, rate: int = _FRAME_RATES[0]) -> float | None:
    """Seconds for a `STAMP` or for `SECONDS`; for a time of day, those since its midnight."""
    if timecode := TIMECODE.fullmatch(stamp):
        hours, minutes, seconds, frames = map(int, timecode.groups())
        return hours * 3600 + minutes * 60 + seconds + frames / rate
    if re.fullmatch(SECONDS, stamp):
        return float(stamp.removesuffix("s"))
    if re.fullmatch(_UNITS, stamp):
        return parse_clock(re.sub("[hm]", ":", stamp[:-1]))
    if is_time_of_day(stamp) and (match := _TIME_OF_DAY.match(stamp)):
        return parse_clock(match[1] + ":00" if re.fullmatch(r"\d+:\d+", match[1]) else match[1])
    return parse_clock(stamp)


def past_midnight(times: list[float | None]) -> list[float | None]:
    """Keep times of day rising when they pass midnight, or one o'clock on a twelve-hour clock."""
    result: list[float | None] = []
    added, last = 0.0, 0.0
    for time in times:
        if time is not None:
            if last - time > _DAY * 0.75 and last < _DAY:
                added += _DAY
            elif 12 * 3600 <= last < 13 * 3600 and 3600 <= time < 2 * 3600:
                added += _DAY / 2
            last = time
        result.append(None if time is None else time + added)
    return result
