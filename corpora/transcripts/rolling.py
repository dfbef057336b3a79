"""Removes the repeats of captions that scroll or grow, and keeps words that were really said twice."""

import re
from dataclasses import replace
from itertools import pairwise

from relextract.corpora.transcripts.cues import Cue

_TAG = re.compile(r"<[^<>]{0,200}>")
_WORD_TIME = re.compile(r"<\d{1,3}:\d")
_SCREEN_LINES = 4
_SCREEN_WORDS = 60


def without_repeats(cues: list[Cue]) -> list[Cue]:
    """Each cue with only its new text. A file is changed only if repeating is its habit."""
    shown = [[text for line in cue.lines if (text := " ".join(_TAG.sub("", line).split()))] for cue in cues]
    adjacent = [
        before.end is not None and cue.start is not None and cue.start - before.end < 1
        for before, cue in pairwise(cues)
    ]
    steps = list(zip(cues[1:], shown, shown[1:], adjacent, strict=False))
    scrolled = [_repeated_lines(cue, before, now) if near else 0 for cue, before, now, near in steps]
    grown = [_repeated_words(before, now) if near else 0 for _, before, now, near in steps]
    # Two cues that say just the same are no evidence: people do repeat themselves.
    scrolling = sum(count > 0 and step[1] != step[2] for count, step in zip(scrolled, steps, strict=True))
    growing = sum(count > 0 and step[1] != step[2] for count, step in zip(grown, steps, strict=True))
    if scrolling and 2 * scrolling >= len(steps) and scrolling >= growing:
        return cues[:1] + [
            replace(cue, lines=[line for line in cue.lines if _TAG.sub("", line).strip()][count:])
            for cue, count in zip(cues[1:], scrolled, strict=True)
        ]
    if growing > 1 and 2 * growing >= len(steps):
        return cues[:1] + [_without_words(cue, count) for cue, count in zip(cues[1:], grown, strict=True)]
    return cues


def _repeated_lines(cue: Cue, before: list[str], now: list[str]) -> int:
    if cue.lines and not cue.lines[0].strip():
        return 0
    # A line that carries word times is being spoken now, and so is the last of several equal lines.
    ends_new = bool(cue.lines and _WORD_TIME.search(cue.lines[-1])) or (len(now) > 1 and len(set(now)) == 1)
    most = min(len(before), len(now) - ends_new, _SCREEN_LINES)
    return next((count for count in range(most, 0, -1) if before[-count:] == now[:count]), 0)


def _repeated_words(before: list[str], now: list[str]) -> int:
    old, new = " ".join(before).split(), " ".join(now).split()
    if new[: len(old)] == old:
        return len(old)
    most = min(len(old), len(new), _SCREEN_WORDS)
    return next((n for n in range(most, 1, -1) if old[-n] == new[0] and old[-n:] == new[:n]), 0)


def _without_words(cue: Cue, count: int) -> Cue:
    if not count:
        return cue
    text = " ".join(cue.lines)
    voice = re.match(r"<v[ .][^<>]{0,300}>", text)
    words = _TAG.sub("", text).split()[count:]
    return replace(cue, lines=[(voice[0] if voice else "") + " ".join(words)])
