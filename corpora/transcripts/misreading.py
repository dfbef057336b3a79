"""Notices when what was read does not look like speech, so that an unknown layout is not misread silently."""

import re
from collections import Counter
from itertools import groupby, pairwise

from relextract.corpora.transcripts.fields import field_of
from relextract.corpora.transcripts.pieces import Piece
from relextract.corpora.transcripts.speakers import is_name, is_remark
from relextract.resources.errors import notice

_CLOCK = re.compile(r"\d[:hm]\d\d|\d{4}-\d\d-\d\d|\d\.\d\d\.\d\d")
# People say "at 10:30". They do not say seconds as well, nor brackets, nor start each line with a time.
_STAMP = re.compile(
    r"\d([:.;_h])\d\d[:.;_m]\d\d|\d:\d\d[.,]\d|[\[({<@#|=] ?\d{1,3}[:'m]\d\d|^\W{0,3}\d{1,3}:\d\d"
    r"|^\W{0,3}\d{1,7}(?:\.\d{1,3})?s?(?: ?(?:-+>?|,) ?|\s+)\d{1,7}\.\d"
    r"|^[\[(]\d{1,7}[\d., -]{0,20}(?:m?s)?[\])]"
    r"|^\d{1,7}[\t,|; ]\d{3,7}[\t,|; ]"
)
_SHORT_TIME = re.compile(r"\d:\d\d")
_NAME = r"[^\W\d_][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,2}"
_LABELS = re.compile(
    rf"(?:^|(?<=[.?!] ))\W{{0,3}}({_NAME}) ?(?::(?!\d|//)|[=>/|~»→]{{1,2}} |\t)"
    rf"|[\[<{{«]({_NAME})[\]>}}»]|\b(\w{{2,30}})(?:[\"']: ?|=[\"'\w])"
)
_NUMBER = re.compile(r"\W{0,2}(\d{1,5})\b")
_SAMPLE = 2000
_SAMPLE_CHARACTERS = 2000
_MANY_SPEAKERS = 10


def check_reading(pieces: list[Piece], name: str, layout: str) -> None:
    """Give a notice if the speakers or the speech show that the file's layout was not understood."""
    sample = [piece for piece in pieces if piece.text.strip()][:_SAMPLE]
    texts = [piece.text.strip()[:_SAMPLE_CHARACTERS] for piece in sample]
    sign = _odd_speakers(sample) or _times(texts) or _labels(sample, texts) or _numbers(texts)
    if sign:
        notice(
            f"{name}: the layout was not understood (read as {layout}): {sign}. See the result with "
            "`relextract convert`; give another with --layout, or save the file as WebVTT or as lines of "
            f'"Name: words". If it is right, --layout {layout} turns this notice off'
        )


def _odd_speakers(pieces: list[Piece]) -> str | None:
    turns = Counter(speaker for speaker, _ in groupby(piece.speaker for piece in pieces) if speaker)
    timed = [speaker for speaker in turns if _CLOCK.search(speaker)]
    if 2 * len(timed) > len(turns):
        return f"times were taken for speakers, as in {timed[0][:60]!r}"
    once = [speaker for speaker, count in turns.items() if count == 1]
    # A few people may each speak once, but then they have names.
    named = all(is_name(speaker) and not re.search(r"\d{3}", speaker) for speaker in once)
    if len(once) >= max(_MANY_SPEAKERS if named else 5, 0.9 * len(turns)):
        return f"nearly every speaker occurs once, as {once[0][:60]!r} does"
    keys = [speaker for speaker in turns if (field_of(speaker) or (0, "speaker"))[1] != "speaker"]
    if keys and 3 * sum(turns[key] for key in keys) >= max(turns.total(), 4):
        return f"the name of a field, {keys[0][:60]!r}, was taken for a speaker"
    return None


def _is_habit(count: int, texts: list[str]) -> bool:
    """Whether something is in a fifth of the lines, or of the turns that so many words would make."""
    return count > 1 and 5 * count >= len(texts) and 100 * count >= sum(text.count(" ") for text in texts)


def _times(texts: list[str]) -> str | None:
    stamps = [text[match.start() :] for text in texts for match in _STAMP.finditer(text)]
    if not _is_habit(len(stamps), texts):
        stamps = [text for text in texts if _SHORT_TIME.search(text)]
        clocks = [match[0].zfill(6) for text in stamps if (match := re.search(r"\d{1,3}:\d\d", text))]
        if len(stamps) < max(3, 0.45 * len(texts)) or clocks != sorted(set(clocks)):
            return None
    return f"times remain in the speech, as in {stamps[0][:40]!r}"


def _labels(pieces: list[Piece], texts: list[str]) -> str | None:
    found = Counter(
        label
        for text in texts
        for match in _LABELS.finditer(text)
        if (label := match[1] or match[2] or match[3])
        and (field_of(label) if match[3] else is_name(label) and not is_remark(label))
        and not (match[2] and label.isupper() and not label[-1].isdigit())
    )
    recurring = [label for label, count in found.most_common() if count > 1]
    # Among named speakers, a name that comes up now and then is someone being addressed.
    has_speakers = len({piece.speaker for piece in pieces}) > 2
    habit = _is_habit(found.total(), texts) and (not has_speakers or 2 * found.total() > len(texts))
    if recurring and found.total() > 2 and habit:
        return f"labels remain in the speech, such as {recurring[0]!r}"
    return None


def _numbers(texts: list[str]) -> str | None:
    numbers = [int(match[1]) for text in texts if (match := _NUMBER.match(text)) and " " in text]
    counting = sum(after == before + 1 for before, after in pairwise(numbers))
    return "line numbers remain in the speech" if counting >= max(4, len(texts) / 3) else None
