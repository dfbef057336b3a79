"""Reads transcripts that are lines of text: tools' exports, typed or Markdown notes, and prose."""

import re
from dataclasses import replace

from relextract.corpora.transcripts import boilerplate
from relextract.corpora.transcripts.chat_logs import read_chat_log
from relextract.corpora.transcripts.details import Details, details_of_lines, first_date
from relextract.corpora.transcripts.field_lines import read_field_lines
from relextract.corpora.transcripts.markers import at_inner_times
from relextract.corpora.transcripts.pieces import (
    SECONDS_PER_CHARACTER,
    Piece,
    from_times_of_day,
    notice_lines,
)
from relextract.corpora.transcripts.speakers import is_remark, split_label
from relextract.corpora.transcripts.spelt_times import without_spelt_times
from relextract.corpora.transcripts.surroundings import is_sentence, start_of_speech, without_surroundings
from relextract.corpora.transcripts.teams_pane import tidy_teams_pane
from relextract.corpora.transcripts.text_lines import Line, text_lines
from relextract.corpora.transcripts.times import frame_rate, is_dated, is_time_of_day, parse_stamp
from relextract.corpora.transcripts.turns import Opening, Openings, find_openings
from relextract.resources.errors import notice

_WRAPPED_CHARACTERS = 45
_HOURS_AND_MINUTES = re.compile(r"(?:[01]?\d|2[0-3]):\d\d")
_ZOOM_CAPTION = re.compile(r"\[.*\] \d\d:\d\d:\d\d")


def read_text(text: str, name: str) -> tuple[list[Piece], Details]:
    """The speech of a text transcript, and what its header says about the meeting."""
    above, lines, below = without_surroundings(
        read_field_lines(text_lines(without_spelt_times(tidy_teams_pane(text)), name))
    )
    # A log's clock starts with its first line, though that may only say who joined.
    opening_time = lines[0].start if lines else None
    lines, openings, events = read_chat_log(lines) or (lines, find_openings(lines), [])
    first = start_of_speech(lines, openings)
    above += lines[:first]
    pieces, stamps, headings = _pieces(lines, openings, first, name)
    if pieces:
        notes = [
            line.number
            for line in above + below
            if not (boilerplate.is_title_block(line.raw) or boilerplate.is_tool_notice(line.raw))
        ]
        notice_lines(name, sorted(notes), "line", "of title or notes skipped")
        notice_lines(name, headings, "heading", "skipped")
        notice_lines(name, [line.number for line in events], "line", "of chat events or commands skipped")
        if openings and not openings.get(len(lines) - 1, ("", "speech"))[1]:
            notice(f"{name}: line {lines[-1].number}: the file seems cut off: its last turn has no text")
    pieces = at_inner_times(pieces)
    if events and opening_time:
        pieces.insert(0, Piece(None, parse_stamp(opening_time), None, ""))
    zoom = bool(openings) and _ZOOM_CAPTION.fullmatch(lines[min(openings)].raw[:200]) is not None
    details = details_of_lines(above, events + below, name)
    if details.date is None and stamps and is_dated(stamps[0]):
        details = details._replace(date=first_date(stamps[:1], name))
    return _on_meeting_clock(pieces, stamps, zoom, name), details


def _pieces(
    lines: list[Line], openings: Openings, first: int, name: str
) -> tuple[list[Piece], list[str], list[int]]:
    """The speech, its times as written, and the numbers of the headings left out."""
    pieces: list[Piece] = []
    stamps, headings, annotated = [], [], []
    timed: list[Line | Opening] = [*lines, *openings.values()]
    rate = frame_rate(time for one in timed for time in (one.start, one.end) if time)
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
        if line.changes:
            speaker, opened = None, True
        if opening := openings.get(index):
            speaker, text, opened = opening.speaker, opening.text, True
            start, end = (opening.start, opening.end) if opening.start else (start, end)
        elif line.heading and text:
            headings.append(line.number)
            continue
        if text != (text := boilerplate.without_annotations(text)):
            annotated.append(line.number)
        if not text:
            continue
        fresh = (opened and start is None) or (start is None and _starts_afresh(lines, index, stopless))
        begins, ends = (parse_stamp(time, rate) if time else None for time in (start, end))
        pieces.append(Piece(speaker, begins, ends, text, fresh or line.changes, line.bullet))
        stamps += [start] if start else []
        start, end, opened = None, None, False
    notice_lines(name, annotated, "note", "written by the meeting tool skipped")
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
    return from_times_of_day(pieces, certain=zoom or any(map(is_time_of_day, stamps)))
