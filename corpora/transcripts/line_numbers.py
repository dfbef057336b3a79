"""Takes the line numbers, page numbers and running heads off a court reporter's transcript."""

import re
from itertools import pairwise

from relextract.corpora.transcripts.pieces import notice_lines
from relextract.corpora.transcripts.times import CLOCK

# A video's time may stand before the number, a page's number may be joined to it, and dots may pad it.
_NUMBERED = re.compile(
    rf"[\s·]{{0,200}}(?:({CLOCK})\s{{1,40}})??(?:\d{{1,4}}:)?(\d{{1,6}})(?:\s?\||:(?!\d))?(?:[\s·]+|$)"
)
_PAGE = re.compile(r"[\s·-]*(?:\[?page )?\d{1,5}(?: of \d{1,5})?\]?[\s·-]*", re.IGNORECASE)
_LABEL = re.compile(r"[^:]{1,60}:(?!\d)|[\w .'’-]{0,60}[A-Z](?:\.\s|\s\s|\t)")
_FEWEST_LINES = 3
_FEWEST_UNLABELLED = 10


def without_line_numbers(lines: list[str], name: str) -> list[tuple[int, str]]:
    """Each line with its place in the file, counted from 1. Lines are changed only if most are numbered."""
    filled = [(place, line) for place, line in enumerate(lines, 1) if line.strip()]
    numbered = _in_sequence({place: match for place, line in filled if (match := _NUMBERED.match(line))})
    spoken = [text for match in numbered.values() if (text := match.string[match.end() :])]
    # A short list that someone reads out has numbers too, but no labels.
    if len(spoken) < (_FEWEST_LINES if any(map(_LABEL.match, spoken)) else _FEWEST_UNLABELLED):
        return list(enumerate(lines, 1))
    between_pages = {
        place
        for (above, last), (below, first) in pairwise(numbered.items())
        if int(first[2]) == 1 < int(last[2])
        for place in range(above + 1, below)
    }
    heads = {_without_digits(line) for place, line in filled if place in between_pages}
    kept, skipped = [], []
    for place, line in filled:
        if match := numbered.get(place):
            time = f"[{match[1]}] " if match[1] else ""
            kept.append((place, time + line[match.end() :].replace("·", " ")))
        elif _PAGE.fullmatch(line.strip()[:200]):
            continue
        elif _without_digits(line) in heads:
            skipped.append(place)
        else:
            kept.append((place, line))
    if 2 * len(numbered) <= len(kept):
        return list(enumerate(lines, 1))
    notice_lines(name, skipped, "line", "between pages skipped")
    return kept


def _in_sequence(found: dict[int, re.Match[str]]) -> dict[int, re.Match[str]]:
    """The numbers that count up. A page's number, or an amount that starts a line, does not."""
    result: dict[int, re.Match[str]] = {}
    items = list(found.items())
    last = -1
    for index, (place, match) in enumerate(items):
        number = int(match[2])
        following = int(items[index + 1][1][2]) if index + 1 < len(items) else None
        if number == last + 1 or following == number + 1 or (number == 1 and following != 1):
            result[place], last = match, number
    return result


def _without_digits(line: str) -> str:
    return " ".join(re.sub(r"\d", "", line).split())
