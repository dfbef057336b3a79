"""Reads transcripts that are lines of text: tools' exports, typed or Markdown notes, and prose."""

import re
from dataclasses import replace

from relextract.corpora.transcripts import boilerplate
from relextract.corpora.transcripts.pieces import (
    SECONDS_PER_CHARACTER,
    Piece,
    from_times_of_day,
    notice_lines,
)
from relextract.corpora.transcripts.speakers import is_remark, split_label
from relextract.corpora.transcripts.surroundings import is_sentence, start_of_speech, without_surroundings
from relextract.corpora.transcripts.teams_pane import tidy_teams_pane
from relextract.corpora.transcripts.text_lines import Line, text_lines
from relextract.corpora.transcripts.times import parse_clock
from relextract.corpora.transcripts.turns import Openings, find_openings
from relextract.resources.errors import notice

_WRAPPED_CHARACTERS = 45
_HOURS_AND_MINUTES = re.compile(r"(?:[01]?\d|2[0-3]):\d\d")
_ZOOM_CAPTION = re.compile(r"\[.*\] \d\d:\d\d:\d\d")


def read_text(text: str, name: str) -> list[Piece]:
    """The speech of a text transcript."""
    lines, skipped = without_surroundings(text_lines(tidy_teams_pane(text), name))
    openings = find_openings(lines)
    first = start_of_speech(lines, openings)
    pieces, stamps, headings = _pieces(lines, openings, first)
    if pieces:
        notes = [
            line.number
            for line in skipped + lines[:first]
            if not (boilerplate.is_title_block(line.raw) or boilerplate.is_tool_notice(line.raw))
        ]
        notice_lines(name, sorted(notes), "line", "of title or notes skipped")
        notice_lines(name, headings, "heading", "skipped")
        if openings and not openings.get(len(lines) - 1, ("", "speech"))[1]:
            notice(f"{name}: line {lines[-1].number}: the file seems cut off: its last turn has no text")
    zoom = bool(openings) and _ZOOM_CAPTION.fullmatch(lines[min(openings)].raw[:200]) is not None
    return _on_meeting_clock(pieces, stamps, zoom, name)


def _seconds(stamp: str | None) -> float | None:
    if stamp is None:
        return None
    return parse_clock(stamp) if ":" in stamp else float(stamp.removesuffix("s"))


def _pieces(lines: list[Line], openings: Openings, first: int) -> tuple[list[Piece], list[str], list[int]]:
    """The speech, its times as written, and the numbers of the headings left out."""
    pieces: list[Piece] = []
    stamps, headings = [], []
    speaker, start, end, opened = None, None, None, True
    timed_openings = 2 * sum(opening.start is not None for opening in openings.values()) > len(openings)
    # Where turns and paragraphs end without full stops, a line break may be all that ends a sentence.
    last_lines = [
        line
        for index, line in enumerate(lines, 1)
        if line.text and (index == len(lines) or index in openings or lines[index].after_blank)
    ]
    stopless = 2 * sum(map(is_sentence, last_lines)) <= len(last_lines)
    for index, line in enumerate(lines[first:], first):
        text = line.text
        if line.start and timed_openings and start and opened and index not in openings:
            # Under a heading that has its time, "10:30" is what was said.
            text = line.raw
        elif line.start:
            start, end = line.start, line.end
            if timed_openings and not text and line.after_blank:
                speaker = None
        if opening := openings.get(index):
            speaker, text, opened = opening.speaker, opening.text, True
            start, end = (opening.start, opening.end) if opening.start else (start, end)
        elif line.heading and text:
            headings.append(line.number)
            continue
        if not text:
            continue
        fresh = (opened and start is None) or (start is None and _starts_afresh(lines, index, stopless))
        pieces.append(Piece(speaker, _seconds(start), _seconds(end), text, fresh, line.bullet))
        stamps += [start] if start else []
        start, end, opened = None, None, False
    return pieces, stamps, headings


def _starts_afresh(lines: list[Line], index: int, stopless: bool) -> bool:
    """Whether the writer broke the line here, rather than an editor wrapping it."""
    line, before = lines[index], lines[index - 1]
    label, _ = split_label(line.text)
    if line.after_blank or (label is not None and is_remark(label)):
        return True
    return (
        (stopless or before.bullet)
        and len(before.raw) < _WRAPPED_CHARACTERS
        and line.text[0].isupper()
        and not line.text.startswith(("I ", "I'", "I’"))
    )


def _on_meeting_clock(pieces: list[Piece], stamps: list[str], zoom: bool, name: str) -> list[Piece]:
    """Count from the first words where the file gives times of day."""
    starts = [piece.start for piece in pieces if piece.start is not None]
    if len(starts) > 1 and starts[0] >= 6 * 60 and all(map(_HOURS_AND_MINUTES.fullmatch, stamps)):
        last = max(index for index, piece in enumerate(pieces) if piece.start is not None)
        needed = SECONDS_PER_CHARACTER * sum(len(piece.text) for piece in pieces[:last])
        if needed > 3 * (starts[-1] - starts[0]):
            notice(
                f"{name}: read times such as {stamps[0]} as hours and minutes, since seconds would not fit"
            )
            pieces = [replace(p, start=p.start and p.start * 60, end=p.end and p.end * 60) for p in pieces]
    return from_times_of_day(pieces, certain=zoom or any(stamp[-1] in "mM." for stamp in stamps))
