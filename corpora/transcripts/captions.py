"""Reads WebVTT, SubRip and SBV captions: their markup, their repeats and their ways of naming speakers."""

import html
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from relextract.corpora.transcripts.cues import Cue, find_cues
from relextract.corpora.transcripts.field_lines import speaker_field
from relextract.corpora.transcripts.json_text import parse_json
from relextract.corpora.transcripts.json_turns import fields_of
from relextract.corpora.transcripts.markers import is_marker
from relextract.corpora.transcripts.pieces import SECONDS_PER_CHARACTER, Piece
from relextract.corpora.transcripts.rolling import without_repeats
from relextract.corpora.transcripts.speakers import (
    choose_speakers,
    is_name,
    is_plausible,
    is_remark,
    is_sound,
    split_label,
)
from relextract.corpora.transcripts.times import CLOCK, parse_clock
from relextract.resources.errors import InputError, notice

_VOICE = re.compile(r"<v(?:\.[^\s<>]{0,100})?((?:[ \t][^<>]{0,300})?)>|</v>", re.IGNORECASE)
_STYLING = re.compile(
    r"<rt>[^<]{0,200}</rt>|</?(?:[cibus]|mark|em|strong|ruby|rt)(?:\.[^\s<>]{0,200})?>"
    r"|</?(?:lang|font|span)(?:[ .][^<>]{0,200})?>|\{\\[^{}]{0,100}\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\[br\]|\\N")
_WORD_TIME = re.compile(rf"<({CLOCK})>")
_ENTITY = re.compile(r"&#?\w{1,31};")
_WEBEX_NAME = re.compile(r'\d+ +"(.{0,200})"(?: +\(.{0,80}\))?')
_BRACKETED = re.compile(
    r"\(((?:[^()]|\([^()]{0,40}\)){1,100})\)(?:$|:?\s+)|\[((?:[^\[\]]|\[[^\[\]]{0,40}\]){1,100})\]:?\s*"
)
_CHANGE = re.compile(r">>+\s*|-\s+|-$|-(?=[A-Z])")


@dataclass(slots=True)
class _Line:
    """A line of a cue. `voice` is a speaker given by markup; `label` is one that the text may give.

    `nameless` says that the markup names nobody.
    """

    text: str
    voice: str | None = None
    label: str | None = None
    after_label: str = ""
    changes: bool = False
    nameless: bool = False


def read_captions(text: str, name: str) -> list[Piece]:
    """The speech of a WebVTT, SubRip or SBV file."""
    cues = without_repeats([_with_fields_read(cue) for cue in find_cues(text, name)])
    _check_last_voice(cues, name)
    lines = [_lines(cue) for cue in cues]
    _take_name_lines(lines)
    voiced = sum(any(line.voice for line in cue) for cue in lines)
    speakers = set() if voiced and 2 * voiced >= len(cues) else _labelled_speakers(lines)
    openers = [cue[0].voice or (cue[0].label if cue[0].label in speakers else None) for cue in lines if cue]
    # Broadcast captions name a speaker only when they change; meeting tools name one in every cue.
    repeats = sum(before is not None and before == after for before, after in pairwise(openers))
    names_every_cue = repeats > openers.count(None)
    pieces: list[Piece] = []
    speaker, from_voice = None, False
    for cue, cue_lines in zip(cues, lines, strict=True):
        turns: list[tuple[str | None, list[str], bool]] = []
        for line in cue_lines:
            spoken, was = line.text, speaker
            if line.voice:
                speaker = line.voice
            elif line.label in speakers and not (turns and names_every_cue and not _may_open(line, turns)):
                speaker, spoken = line.label, line.after_label
            elif line.changes or line.nameless:
                speaker = None
            elif (names_every_cue or from_voice) and not turns and not _continues(pieces, line):
                # A voice holds for its own cue, and for the end of a sentence that it began.
                speaker = None
            from_voice = bool(line.voice) or (from_voice and speaker == was)
            if not turns or speaker != was or line.changes:
                turns.append((speaker, [], line.changes))
            turns[-1][1].append(spoken)
        pieces += _share_time(cue, [(who, " ".join(said), fresh) for who, said, fresh in turns])
    return pieces


def _with_fields_read(cue: Cue) -> Cue:
    """Turn a cue that is a JSON object, or that opens with "Speaker: Ana", into one with a voice."""
    text = "\n".join(cue.lines).strip()
    if text.startswith("{") and text.endswith("}"):
        try:
            row, _ = fields_of(parse_json(text, ""))
        except InputError:
            return cue
        if "text" not in row:
            return cue
        voice = f"<v {html.escape(row['speaker'])}>" if "speaker" in row else ""
        return replace(cue, lines=[voice + html.escape(row["text"], quote=False)])
    if len(cue.lines) > 1 and (speaker := speaker_field(cue.lines[0].strip())):
        return replace(cue, lines=[f"<v {html.escape(speaker)}>{cue.lines[1]}", *cue.lines[2:]])
    return cue


def _may_open(line: _Line, turns: list[tuple[str | None, list[str], bool]]) -> bool:
    return line.changes or not line.after_label or turns[-1][1][-1].endswith((".", "?", "!"))


