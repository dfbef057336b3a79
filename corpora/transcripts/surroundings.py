"""Finds where the speech of a text transcript begins and ends."""

import re
from collections import Counter

from relextract.corpora.transcripts import boilerplate
from relextract.corpora.transcripts.speakers import MAX_LABEL, is_name, is_phrase, is_plausible, split_label
from relextract.corpora.transcripts.text_lines import Line
from relextract.corpora.transcripts.turns import Openings

_TITLE_LINES = 15
_LONGEST_APPENDIX = 300
_LONGEST_LIST = 5000
_SENTENCE_END = re.compile(r"[.?!…。！？][\"”’)]?$")


def without_surroundings(lines: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """The title block and generated notes above, the lines that may be speech, and the notes below."""
    above = _end_of_notes(lines)
    below = above + _start_of_later_notes(lines[above:])
    body = [line for line in lines[above:below] if not boilerplate.is_tool_notice(line.text)]
    title = _end_of_title_block(body)
    last = title + _start_of_appendix(body[title:])
    return lines[:above] + body[:title], body[title:last], body[last:] + lines[below:]


def _end_of_people(lines: list[Line], index: int) -> int:
    """The index after the list of people that starts here; the same index if none does."""
    label, rest = split_label(lines[index].text)
    if label and rest and boilerplate.is_people_heading(label) and _lists_people(rest):
        return index + 1
    if not boilerplate.is_people_heading(lines[index].text):
        return index
    end = index + 1
    while (
        end < len(lines) and not (lines[end].start or lines[end].heading) and _lists_people(lines[end].text)
    ):
        # The first speaker's name may stand alone too, but a blank line or a missing bullet sets it apart.
        if end > index + 1 and not lines[end].bullet:
            has_speech = end + 1 < len(lines) and (is_sentence(lines[end + 1]) or bool(lines[end + 1].start))
            if (
                lines[end - 1].bullet
                or has_speech
                or (lines[end].after_blank and not lines[end - 1].after_blank)
            ):
                break
        end += 1
    return end if end > index + 1 else index


def _lists_people(text: str) -> bool:
    if ":" in text or text.endswith(("?", "!")) or len(text) > _LONGEST_LIST:
        return False
    names = [name for part in re.split(r"[,;]| and ", text.removesuffix(".")) if (name := part.strip())]
    believed = sum(is_name(name) or (not text.endswith(".") and is_plausible(name)) for name in names)
    return 3 * believed > 2 * len(names) and not (len(names) == 1 and text.endswith("."))


def _start_of_appendix(lines: list[Line]) -> int:
    """The index of the lists of people and the notes that follow the last turn, or the number of lines."""
    # Notes are told from speech only where the speech has labels or times.
    turns = [index for index, line in enumerate(lines) if not line.bullet and _opens_turn(line)]
    start = len(lines)
    for index in range(len(lines) - 1, max(0, len(lines) - _LONGEST_APPENDIX), -1):
        line = lines[index]
        above = lines[index - 1]
        set_apart = line.heading or line.after_blank or is_sentence(above)
        set_apart = set_apart or _end_of_people(lines, index - 1) >= index
        if set_apart and not line.start and index < _end_of_people(lines, index) >= start:
            start = index
        elif len(turns) > 1 and index > turns[-1] and boilerplate.is_notes_heading(line.text):
            is_label = line.text.endswith(":") and not line.heading
            if (line.heading or line.after_blank) and not is_label and index + 1 < len(lines):
                start = index
    return start


def _opens_turn(line: Line) -> bool:
    label, _ = split_label(line.text)
    return bool(line.start) or (
        label is not None and not boilerplate.is_title_block(line.text) and is_plausible(label)
    )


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
    end = listed = 0
    for index, line in enumerate(lines):
        if index < end:
            continue
        label, rest = split_label(line.text)
        if index >= _TITLE_LINES + listed:
            break
        if (after := _end_of_people(lines, index)) > index:
            end, listed = after, listed + after - index - 1
        elif boilerplate.is_title_block(line.raw):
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
