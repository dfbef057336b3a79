"""Finds where the speech of a text transcript begins and ends."""

import re
from collections import Counter

from relextract.corpora.transcripts import boilerplate
from relextract.corpora.transcripts.speakers import MAX_LABEL, is_name, is_phrase, split_label
from relextract.corpora.transcripts.text_lines import Line
from relextract.corpora.transcripts.turns import Openings

_TITLE_LINES = 15
_SENTENCE_END = re.compile(r"[.?!…。！？][\"”’)]?$")


def without_surroundings(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines that may be speech, and those of the title block and of generated notes."""
    above = _end_of_notes(lines)
    below = above + _start_of_later_notes(lines[above:])
    body = [line for line in lines[above:below] if not boilerplate.is_tool_notice(line.text)]
    title = _end_of_title_block(body)
    return body[title:], lines[:above] + body[:title] + lines[below:]


def _end_of_notes(lines: list[Line]) -> int:
    """The index after the heading that parts a title or generated notes from the transcript."""
    end, has_notes = 0, False
    for index, line in enumerate(lines):
        if boilerplate.is_end_notice(line.text):
            break
        if boilerplate.is_transcript_heading(line.raw) and not line.raw.endswith((".", "?", "!")):
            if has_notes or (index - end < _TITLE_LINES and index + 1 < len(lines)):
                end, has_notes = index + 1, False
        else:
            has_notes = has_notes or boilerplate.is_notes_heading(line.raw)
    return end


def _start_of_later_notes(lines: list[Line]) -> int:
    """The index of generated notes below a finished transcript, or the number of lines."""
    for index, line in enumerate(lines):
        if boilerplate.is_end_notice(line.text):
            has_notes = any(boilerplate.is_notes_heading(below.raw) for below in lines[index : index + 6])
            return index if has_notes else len(lines)
    return len(lines)


def is_sentence(line: Line) -> bool:
    """Whether the line ends as a sentence does."""
    return _SENTENCE_END.search(line.text[-2:]) is not None


def _end_of_title_block(lines: list[Line]) -> int:
    """The index after the opening dates and fields, with any title or "Chair: Ana" that stands among them."""
    end = 0
    for index, line in enumerate(lines[:_TITLE_LINES]):
        label, rest = split_label(line.text)
        if boilerplate.is_title_block(line.raw):
            end = index + 1
        elif line.start or line.bullet or is_sentence(line) or len(line.text) > MAX_LABEL:
            break
        elif label is None:
            if index:
                break
        elif sum(other.text.startswith(label) for other in lines) > 1:
            break
        elif index + 1 < len(lines) and lines[index + 1].after_blank:
            is_field = end == index > 0 and not line.after_blank and is_name(rest)
            if is_field or (index == 0 and is_phrase(label)):
                end = index + 1
    return end


def start_of_speech(lines: list[Line], openings: Openings) -> int:
    """The index of the first line of speech, once it is known where turns open."""
    timed = next((index for index, line in enumerate(lines) if line.start), len(lines))
    first = min(timed, min(openings, default=len(lines)))
    if first == len(lines):
        return 0
    has_notes = any(boilerplate.is_notes_heading(line.raw) for line in lines[:first])
    if has_notes and first < max(_TITLE_LINES, len(lines) / 2):
        counts = Counter(opening.speaker for opening in openings.values())
        turns = (n for n, opening in openings.items() if counts[opening.speaker] > 1 or not lines[n].bullet)
        return min(timed, min(turns, default=first))
    # Sentences and lists before the first label are someone's words, not a title.
    for index, line in enumerate(lines[:first]):
        is_content = is_sentence(line) or line.bullet or len(line.text) > 200
        if is_content and not line.heading and not boilerplate.is_title_block(line.raw):
            return index
    return first if first < _TITLE_LINES else 0
