"""A meeting's title, date and attendees, from the lines or keys that surround its speech."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from relextract.corpora.transcripts import boilerplate
from relextract.corpora.transcripts.speakers import is_plausible, split_label
from relextract.corpora.transcripts.text_lines import Line
from relextract.corpora.transcripts.times import MONTH, MONTHS
from relextract.resources.errors import notice

_TITLE_KEYS = ("title", "meeting title", "meeting name", "meeting", "subject", "topic")
_DATE_KEYS = (
    *("date", "meeting date", "date & time", "date and time", "date/time", "when", "recorded"),
    *("start time", "started at", "recording start time"),
)
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(rf"(?<![\d.]){pattern}(?!\d)", re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=_\d{6})",
        rf"\b(?P<month>{MONTH}) {_ORDINAL},? (?P<year>\d{{4}})",
        rf"{_ORDINAL}(?:\.? | of |-)(?P<month>{MONTH})(?:,? |-)(?P<year>\d{{4}})",
    )
]
_EITHER_ORDER = re.compile(r"(?<![\d.])(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)", re.ASCII)
_TOOL_ENDING = re.compile(
    r"(?:-\d{8}_\d{6}(?:UTC)?)?-Meeting (?:Recording|Transcript)$"
    r"|(?: \(\d{4}[^()]{0,40}\))? [-–—] Transcript$",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r"(?:[,\t]| and | & )(?![^()]{0,100}\))")
_LONGEST = 200
_LONGEST_LIST = 5000


class Details(NamedTuple):
    """What a file says about its meeting. The date is written as 2026-03-17."""

    title: str | None = None
    date: str | None = None
    attendees: tuple[str, ...] = ()


def details_of_lines(above: Sequence[Line], below: Sequence[Line], name: str) -> Details:
    """From the lines left out above the speech. Those among or below it give only labelled fields."""
    fields: dict[str, str] = {}
    for line in [*above, *below]:
        label, value = split_label(line.text)
        if label and value:
            fields.setdefault(label.lower(), value)
    # Generated notes may mention any date, so only the lines above them and whole dates are believed.
    top: list[str] = []
    for line in above[:4]:
        if boilerplate.is_attendees_heading(line.raw) or (top and boilerplate.is_notes_heading(line.raw)):
            break
        if not (boilerplate.is_notes_heading(line.raw) and line.raw.isascii()):
            top.append(line.raw)
        elif "notes" not in line.raw.lower():
            break
    titles = [fields[key] for key in _TITLE_KEYS if key in fields]
    titles += [line.raw for line in above if _TOOL_ENDING.search(line.raw[-_LONGEST:])]
    titles += filter(_could_be_title, top)
    title = _TOOL_ENDING.sub("", titles[0][:_LONGEST]).strip() if titles else None
    dated = [fields[key] for key in _DATE_KEYS if key in fields]
    dated += [text for text in top if boilerplate.is_date(text)] + titles[:1]
    return Details(title or None, first_date(dated, name), _attendees([*above, *below]))


def details_of_json(data: object, name: str) -> Details:
    """From the keys of the outermost object, or of its "meeting" or "metadata"."""
    if not isinstance(data, dict):
        return Details()
    fields = {
        re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key).lower(): value
        for record in (data.get("metadata"), data.get("meeting"), data)
        if isinstance(record, dict)
        for key, value in record.items()
    }
    titles, dates = (
        [fields[key] for key in keys if isinstance(fields.get(key), str)]
        for keys in (_TITLE_KEYS, _DATE_KEYS)
    )
    people = fields.get("attendees") or fields.get("participants")
    names = [
        person.get("name") or person.get("display_name") if isinstance(person, dict) else person
        for person in (people if isinstance(people, list) else ())
    ]
    return Details(
        " ".join(titles[0][:_LONGEST].split()) or None if titles else None,
        first_date(dates, name),
        _once_each(name for name in names if isinstance(name, str)),
    )


def first_date(texts: Iterable[str], name: str) -> str | None:
    """The first date in these texts. One that may be either of two days is left out, with a notice."""
    unclear = None
    for text in (text[:_LONGEST] for text in texts):
        for pattern in _DATES:
            if match := pattern.search(text):
                month = match["month"].lower()
                number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
                if day := _day(int(match["year"]), number, int(match["day"])):
                    return day
        if match := _EITHER_ORDER.search(text):
            first, second, year = map(int, match.groups())
            days = {_day(year, first, second), _day(year, second, first)} - {None}
            if len(days) == 1:
                return days.pop()
            unclear = unclear or (match[0] if days else None)
    if unclear:
        notice(
            f"{name}: the date {unclear} may be either of two days, so is left out; write it as YYYY-MM-DD"
        )
    return None


def _day(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat() if year >= 1800 else None
    except ValueError:
        return None


def _could_be_title(text: str) -> bool:
    is_other = boilerplate.is_title_block(text) or boilerplate.is_notes_heading(text)
    return len(text) <= _LONGEST and not (is_other or boilerplate.is_tool_notice(text) or "://" in text)


def _attendees(lines: Sequence[Line]) -> tuple[str, ...]:
    """The names after "Present:", and those listed under such a heading."""
    names: list[str] = []
    listing = False
    for line in lines:
        label, rest = split_label(line.text)
        if boilerplate.is_attendees_heading(line.text):
            listing = True
        elif label and boilerplate.is_attendees_heading(label):
            names += _names(rest)
            listing = False
        elif listing and not (label or line.heading or _is_other_heading(line.text)):
            # An item of a list is one person, who may be written "Ruiz, Ana" or "Ana Ruiz, Chair".
            names += [line.text] if line.bullet and line.text.count(",") < 2 else _names(line.text)
        else:
            listing = False
    return _once_each(names)


def _is_other_heading(text: str) -> bool:
    return (
        boilerplate.is_title_block(text)
        or boilerplate.is_notes_heading(text)
        or boilerplate.is_people_heading(text)
    )


def _names(text: str) -> list[str]:
    text = text[:_LONGEST_LIST].removesuffix(".")
    parts = text.split(";") if ";" in text else _BETWEEN_NAMES.split(text)
    return [name for part in parts if is_plausible(name := part.strip().removeprefix("and "))]


def _once_each(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(name[:_LONGEST].split()) for name in names))))
