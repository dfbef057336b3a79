"""Dates in the names of files."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath

from relextract.report.phrases import counted
from relextract.resources.errors import notice

_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)])
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_NAMED = rf"(?<![a-z])(?P<m>{_MONTH})(?![a-z])"
_GAP = r"[-_., ]{0,3}"
_PLAIN = (
    rf"{_YEAR}(?P<gap>[-_. ])(?P<m>\d\d?)(?P=gap)(?P<d>\d\d?)",
    rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)(?:\d{{4}}|\d{{6}})?",  # A time of day may follow.
    rf"{_NAMED}{_GAP}{_DAY}[-_., ]{{1,3}}{_YEAR}",
    rf"{_YEAR}{_GAP}{_NAMED}{_GAP}{_DAY}",
    rf"{_DAY}{_GAP}{_NAMED}{_GAP}{_YEAR}",
)
_YEAR_LAST = rf"(\d\d?)[-_. ](\d\d?)[-_. ]{_YEAR}"
_SHORT = (r"(\d\d?)[-_.](\d\d?)[-_.](\d\d)", r"(\d\d)(\d\d)(\d\d)")
_ORDERS = {"ymd": "year, month, day", "dmy": "day, month, year", "mdy": "month, day, year"}
_FEWEST_ALIKE = 5
"""Six digits in one name may be any number. In this many they are dates, if all can be read as dates."""


def dates_in(names: Sequence[str]) -> list[str | None]:
    """The date in each name. `05-06-2024` or `240506` is read only in an order that the other names prove."""
    dates = [date_in(name) for name in names]
    for patterns, fewest in (((_YEAR_LAST,), 1), (_SHORT, _FEWEST_ALIKE)):
        unsure = {n: found for n, name in enumerate(names) if (found := _readings(name, patterns))}
        # A name with a plain date and six more digits says nothing of the others.
        unsure = {n: found for n, found in unsure.items() if not dates[n] or dates[n] in found.values()}
        orders = [order for order in _ORDERS if all(order in found for found in unsure.values())]
        if not (undated := [n for n in unsure if not dates[n]]):
            continue
        these = f"{counted(len(undated), 'name')} such as {names[undated[0]]}"
        if len(orders) == 1 and len({names[n] for n in unsure}) >= fewest:
            notice(f"read the date in {these} as {_ORDERS[orders[0]]}, the only order that fits them all")
            for n in undated:
                dates[n] = unsure[n][orders[0]]
        else:
            notice(f"took no date from {these}, since it could be misread; write it as 2026-03-17")
    return dates


def date_in(name: str) -> str | None:
    """The first date in the name that can be read in only one way."""
    found = []
    for match in _matches(name, _PLAIN):
        month = match["m"] if match["m"].isdigit() else [m[:3] for m in _MONTHS].index(match["m"][:3]) + 1
        with suppress(ValueError):
            date = datetime.date(int(match["y"]), int(month), int(match["d"]))
            # "FY2026 March 17 2025" is in 2025, while "2026 March 17 1900" ends in a time of day.
            after = re.match(rf"[-_., ]{{1,3}}{_YEAR}(?!\d)", name[match.end() :])
            if (
                after
                and match["m"].isalpha()
                and match.start("y") == match.start()
                and abs(int(after["y"]) - date.year) == 1
            ):
                date = date.replace(year=int(after["y"]))
            found.append((match.start(), date))
    if found:
        return min(found)[1].isoformat()
    readings = set(_readings(name, [_YEAR_LAST]).values())
    return readings.pop() if len(readings) == 1 else None


def date_of_folder(source: str) -> str | None:
    """Zoom starts the name of each meeting's folder with its date and time, and gives the files none."""
    stamp = re.match(r"\d{4}-\d\d-\d\d(?=[ _T]\d\d[.:-]\d\d)", PurePath(source).parent.name)
    return date_in(stamp[0]) if stamp else None


def _matches(name: str, patterns: Sequence[str]) -> Iterator[re.Match[str]]:
    for pattern in patterns:
        yield from re.finditer(rf"(?<!\d){pattern}(?!\d)", name.lower(), re.ASCII)


def _readings(name: str, patterns: Sequence[str]) -> dict[str, str]:
    """The date that each order of year, month and day would give."""
    for match in _matches(name, patterns):
        found = {}
        for order in _ORDERS:
            parts = dict(zip(order, match.groups(), strict=True))
            with suppress(ValueError):
                short = len(parts["y"]) == 2
                date = datetime.date(int(parts["y"]) + 2000 * short, int(parts["m"]), int(parts["d"]))
                # A meeting with a transcript is in the past.
                if date.year > 1900 and not (short and date > datetime.date.today()):
                    found[order] = date.isoformat()
        if found:
            return found
    return {}