def _continues(pieces: list[Piece], line: _Line) -> bool:
    return bool(pieces) and (line.text[:1].islower() or not pieces[-1].text.endswith((".", "?", "!")))


def _unescape(text: str) -> str:
    # Only complete references: html.unescape alone would change "R&D&copy" and "a&not".
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def _lines(cue: Cue) -> list[_Line]:
    webex = _WEBEX_NAME.fullmatch(cue.identifier)
    voice = webex[1].strip() if webex else None
    lines = []
    for index, part in enumerate(_VOICE.split(_LINE_BREAK.sub("\n", "\n".join(cue.lines)))):
        if index % 2:
            voice = voice if part is None else " ".join(_unescape(part).split())
            continue
        for text in _unescape(_STYLING.sub("", part)).replace(" >> ", "\n>> ").split("\n"):
            if text := text.strip():
                lines.append(_Line(text, voice) if voice else _unvoiced_line(text))
                lines[-1].nameless = voice == ""
    return lines


def _unvoiced_line(text: str) -> _Line:
    change = _CHANGE.match(text)
    text = text[change.end() :] if change else text
    label, rest = split_label(text)
    bracketed = _BRACKETED.match(text)
    if bracketed and (label is None or len(label) <= bracketed.end() or text[0] == "["):
        inside = (bracketed[1] or bracketed[2]).strip()
        rest = text[bracketed.end() :]
        aside = is_sound(inside) or is_marker(text) or (bracketed[1] and rest and not is_name(inside))
        label, rest = (None, text) if aside else (inside, rest)
    return _Line(text, None, label, rest, change is not None)


def _take_name_lines(cues: list[list[_Line]]) -> None:
    """Older Teams files put the name, unmarked, on the first line of every cue."""
    headed = [cue for cue in cues if len(cue) > 1 and not (cue[0].voice or cue[0].label or cue[0].changes)]
    counts = Counter(cue[0].text for cue in headed)
    names = {text for text in counts if is_name(text) or (counts[text] > 1 and is_plausible(text))}
    # Wrapped lines in capitals look like names too, but they do not recur.
    shouted = sum(text.isupper() and counts[text] == 1 for text in names)
    if (
        len(cues) > 1
        and names
        and sum(counts[text] for text in names) - shouted >= 0.7 * sum(map(bool, cues))
    ):
        for cue in headed:
            if cue[0].text in names or is_plausible(cue[0].text):
                cue[:] = [_Line(line.text, cue[0].text) for line in cue[1:]]


def _labelled_speakers(cues: list[list[_Line]]) -> set[str | None]:
    # Wrapped lines say nothing about how often the file names its speakers, unless they name one.
    lines = [
        line for cue in cues for index, line in enumerate(cue) if not index or line.label or line.changes
    ]
    speakers: set[str | None] = {*choose_speakers([line.label for line in lines if line.text])}
    speakers |= {line.label for line in lines if line.changes and line.label and line.label.isupper()}
    return {label for label in speakers if label and (is_plausible(label) or not is_remark(label))}


def _share_time(cue: Cue, turns: list[tuple[str | None, str, bool]]) -> list[Piece]:
    """Time the turns of one cue by their length, or by the times written between their words."""
    turns = [turn for turn in turns if turn[1].strip()]
    length = sum(len(text) for _, text, _ in turns)
    pieces: list[Piece] = []
    start, done = cue.start, 0
    for speaker, text, fresh in turns:
        done += len(text)
        end = None
        if cue.start is not None and cue.end is not None:
            end = cue.start + (cue.end - cue.start) * done / length
        parts = _WORD_TIME.split(text)
        if len(parts) == 1:
            pieces.append(Piece(speaker, start, end, text, fresh))
        else:
            pieces += _timed_words(speaker, parts, start, end, fresh)
        start = end
    return pieces


def _timed_words(
    speaker: str | None, parts: list[str], start: float | None, end: float | None, fresh: bool
) -> list[Piece]:
    groups: list[tuple[float | None, list[str]]] = [(start, [parts[0]])]
    for time, text in zip(parts[1::2], parts[2::2], strict=True):
        # A time inside a word, as in karaoke, must not split it.
        if text[:1].isspace() or groups[-1][1][-1][-1:].isspace():
            groups.append((parse_clock(time), []))
        groups[-1][1].append(text)
    pieces: list[Piece] = []
    for (begins, texts), (ends, _) in pairwise([*groups, (end, [])]):
        text = "".join(texts).strip()
        if begins is not None and ends is not None:
            # Only starts are given, so whatever a word cannot fill is a pause.
            ends = min(ends, begins + 0.2 + SECONDS_PER_CHARACTER * len(text))
        pieces.append(Piece(speaker, begins, ends, text, fresh and not pieces))
    return pieces


def _check_last_voice(cues: list[Cue], name: str) -> None:
    closed = ["</v>" in "".join(cue.lines) for cue in cues]
    if len(cues) > 1 and all(closed[:-1]) and not closed[-1] and "".join(cues[-1].lines).startswith("<"):
        notice(f"{name}: line {cues[-1].number}: the file seems cut off in the middle of its last cue")
        cues[-1].lines[-1] = re.sub(r"<[^<>]{0,300}$", "", cues[-1].lines[-1])
