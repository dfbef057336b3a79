"""What every layout's reader yields: stretches of speech, as the file happens to cut them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from relextract.corpora.transcripts.times import past_midnight
from relextract.resources.errors import notice

SECONDS_PER_CHARACTER = 0.065
"""Ordinary speech: about 165 words a minute."""

_SLOWEST_SECONDS_PER_CHARACTER = 0.1
_RESTART_SECONDS = 60
_LATEST_FIRST_WORDS = 5 * 3600


@dataclass(frozen=True, slots=True)
class Piece:
    """A cue, a turn, a line or a single word.

    `fresh` marks the start of a paragraph, where a sentence may begin though the last one had no
    full stop. `listed` marks the start of a list item, where one always does.
    """

    speaker: str | None
    start: float | None
    end: float | None
    text: str
    fresh: bool = False
    listed: bool = False


def notice_lines(name: str, lines: Sequence[int], noun: str, outcome: str) -> None:
    """Count in one notice the lines that had the same fault, naming the first few."""
    if lines:
        plural = "s" if len(lines) > 1 else ""
        shown = ", ".join(map(str, lines[:5])) + (", ..." if len(lines) > 5 else "")
        notice(f"{name}: {len(lines)} {noun}{plural} {outcome} (line{plural} {shown})")


def in_spoken_order(pieces: list[Piece], name: str) -> tuple[list[Piece], bool]:
    """Sort overlapping speech by its start. Also says whether the times now only go forwards."""
    starts = [piece.start for piece in pieces if piece.start is not None]
    if any(before - after > _RESTART_SECONDS for before, after in pairwise(starts)):
        notice(f"{name}: the times jump backwards, as when recordings are joined; kept the file's order")
        return pieces, False
    if all(piece.end is None for piece in pieces):
        # Typed times are rough, so the order of the lines is the better guide.
        return pieces, all(before <= after for before, after in pairwise(starts))
    keys, last = [], 0.0
    for piece in pieces:
        last = last if piece.start is None else piece.start
        keys.append(last)
    return [pieces[index] for index in sorted(range(len(pieces)), key=keys.__getitem__)], True


def spans(pieces: list[Piece]) -> list[tuple[float, float] | None]:
    """When each piece was probably spoken; None before the file's first time.

    Pieces with no end or no time at all share, by length, the stretch up to the next known time.
    """
    result: list[tuple[float, float] | None] = [None] * len(pieces)
    timed = [index for index, piece in enumerate(pieces) if piece.start is not None]
    for first, after in zip(timed, [*timed[1:], len(pieces)], strict=False):
        clock, end = pieces[first].start or 0.0, pieces[first].end
        following = pieces[after].start if after < len(pieces) else None
        if end is not None:
            result[first] = (clock, max(clock, end))
            clock, first = max(clock, end if following is None else min(end, following)), first + 1
        length = sum(len(piece.text) + 1 for piece in pieces[first:after])
        pace = SECONDS_PER_CHARACTER
        if length and following is not None and following >= clock:
            pace = min((following - clock) / length, _SLOWEST_SECONDS_PER_CHARACTER)
        for index in range(first, after):
            result[index] = (clock, clock := clock + pace * (len(pieces[index].text) + 1))
    return result


def from_times_of_day(pieces: list[Piece], *, certain: bool) -> list[Piece]:
    """Count from the first words if the times are times of day: `certain`, or starting too late not to be."""
    starts = past_midnight([piece.start for piece in pieces])
    origin = min((start for start in starts if start is not None), default=None)
    if origin is None or not (certain or origin >= _LATEST_FIRST_WORDS):
        return pieces
    result = []
    for piece, start in zip(pieces, starts, strict=True):
        if start is None or piece.start is None:
            result.append(piece)
        else:
            end = None if piece.end is None else start - origin + (piece.end - piece.start) % (12 * 3600)
            result.append(replace(piece, start=start - origin, end=end))
    return result


def inherit_speakers(pieces: list[Piece]) -> list[Piece]:
    """Give speech with no speaker to whoever was speaking."""
    result, speaker = [], None
    for piece in pieces:
        if piece.speaker is not None:
            speaker = piece.speaker
        result.append(piece if piece.speaker == speaker else replace(piece, speaker=speaker))
    return result
