"""Finds where turns open in a text transcript, by trying each usual way of naming the speaker."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import NamedTuple

from relextract.corpora.transcripts.boilerplate import is_date
from relextract.corpora.transcripts.markers import is_marker
from relextract.corpora.transcripts.speakers import (
    MAX_LABEL,
    choose_speakers,
    is_bot,
    is_name,
    is_phrase,
    is_plausible,
    is_sound,
    split_label,
)
from relextract.corpora.transcripts.text_lines import BRACKETED_TIME, Line
from relextract.corpora.transcripts.times import RANGE, STAMP, is_dated

_NAME = rf"(\S.{{0,{MAX_LABEL}}}?)"
_NAME_THEN_TIME = re.compile(
    rf"{_NAME}(,?\s{{1,40}}(?:[-–—|•·@]\s{{1,9}}|@)?|(?<=[a-z\])])(?={STAMP}$)){RANGE}(?![\d:]\d)(:?)"
)
_NAME_THEN_BRACKETED_TIME = re.compile(rf"([^:]{{1,{MAX_LABEL}}}?){BRACKETED_TIME}\s{{0,3}}([-–—:]?)\s*")
_TIME_AFTER_LABEL = re.compile(rf"(?:{BRACKETED_TIME}|{RANGE}(?=\s|$))\s*")
_BRACKETED_NAME = re.compile(
    r"(?:\[((?:[^\[\]]|\[[^\[\]]{0,40}\]){1,100})\]|<([^<>]{1,100})>|\(([^()]{1,100})\))(?:\s+|$)"
)
_NAME_THEN_DASH = re.compile(rf"{_NAME}(?: {{1,3}}(?:[-–—|>]|--) |\t|—)\s*")
_OPEN_BRACKET = re.compile(r"[\[({][^\])}]*$")
_CHAT = re.compile(r"From {1,2}(.{1,100}?)(?: {1,2}[Tt]o {1,2}.{1,100})?")
_SHORT_TITLES = "Mr|Mrs|Ms|Mx|Dr|Hon|Rev|Sen|Rep|Gov|Prof|Cllr"
_TITLES = (
    f"{_SHORT_TITLES}|Miss|The|Madam|Chair|Chairman|Chairwoman|Vice|Senator"
    "|Representative|Secretary|Mayor|Councillor|Councilor|Councilmember|Commissioner|Judge|President"
)
_NAME_THEN_STOP = re.compile(
    rf"((?:((?:{_TITLES}|{_TITLES.upper()})\.?) )?(?:(?:[A-Z]\.|[^\W\d_][\w'’-]{{0,30}}) ){{0,4}}?"
    r"[^\W\d_][\w'’-]{1,30}(?: \[[^\[\]]{1,30}\]| \([^()]{1,60}\))?)\.(?:\s{0,2}(?:—|--|–)\s*|\s+|$)"
)
_QUESTION_OR_ANSWER = re.compile(r"([QA])(?:\.\s+|\s{2,}|\t)")


class Opening(NamedTuple):
    """The start of a turn: who speaks, the times as written, and the speech on the same line."""

    speaker: str
    text: str = ""
    start: str | None = None
    end: str | None = None


Openings = dict[int, Opening]
"""By index into the lines."""


def find_openings(lines: list[Line]) -> Openings:
    """The openings in whichever style explains the most lines; none for prose."""
    styles: tuple[Callable[[list[Line]], Openings], ...] = (
        _stamped,
        _labelled,
        _bracketed,
        _dashed,
        _alone,
        _stopped,
    )
    return max((style(lines) for style in styles), key=len)


def _unbracketed(name: str) -> str:
    name = name.strip()
    return name[1:-1].strip() if name[:1] + name[-1:] in ("[]", "<>") else name


def _stamped(lines: list[Line]) -> Openings:
    """As in "Ana Ruiz  0:09" or "[Ana Ruiz] 10:00:09", with the speech below or after it."""
    found: Openings = {}
    clear = set()
    for index, line in enumerate(lines):
        match = _NAME_THEN_TIME.match(line.text)
        if match is None or ": " in match[1] + " " or is_date(match[1]) or _OPEN_BRACKET.search(match[1]):
            continue
        name, rest = _unbracketed(match[1]), line.text[match.end() :]
        set_off = match[2] not in (" ", ", ", "") or name != match[1]
        if (
            name
            and not (rest and not set_off and not match[5])
            and (is_plausible(name) or (set_off and not rest))
        ):
            found[index] = Opening(name, rest.lstrip(" \t-–—"), match[3], match[4])
            if set_off or match[5]:
                clear.add(index)
    if len(dated := [index for index, opening in found.items() if is_dated(opening.start or "")]) == 1:
        # One name with a date is a title.
        del found[dated[0]]
    counts = Counter(opening.speaker for opening in found.values())
    # A spoken "Maybe 10:30" is told from a heading by the file's habit and by what follows it.
    mostly_clear = 2 * len(clear) > len(found)
    found = {
        index: opening
        for index, opening in found.items()
        if index in clear
        or (
            not (index - 1 in found and not found[index - 1].text and counts[opening.speaker] == 1)
            and (counts[opening.speaker] > 1 or (not mostly_clear and is_name(opening.speaker)))
        )
    }
    first_of_few = bool(found) and (0 in found or (bool(clear) and not found[min(found)].text))
    return found if first_of_few or (len(found) > 1 and 50 * len(found) >= len(lines)) else {}


def _labelled(lines: list[Line]) -> Openings:
    """As in "Ana: ...", "Ana (00:09): ..." or "Ana: [00:09] ..."."""
    found: Openings = {}
    times = {}
    for index, line in enumerate(lines):
        match = _NAME_THEN_BRACKETED_TIME.match(line.text)
        if match and (name := _unbracketed(match[1].rstrip(" -–—|"))):
            rest = line.text[match.end() :]
            if match[4] or is_name(name) or (match[3] and not rest and is_plausible(name)):
                found[index] = Opening(name, rest, match[2], match[3])
                continue
        label, rest = split_label(line.text)
        if label is not None and not (line.heading and rest and line.start is None):
            chat = _CHAT.fullmatch(label) if line.start else None
            found[index] = Opening(chat[1] if chat else _unbracketed(label), rest)
            if time := _TIME_AFTER_LABEL.match(rest):
                times[index] = time
    for index, time in times.items():
        if time[1] or (len(times) > 1 and 2 * len(times) > len(found)):
            speaker, rest = found[index][:2]
            found[index] = Opening(speaker, rest[time.end() :], time[1] or time[3], time[2] or time[4])
    return _chosen(lines, found)


def _chosen(lines: list[Line], found: Openings) -> Openings:
    # The line under a bare label is that turn's speech, and says nothing about the file's habit.
    speakers = choose_speakers(
        [
            found[index].speaker if index in found else None
            for index, line in enumerate(lines)
            if index in found
            or (line.text and not line.heading and not (index - 1 in found and not found[index - 1].text))
        ]
    )
    if _opens_most_blocks(lines, {index for index, opening in found.items() if opening.speaker in speakers}):
        starters = (opening.speaker for index, opening in found.items() if lines[index].after_blank)
        speakers |= set(filter(is_plausible, starters))
    # Where the file marks its labels, as with a tab after the colon, any display name is believed.
    marked = [found[index].speaker for index in found if _is_marked(lines[index])]
    if 2 * len(marked) > len(found):
        speakers.update(marked)
    stamped = [index for index, line in enumerate(lines) if line.start and line.text]
    if len(stamped) > 2 and all(index in found for index in stamped) and speakers:
        speakers.update(filter(is_bot, (found[index].speaker for index in stamped)))
    speakers.update(one.speaker for n, one in found.items() if lines[n].changes and is_name(one.speaker))
    counts = Counter(opening.speaker for opening in found.values())
    return {
        index: opening
        for index, opening in found.items()
        if opening.speaker in speakers
        and (
            counts[opening.speaker] > 1
            or opening.start
            or lines[index].start
            or lines[index].changes
            or not is_phrase(opening.speaker)
        )
    }


def _is_marked(line: Line) -> bool:
    label, _ = split_label(line.text)
    if label is None or line.start is None:
        return False
    return line.text[len(label) :].lstrip(" ").startswith(":\t") or _CHAT.fullmatch(label) is not None


def _stopped(lines: list[Line]) -> Openings:
    """As in "MR. RUIZ.  ..." or "Q.  ...", the style of official records, beside any labels with a colon."""
    found: Openings = {}
    for index, line in enumerate(lines):
        follows_speech = index and not line.after_blank and lines[index - 1].text[-1:].isalnum()
        if match := _QUESTION_OR_ANSWER.match(line.text):
            found[index] = Opening(match[1], line.text[match.end() :])
        elif (match := _NAME_THEN_STOP.match(line.text)) and not (follows_speech and not line.bullet):
            name, title, rest = match[1], match[2], line.text[match.end() :]
            capitals = any(len(word) > 1 and word[-2:].isupper() for word in name.split())
            # Where the speech is in capitals too, "THANK YOU. NEXT." has no label.
            has_title = title is not None and title.lower() != "the" and bool(capitals or rest)
            stands_out = capitals and not (rest or _text_below(lines, index)).isupper()
            is_whole = not re.fullmatch(_SHORT_TITLES, name.split()[-1], re.IGNORECASE)
            if (has_title or stands_out) and is_whole and is_name(name.replace(" pro tempore", "")):
                found[index] = Opening(name, rest)
    counts = Counter(opening.speaker for opening in found.values())
    if not (counts["Q"] and counts["A"]):
        found = {index: opening for index, opening in found.items() if opening.speaker not in ("Q", "A")}
    # Without capitals, "Mr. Ruiz. Go ahead." is as likely the chair calling on him.
    in_capitals = any(opening.speaker[-2:].isupper() for opening in found.values())
    blocks = [index for index, line in enumerate(lines) if line.after_blank]
    habit = (
        12 * len(found) >= len(lines) if in_capitals else 2 * len(found) > max(len(blocks), len(lines) / 4)
    )
    if len(found) < 2 or not (habit or (in_capitals and max(counts.values()) > 4)):
        return {}
    labelled = _labelled(lines)
    if 2 * len(labelled) > len(blocks) and len(labelled) > len(found) and not counts["Q"]:
        return {}
    for index, line in enumerate(lines):
        label, rest = split_label(line.text)
        if label and label.isupper() and is_name(label):
            labelled.setdefault(index, Opening(label, rest))
    return dict(sorted((labelled | found).items()))


def _text_below(lines: list[Line], index: int) -> str:
    return lines[index + 1].text if index + 1 < len(lines) else "END"


def _opens_most_blocks(lines: list[Line], openings: Collection[int]) -> bool:
    """Whether blank lines part the turns, so that whatever follows one is likely a name too."""
    blocks = [index for index, line in enumerate(lines) if line.after_blank]
    return len(blocks) > 3 and sum(index in openings for index in blocks) >= 0.75 * len(blocks)


def _bracketed(lines: list[Line]) -> Openings:
    """As in "[Ana] ...", "<Ana> ..." or "(Ana) ..."."""
    found = {}
    for index, line in enumerate(lines):
        if match := _BRACKETED_NAME.match(line.text):
            name = (match[1] or match[2] or match[3]).strip()
            if len(name) > (match[3] is not None) and not (is_sound(name) or is_marker(line.text)):
                found[index] = Opening(name, line.text[match.end() :])
    named = len(found) > 1 or any(is_name(opening.speaker) for opening in found.values())
    return _chosen(lines, found) if named and 5 * len(found) >= len(lines) else {}


def _dashed(lines: list[Line]) -> Openings:
    """As in "Ana - ..." or a name and a tab. Prose has dashes too, so this must be the rule of the file."""
    found = {}
    for index, line in enumerate(lines):
        if (match := _NAME_THEN_DASH.match(line.text)) and not line.heading:
            found[index] = Opening(match[1].strip(), line.text[match.end() :])
    found = _chosen(lines, found)
    named = any(is_name(opening.speaker) for opening in found.values())
    return found if named and len(found) > 1 and 3 * len(found) >= len(lines) else {}


def _alone(lines: list[Line]) -> Openings:
    """A name on a line of its own. Unlike a heading, it recurs or stands beside a time."""
    counts = Counter(line.text for line in lines if _could_stand_alone(line.text))
    names = set(filter(is_name, counts))
    untidy = {text for text, count in counts.items() if count > 1 and is_plausible(text)}
    times = {index for index, line in enumerate(lines) if line.start is not None}
    found: Openings = {}
    for index, line in enumerate(lines[:-1]):
        set_apart = line.after_blank or lines[index - 1].text.endswith((".", "?", "!"))
        by_time = not times.isdisjoint((index - 1, index, index + 1))
        if line.text in names:
            is_opening = counts[line.text] > 1 or by_time or set_apart
        else:
            is_opening = line.text in untidy and set_apart and not lines[index + 1].after_blank
        above = index - 1 if lines[index - 1].text else index - 2
        if is_opening and above in found:
            # A one-word answer is followed by a name; the first speaker, by speech.
            if len(found) > 1 or counts[lines[above].text] > 1 or lines[index + 1].text in names:
                continue
            del found[above]
        if is_opening:
            found[index] = Opening(line.text)
    if _opens_most_blocks(lines, found):
        for index, (line, below) in enumerate(pairwise(lines)):
            heads_block = line.after_blank and not below.after_blank and index + 1 not in found
            if heads_block and line.text in counts and is_plausible(line.text):
                found[index] = Opening(line.text)
    timed = sum(not times.isdisjoint((index - 1, index, index + 1)) for index in found)
    recurring = sum(counts[opening.speaker] > 1 for opening in found.values())
    habit = 2 * recurring >= len(found) and 12 * len(found) >= len(lines) and 3 * len(found) >= len(times)
    full_names = all(" " in lines[index].text and not lines[index].heading for index in found)
    opens_every_block = [index for index, line in enumerate(lines) if line.after_blank] == list(found)
    believed = habit or 2 * timed > max(len(found), len(times)) or (full_names and opens_every_block)
    return found if believed and len(found) > 1 and names else {}


def _could_stand_alone(text: str) -> bool:
    return 0 < len(text) <= MAX_LABEL and ":" not in text and not (is_date(text) or is_sound(text))
