"""Which meetings some files hold: each once, with its date and a distinct id, oldest first."""

import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nsmallest
from pathlib import Path, PurePath

from relextract.archive.dates import date_of_folder, dates_in
from relextract.corpora.labelled import meeting_to_json
from relextract.corpora.meeting import Meeting, encodable
from relextract.report.phrases import counted
from relextract.resources.cache import content_key
from relextract.resources.errors import notice

_SKETCH_SIZE = 128
_LEAST_OVERLAP = 0.7
"""The share of runs of three words that two formats of one recording have in common, at least."""
_PREFERRED = (".vtt", ".json", ".srt")
_NAMED_IN_A_NOTICE = 3


@dataclass(frozen=True)
class Card:
    """What is needed to place a meeting among others without reading it again.

    `content` is a digest of all that its file holds, and `speech` of the utterances alone. `sketch` has
    the smallest hashes of its runs of three words, from which the overlap of two meetings is estimated.
    `saved` is None unless it was reviewed, and empty if the review has no time.
    """

    source: str
    id: str
    date: str | None
    title: str | None
    attendees: Sequence[str]
    content: str
    speech: str
    sketch: Sequence[int]
    timed: bool
    has_speakers: bool
    saved: str | None

    @cached_property
    def names(self) -> set[str]:
        # An id is a path if another meeting shared it when the page was made.
        return {self.id, PurePath(self.id).stem if "/" in self.id else self.id, PurePath(self.source).stem}

    @cached_property
    def suffix(self) -> str:
        return PurePath(self.source).suffix

    @classmethod
    def of(cls, source: str, meeting: Meeting) -> "Card":
        data = meeting_to_json(meeting) | {"id": None}
        speech = content_key(json.dumps([(u.speaker, u.start, u.text) for u in meeting.utterances]))
        text = " ".join(u.text for u in meeting.utterances).lower()
        words = " ".join(re.findall(r"\w+", text)).encode().split()
        runs = map(b" ".join, zip(words, [*words[1:], b""], [*words[2:], b"", b""], strict=False))
        return cls(
            source,
            meeting.id,
            meeting.date,
            meeting.title,
            meeting.attendees,
            content_key(json.dumps(data)),
            speech,
            nsmallest(_SKETCH_SIZE, set(map(zlib.crc32, runs))),
            any(u.start is not None for u in meeting.utterances),
            any(u.speaker for u in meeting.utterances),
            (meeting.review.saved or "") if meeting.review else None,
        )


def catalogue(cards: Sequence[Card]) -> list[Card]:
    """The best file of each meeting: the latest review, or else the one with times and speakers.

    Meetings without a date come last, in the order given.
    """
    kept, passed = [], []
    for files in _meetings(_dated(cards)):
        best = max(files, key=_worth)
        passed += [(card, best) for card in files if card is not best]
        # What a reviewer has emptied stays empty.
        for card in [] if best.saved else files:
            best = replace(
                best,
                date=best.date or card.date,
                title=best.title or card.title,
                attendees=best.attendees or card.attendees,
            )
        kept.append(best)
    _tell_of(passed)
    return sorted(_with_distinct_ids(kept), key=lambda card: (not card.date, card.date or ""))


def _dated(cards: Sequence[Card]) -> list[Card]:
    # A date that a reviewer has emptied stays empty.
    undated = [n for n, card in enumerate(cards) if not card.date and not card.saved]
    stems = {n: PurePath(cards[n].source).stem for n in undated}
    names = [stems[n] if cards[n].id in stems[n] else f"{stems[n]} ({cards[n].id})" for n in undated]
    dates = dict(zip(undated, dates_in(names), strict=True))
    return [
        replace(card, date=dates[n] or date_of_folder(card.source)) if n in dates else card
        for n, card in enumerate(cards)
    ]


def _meetings(cards: Sequence[Card]) -> list[list[Card]]:
    """The files of each meeting, in the order of its first file."""
    groups = {n: [n] for n in range(len(cards))}
    by_clue: dict[str, list[int]] = {}
    # Reviews come last, so that each finds the transcripts there and can choose among them.
    for n in sorted(groups, key=lambda n: cards[n].saved is not None):
        card = cards[n]
        clues = (card.speech, *card.names)
        near = {other for clue in clues for other in by_clue.get(clue, ())}
        same = sorted(other for other in near if _is_same(card, cards[other]))
        same.sort(key=lambda other: (not card.names & cards[other].names, cards[other].date != card.date))
        for other in same:
            joined = sorted({*groups[n], *groups[other]})
            # A formality may be read out in the same words every month. A review may correct the date.
            dates = {cards[each].date for each in joined if cards[each].saved is None} - {None}
            if len(dates) <= 1:
                groups.update(dict.fromkeys(joined, joined))
        for clue in clues:
            by_clue.setdefault(clue, []).append(n)
    return [[cards[each] for each in group] for n, group in groups.items() if n == group[0]]


def _is_same(card: Card, other: Card) -> bool:
    """If only one of them is a review, it is `card`."""
    named_alike = not card.names.isdisjoint(other.names)
    if card.speech == other.speech:
        return other.saved is None or named_alike or card.date == other.date
    converted = card.saved is not None or card.suffix != other.suffix
    return named_alike and converted and _overlap(card, other) >= _LEAST_OVERLAP


def _overlap(card: Card, other: Card) -> float:
    """Jaccard's index, on the smallest hashes of both meetings together: a random sample of their runs."""
    sample = sorted({*card.sketch, *other.sketch})[:_SKETCH_SIZE]
    return len(set(sample).intersection(card.sketch, other.sketch)) / max(1, len(sample))


def _worth(card: Card) -> tuple[bool, str, float, bool, bool, int, int]:
    path, reviewed = Path(card.source), card.saved is not None
    changed = path.stat().st_mtime if reviewed and path.is_file() else 0
    format = _PREFERRED.index(path.suffix) if path.suffix in _PREFERRED else len(_PREFERRED)
    # The name of a copy is the longer one.
    return reviewed, card.saved or "", changed, card.timed, card.has_speakers, -format, -len(path.name)


def _tell_of(passed: Sequence[tuple[Card, Card]]) -> None:
    reasons: dict[str, list[str]] = {}
    for card, best in passed:
        reason = "of the same meeting as another" if best.saved is None else "that a review replaces"
        reason = reason if card.saved is None else "with an earlier review"
        reasons.setdefault(reason, []).append(f"{card.source} (for {best.source})")
    for reason, pairs in reasons.items():
        listed = ", ".join(pairs[:_NAMED_IN_A_NOTICE]) + (", ..." if len(pairs) > _NAMED_IN_A_NOTICE else "")
        notice(f"passed over {counted(len(pairs), 'file')} {reason}: {listed}")


def _with_distinct_ids(cards: Sequence[Card]) -> list[Card]:
    """Meetings that share an id go by their paths from the folder that holds them all."""
    uses = Counter(card.id for card in cards)
    paths = {card.source: Path(card.source).absolute() for card in cards if uses[card.id] > 1}
    try:
        shared = os.path.commonpath([path.parent for path in paths.values()])
        ids = {source: path.relative_to(shared).as_posix() for source, path in paths.items()}
    except ValueError:  # There are none, or they are on different drives.
        ids = {source: source for source in paths}
    seen: Counter[str] = Counter()
    distinct = []
    for card in cards:
        # Names that differ only in bytes that are not UTF-8 would still be alike.
        seen[id := encodable(ids.get(card.source, card.id))] += 1
        distinct.append(replace(card, id=id if seen[id] == 1 else f"{id} ({seen[id]})"))
    return distinct
