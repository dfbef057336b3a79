"""Which meetings an encoder trains on, is chosen on, and is scored on."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from relextract.community.gold import LinkedMeeting, linked_meetings
from relextract.corpora import load_corpus
from relextract.corpora.meeting import Corpus, Meeting
from relextract.resources.errors import InputError, notice

_HELD_OUT_EVERY = 5


class Splits(NamedTuple):
    """Meetings with communities. None of `test` is in `training`."""

    training: list[LinkedMeeting]
    validation: list[LinkedMeeting]
    test: list[LinkedMeeting]


def as_corpus(source: Corpus | str | Path | None) -> Corpus:
    """The corpus itself, or the one that `load_corpus` reads from there."""
    return source if isinstance(source, Corpus) else load_corpus(source)


def with_test_split(corpus: Corpus) -> Corpus:
    """The corpus, with every fifth series marked `test` unless it marks test meetings itself."""
    if any(meeting.split == "test" for meeting in corpus.meetings):
        return corpus
    chosen = {linked.meeting.id for linked in every_fifth(require_links(corpus))}
    notice(f"{corpus.name} marks no test meetings; scoring {len(chosen)} and training on the rest")
    return Corpus(
        corpus.name, tuple(replace(m, split="test") if m.id in chosen else m for m in corpus.meetings)
    )


def require_links(corpus: Corpus, section: str | None = None) -> list[LinkedMeeting]:
    """The corpus's meetings with communities, or an `InputError` if there are none."""
    if linked := linked_meetings(corpus.meetings, section):
        return linked
    kind = f"{section} sentences" if section else "summary sentences"
    raise InputError(f"{corpus.name}: communities need {kind} that are linked to utterances, and it has none")


def split_corpus(corpus: Corpus, *, test: str | None = None, section: str | None = None) -> Splits:
    """The corpus's own splits, with the split or series `test` left out of training.

    Meetings marked `test` are never trained on. Where none is marked `validation`, every fifth
    series takes that part, or every fifth meeting if there is only one series.
    """
    linked = require_links(corpus, section)
    scored = require_links(corpus.subset(test), section) if test else []
    left_out = {m.meeting.id for m in scored}
    rest = [m for m in linked if m.meeting.id not in left_out and m.meeting.split != "test"]
    validation = [m for m in (linked if test == "validation" else rest) if m.meeting.split == "validation"]
    if not validation:
        validation = every_fifth(rest)
        if validation:
            notice(f"{corpus.name} marks no validation meetings; using {len(validation)} of its {len(rest)}")
    left_out = {m.meeting.id for m in validation}
    return Splits([m for m in rest if m.meeting.id not in left_out], validation, scored)


def every_fifth(meetings: list[LinkedMeeting]) -> list[LinkedMeeting]:
    """About a fifth of the meetings, keeping series whole if there are several. None of a single meeting."""
    several = len({m.meeting.series for m in meetings}) > 1

    def unit(meeting: Meeting) -> str:
        return meeting.series if several and meeting.series else meeting.id

    units = sorted({unit(m.meeting) for m in meetings})
    chosen = set(units[1::_HELD_OUT_EVERY])
    return [m for m in meetings if unit(m.meeting) in chosen]
