"""Finds the timed blocks of WebVTT, SubRip and SBV files, forgiving missing and extra blank lines."""

import re
from dataclasses import dataclass, field

from relextract.corpora.transcripts.pieces import notice_lines
from relextract.corpora.transcripts.times import CLOCK, parse_clock
from relextract.resources.errors import notice

ARROW_TIMING = re.compile(rf"({CLOCK})[ \t]{{0,9}}-->[ \t]{{0,9}}({CLOCK})(?=\s|$)")
SBV_TIMING = re.compile(r"(\d{1,3}:\d\d:\d\d\.\d{1,3}), ?(\d{1,3}:\d\d:\d\d\.\d{1,3})$")
_DAMAGED_TIMING = re.compile(
    r"\S{1,20}[:.,]\S{1,20} ?(?:-->|-+>? ?\d+:\d\d[:.,]\d)|\d+:\d\d:\d\d\.\d+,\S*$|.{0,20}--> ?\d+:"
)
_NOT_A_CUE = re.compile(r"(?:NOTE(?:\s|$)|(?:STYLE|REGION)\s*$|WEBVTT)")
_UNPADDED = re.compile(r"\d+:(?:\d:\d+|\d+:\d)\.")
_START_OF_CUE = re.compile(r"[\d:.,]+(?: -{0,2}>? ?[\d:.,]*)?|[\da-f-]{8,}(?:/[\d-]*)?|\d+ \".*")


@dataclass
class Cue:
    """One block. `lines` keeps its markup, and any lines that hold only spaces."""

    number: int
    identifier: str
    start: float | None
    end: float | None
    lines: list[str] = field(default_factory=list)


def find_cues(text: str, name: str) -> list[Cue]:
    """The file's cues in order. Text under a damaged time line or none is kept, with a notice."""
    lines = text.rstrip().split("\n")
    timings = [ARROW_TIMING.match(line) or SBV_TIMING.match(line) for line in map(str.strip, lines)]
    unpadded = any(_UNPADDED.match(time) for timing in timings if timing for time in timing.groups())
    opens = [
        timing is not None or _DAMAGED_TIMING.match(line) is not None
        for line, timing in zip(lines, timings, strict=True)
    ]
    cues: list[Cue] = []
    damaged: list[int] = []
    strays: list[int] = []
    backwards: list[int] = []
    preamble: list[int] = []
    identifier, in_comment, after_blank = "", False, True
    for index, line in enumerate(lines):
        stripped, timing = line.strip(), timings[index]
        starts_block = index == 0 or not lines[index - 1].strip()
        if timing or (opens[index] and not in_comment):
            start, end = (
                (parse_clock(time, unpadded=unpadded) for time in timing.groups()) if timing else (None, None)
            )
            if start is None:
                damaged.append(index + 1)
            elif end is not None and end < start:
                backwards.append(index + 1)
                end = None
            cues.append(Cue(index + 1, identifier, start, end))
            if timing and (rest := _text_after_timing(stripped[timing.end() :])):
                cues[-1].lines.append(rest)
            identifier, in_comment, after_blank = "", False, False
        elif not line or (not stripped and (in_comment or after_blank)):
            in_comment, after_blank = False, True
        elif in_comment or (after_blank and _NOT_A_CUE.match(stripped if cues else stripped.upper())):
            in_comment = True
            # The first cue's identifier may follow the header with no blank line.
            identifier = stripped if _START_OF_CUE.fullmatch(stripped) else ""
        elif stripped and _names_next_cue(lines, opens, index, after_blank, starts_block, cues):
            identifier = stripped
        elif not cues:
            preamble.append(index + 1)
        elif after_blank and cues[-1].lines and index == len(lines) - 1 and _START_OF_CUE.fullmatch(stripped):
            cues.append(Cue(index + 1, "", None, None))
        elif after_blank and cues[-1].lines and _START_OF_CUE.fullmatch(stripped):
            identifier = stripped
        else:
            if after_blank and cues[-1].lines:
                strays.append(index + 1)
                cues.append(Cue(index + 1, identifier, None, None))
            cues[-1].lines.append(line)
            identifier, after_blank = "", False
    if len(cues) > 1 and not cues[-1].lines:
        notice(f"{name}: line {cues[-1].number}: the file seems cut off: its last cue has no text")
        damaged = [number for number in damaged if number != cues[-1].number]
    if cues:
        notice_lines(name, preamble, "line", "before the first cue skipped")
    notice_lines(name, sorted(damaged + strays), "malformed cue", "with no readable time; the text is kept")
    notice_lines(name, backwards, "cue", "ending before starting; the end is ignored")
    return cues


def _names_next_cue(
    lines: list[str], opens: list[bool], index: int, after_blank: bool, starts_block: bool, cues: list[Cue]
) -> bool:
    if index + 1 == len(lines) or not opens[index + 1]:
        return False
    if after_blank:
        return True
    # With no empty line between cues, only a number after some text is taken for an identifier.
    has_text = any(line.strip() for line in cues[-1].lines[:3])
    numbered = bool(cues[-1].identifier) and _START_OF_CUE.fullmatch(lines[index].strip()) is not None
    return has_text and (numbered or (starts_block and bool(cues[-1].identifier)))


def _text_after_timing(rest: str) -> str:
    """Speech on the time line itself, as opposed to settings such as "align:start"."""
    return "" if all(re.fullmatch(r"\w+:\S+", word) for word in rest.split()) else rest.strip()
