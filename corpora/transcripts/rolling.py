"""Removes the repeats of captions that scroll, grow or highlight. Words really said twice are kept."""

import re
from dataclasses import replace
from itertools import pairwise

from relextract.corpora.transcripts.cues import Cue
from relextract.corpora.transcripts.growing import Draft, new_words
from relextract.corpora.transcripts.speakers import is_plausible, split_label

_TAG = re.compile(r"<[^<>]{0,200}>")
_WORD_TIME = re.compile(r"<\d{1,3}:\d")
_VOICE = re.compile(r"<v[ .][^<>]{0,300}>")
_STYLE = re.compile(r"</?(?:[ubic]|font|span|mark|em|strong)(?:[ .][^<>]{0,200})?>|\{\\[^{}]{0,100}\}")
_HIGHLIGHT = re.compile(r"</(?:[ubic]|font|span|mark|em|strong)>|\{\\(?:[ubi]0|r|c)\}")
_LONGEST_PAUSE = 5
_SCREEN_LINES = 4
_SCREEN_WORDS = 60


def without_repeats(cues: list[Cue]) -> list[Cue]:
    """Each cue with only its new text. A file is changed only if repeating is its habit."""
    cues = _without_highlights(cues)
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
    sliding = sum(0 < n < len(" ".join(step[1]).split()) for n, step in zip(grown, steps, strict=True))
    if 4 * sliding <= growing and (settled := _without_drafts(cues, shown)):
        return settled
    if growing > 1 and 2 * growing >= len(steps):
        return cues[:1] + [_without_words(cue, count) for cue, count in zip(cues[1:], grown, strict=True)]
    return cues


def _without_highlights(cues: list[Cue]) -> list[Cue]:
    """Join the copies of a cue in which the markup moves on from word to word."""
    result: list[Cue] = []
    moved, shown, reached = False, "", 0
    for cue in cues:
        text = " ".join(cue.lines)
        highlight = _HIGHLIGHT.search(text)
        place = len(_STYLE.sub("", text[: highlight.start()])) if highlight else 0
        before, shown = shown, " ".join(_STYLE.sub("", text).split())
        # The markup starts again when the words were really said again.
        if shown == before and (place > reached or (reached and not place)) and _touch(result[-1], cue):
            moved = moved or place > reached > 0
            result[-1], reached = replace(result[-1], end=cue.end), max(place, reached)
        else:
            result.append(cue)
            reached = place
    return result if moved else cues


def _touch(before: Cue, cue: Cue) -> bool:
    return before.end is not None and cue.start is not None and cue.start - before.end < _LONGEST_PAUSE


def _without_drafts(cues: list[Cue], shown: list[list[str]]) -> list[Cue] | None:
    """Cues that grow, each with its new words after its speaker's voice or label."""
    prefixes, drafts = [], []
    for cue, lines in zip(cues, shown, strict=True):
        text = " ".join(lines)
        voice = _VOICE.match(" ".join(cue.lines))
        label, rest = split_label(text)
        if voice or label is None or not is_plausible(label.lstrip("> ")):
            rest = text
        prefixes.append(voice[0] if voice else text[: len(text) - len(rest)])
        drafts.append(Draft(prefixes[-1] or "".join(cue.identifier.split('"')[1:2]), cue.start, rest))
    if (texts := new_words(drafts)) is None:
        return None
    return [
        cue if text == draft.text else replace(cue, lines=[prefix + text] if text else [])
        for cue, draft, prefix, text in zip(cues, drafts, prefixes, texts, strict=True)
    ]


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
    voice = _VOICE.match(text)
    words = _TAG.sub("", text).split()[count:]
    return replace(cue, lines=[(voice[0] if voice else "") + " ".join(words)])
