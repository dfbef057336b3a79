"""Tidies text copied from a player that spells out each time for screen readers, as YouTube does."""

import re

_TIME = re.compile(r"(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)")


def without_spelt_times(text: str) -> str:
    """Rewrite "1:041 minute, 4 secondsYes" as "[1:04] Yes", keeping line numbers."""
    if " second" not in text and " minute" not in text:
        return text
    lines = [line.strip() for line in text.split("\n")]
    filled = [index for index, line in enumerate(lines) if line]
    times = spelt = 0
    for index, below in zip(filled, [*filled[1:], None], strict=True):
        if (time := _TIME.match(lines[index])) is None:
            continue
        times += 1
        rest = lines[index][time.end() :].lstrip()
        if (speech := _after_spelling(rest, time)) is not None:
            lines[index] = f"[{time[0]}] {speech}"
        elif not rest and below and (speech := _after_spelling(lines[below], time)) is not None:
            lines[index], lines[below] = f"[{time[0]}] {speech}", ""
        spelt += speech is not None
    return "\n".join(lines) if 2 * spelt > times else text


def _after_spelling(text: str, time: re.Match[str]) -> str | None:
    """What follows the spelling of exactly this time, so that "1 secondso" keeps its "so"."""
    counts = zip((int(part or 0) for part in time.groups()), ("hour", "minute", "second"), strict=True)
    rest, found = text, False
    for count, unit in counts:
        spelling = f"{count} {unit}{'s' * (count != 1)}"
        after_comma = rest.removeprefix(",").lstrip().removeprefix("and ") if found else rest
        if after_comma.startswith(spelling):
            rest, found = after_comma[len(spelling) :], True
        elif count:
            return None
    return rest.strip() if found else None
