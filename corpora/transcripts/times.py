"""Times as transcripts write them."""

import re

_DAY = 86400
MAX_SECONDS = 1e10
"""Leaves room for seconds since 1970, and keeps arithmetic finite."""

CLOCK = r"[0-9]{1,4}:[0-9]{1,2}(?::[0-9]{1,2})?(?:[.,][0-9]{1,9})?"
STAMP = rf"{CLOCK}(?: ?[AaPp]\.?[Mm]\b\.?)?"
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
