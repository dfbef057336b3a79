"""Takes out what tools write in among the words: times, labels, and marks of a new turn."""

import re
from dataclasses import replace

from relextract.corpora.transcripts.pieces import Piece
from relextract.corpora.transcripts.speakers import choose_speakers, split_label
from relextract.corpora.transcripts.times import STAMP, parse_stamp

_TURN = re.compile(r"[\[<](?:speaker|spk)[ _]?(?:turn|change)[\]>]|\[_SOLM_\]|<(?:sc|st)>", re.IGNORECASE)
_TOKEN = re.compile(r"\[_(?:BEG_|EOT_|SOT_|TT_\d{1,5})\]|<\|[\w.]{1,20}\|>")
_TIME = re.compile(rf"([\[({{<#]) ?({STAMP})(?:-\d)? ?[\])}}>#]([.,?!;:]*)")
_DRIFT_SECONDS = 2


def is_marker(text: str) -> bool:
    """Whether these brackets hold a recogniser's special token, and so no name."""
    return _TURN.match(text) is not None or _TOKEN.match(text) is not None


def without_turn_marks(pieces: list[Piece]) -> list[Piece]:
    """Start a new paragraph at each "[SPEAKER_TURN]", and drop a recogniser's other special tokens."""
    result, turned = [], False
    for piece in pieces:
        if not turned and "[" not in piece.text and "<" not in piece.text:
            result.append(piece)
            continue
        parts = _TURN.split(_TOKEN.sub(" ", piece.text))
        start, done, length = piece.start, 0, sum(map(len, parts)) or 1
        for index, part in enumerate(parts):
            done += len(part)
            end = piece.end
            if piece.start is not None and piece.end is not None and done < length:
                end = piece.start + (piece.end - piece.start) * done / length
            turned = turned or index > 0
            if part.strip():
                result.append(replace(piece, start=start, end=end, text=part, fresh=piece.fresh or turned))
                start, turned = end, False
    return result


def with_labels_read(pieces: list[Piece]) -> list[Piece]:
    """For a table or JSON that names no speakers: take them from the "Ana: " that opens most texts."""
    if any(piece.speaker for piece in pieces):
        return pieces
    split = [split_label(piece.text.strip().removeprefix(">>")) for piece in pieces]
    speakers = choose_speakers([label for label, _ in split])
    if sum(label in speakers for label, _ in split) < max(2, len(pieces) / 10):
        return pieces
    result, speaker = [], None
    for piece, (label, rest) in zip(pieces, split, strict=True):
        speaker = label.strip("[]") if label and label in speakers else speaker
        result.append(replace(piece, speaker=speaker, text=rest if label in speakers else piece.text))
    return result


def at_inner_times(pieces: list[Piece]) -> list[Piece]:
    """Cut the pieces at the bracketed times inside them. "At half ten (10:30)" is speech, and stays."""
    found = [list(_TIME.finditer(piece.text)) for piece in pieces]
    times = [parse_stamp(match[2]) or 0 for matches in found for match in matches]
    if not times:
        return pieces
    habit = len(times) > 2 and times == sorted(times)
    following: list[float | None] = [None]
    for piece in pieces[:0:-1]:
        following.append(following[-1] if piece.start is None else piece.start)
    result: list[Piece] = []
    clock = None
    for piece, matches, until in zip(pieces, found, reversed(following), strict=True):
        clock = clock if piece.start is None else piece.start
        rest, at = piece, 0
        for match in matches:
            time = parse_stamp(match[2]) or 0
            # With no later time to bound it, a time must come within minutes.
            latest = (clock or 0) + 300 if until is None else until
            fits = (clock or 0) - _DRIFT_SECONDS <= time <= latest + _DRIFT_SECONDS
            precise = match[1] != "(" and match[2].count(":") > 1
            if not (precise or (fits and (clock is not None or habit or match[1] != "("))):
                continue
            before = piece.text[at : match.start()].rstrip() + match[3]
            # A time with no words after it says when they ended.
            timed = (fits or clock is None) and any(map(str.isalnum, piece.text[match.end() :][:200]))
            if before.strip():
                result.append(replace(rest, text=before, end=None if timed else rest.end))
                rest = replace(rest, start=None, fresh=False, listed=False)
            if timed:
                rest, clock = replace(rest, start=time), time
            at = match.end()
        if piece.text[at:].strip():
            result.append(replace(rest, text=piece.text[at:]) if at else piece)
    return result
