"""The one shape that every corpus and transcript is read into."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

from relextract.resources.errors import InputError, check_choice

SPLITS = ("train", "validation", "test")
SECTIONS = ("abstract", "decisions", "actions", "problems", "progress")
KINDS = {"decisions": "decision", "actions": "action"}
"""The sections that hold the items of minutes, and the kind of item in each."""
OUTCOMES = ("adopted", "rejected", "deferred")
STATUSES = ("unreviewed", "confirmed", "done", "dismissed")
"""An action is open until it is done. A dismissed item is one that its reviewer rejected as wrong."""


def encodable(name: str) -> str:
    """The name without the lone surrogates by which Python keeps a file name that is not UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", name)


@dataclass(frozen=True, slots=True)
class Utterance:
    """A dialogue act of a corpus, or about one sentence of a transcript. Times are in seconds."""

    id: str
    speaker: str | None
    start: float | None
    end: float | None
    text: str
    role: str | None = None
    dialogue_act: str | None = None
    topic: str | None = None

    def to_json(self) -> dict[str, str | float | None]:
        """Who said what and when, without any annotation."""
        return {
            "id": self.id,
            "speaker": self.speaker,
            "start": self.start,
            "end": self.end,
            "text": self.text,
        }


@dataclass(frozen=True, slots=True)
class AdjacencyPair:
    """An utterance (the source) and a response to it (the target), by id. Either may be unmarked."""

    source: str | None
    target: str | None
    type: str | None = None


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """A gold sentence of the meeting's abstractive summary.

    `utterances` are the ids of the utterances that support it, in spoken order. A corpus that
    links nothing may give a rough `time` instead.
    """

    id: str
    section: str
    text: str
    utterances: tuple[str, ...] = ()
    time: float | None = None


@dataclass(frozen=True)
class Details:
    """What a reviewed file says of an item beside its sentence and evidence. Utterances go by id."""

    status: str = "confirmed"
    outcome: str | None = None
    owner: str | None = None
    due: str | None = None
    confidence: float = 1.0
    procedure: bool = False
    written_by: str | None = None
    anchor: str | None = None
    quotes: tuple[str, ...] = ()
    relations: tuple[Mapping[str, Any], ...] = ()


@dataclass(frozen=True)
class Review:
    """What a reviewed file holds beside its `summary`. `details` go by the sentences' ids.

    Dismissed items stay out of the summary, so that nothing trains on them. `saved` is an ISO time in UTC.
    """

    details: Mapping[str, Details] = field(default_factory=dict)
    dismissed: tuple[SummarySentence, ...] = ()
    saved: str | None = None


@dataclass(frozen=True)
class Meeting:
    """Utterances in spoken order, with whatever gold labels came with them.

    `labelled` tells a meeting known to have no decisions from one that nobody has labelled.
    Meetings of one `series` share people and subject, so they stay in one fold. `title`, `date`
    (as 2026-03-17) and `attendees` are set where the file or its name gives them. `review` is set on a
    meeting that was read from a JSON file with a summary, and not on a published corpus's.
    """

    id: str
    utterances: tuple[Utterance, ...] = field(repr=False)
    summary: tuple[SummarySentence, ...] = field(default=(), repr=False)
    adjacency_pairs: tuple[AdjacencyPair, ...] = field(default=(), repr=False)
    extractive: tuple[str, ...] = field(default=(), repr=False)
    labelled: bool = False
    split: str | None = None
    series: str | None = None
    _: KW_ONLY
    title: str | None = None
    date: str | None = None
    attendees: tuple[str, ...] = ()
    review: Review | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", encodable(self.id))
        if len(self.positions) != len(self.utterances):
            repeated = next(u.id for n, u in enumerate(self.utterances) if self.positions[u.id] != n)
            raise InputError(f"meeting {self.id}: the utterance id {repeated!r} is used twice")
        for sentence in self.summary:
            for link in sentence.utterances:
                if link not in self.positions:
                    raise InputError(f"meeting {self.id}: {sentence.id} links to unknown utterance {link!r}")

    def __hash__(self) -> int:
        # Hashing every utterance would make meetings slow to use as keys.
        return hash((self.id, len(self.utterances)))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each utterance's index in `utterances`, by id."""
        return {utterance.id: index for index, utterance in enumerate(self.utterances)}

    def select(self, ids: Iterable[str]) -> tuple[Utterance, ...]:
        """The utterances with these ids, each once, in spoken order."""
        return tuple(self.utterances[index] for index in sorted({self.positions[id] for id in ids}))

    def linked(self, section: str | None = None) -> tuple[SummarySentence, ...]:
        """The summary sentences that have supporting utterances, of one section or of all."""
        return tuple(s for s in self.summary if s.utterances and section in (None, s.section))

    def unannotated(self) -> "Meeting":
        """Words, speakers and times only: what a user's transcript would hold."""
        plain = tuple(replace(u, role=None, dialogue_act=None, topic=None) for u in self.utterances)
        return Meeting(self.id, plain, title=self.title, date=self.date, attendees=self.attendees)


@dataclass(frozen=True)
class Corpus:
    """Meetings read from one place. `name` is ami, icsi, zoom, example, or the folder's name."""

    name: str
    meetings: tuple[Meeting, ...] = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", encodable(self.name))

    def subset(self, split: str | None) -> "Corpus":
        """The meetings of one split (such as `test`) or one series (such as `Bmr`); all for None or `all`."""
        if split in (None, "all"):
            return self
        present = {label for m in self.meetings for label in (m.split, m.series) if label}
        check_choice(
            f"split of {self.name}", str(split), ["all", *sorted(present, key=lambda s: (s not in SPLITS, s))]
        )
        return Corpus(self.name, tuple(m for m in self.meetings if split in (m.split, m.series)))
