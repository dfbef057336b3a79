"""Gold communities: the utterances linked to each sentence of a meeting's abstractive summary."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from relextract.corpora.meeting import Meeting
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError

Community = tuple[int, ...]
"""Indices into a list of utterances, ascending."""


@dataclass(frozen=True)
class LinkedMeeting:
    """A meeting's summary-linked utterances, by id in spoken order, and their unique communities."""

    meeting: Meeting
    utterances: tuple[str, ...]
    communities: tuple[Community, ...]

    @property
    def positions(self) -> NDArray[np.int64]:
        """Where each linked utterance stands in the whole transcript."""
        return utterance_positions(self.meeting, self.utterances)

    @cached_property
    def digest(self) -> str:
        """Differs whenever anything that a network could be trained on differs."""
        spoken = [(u.speaker, u.start, u.text, u.role, u.dialogue_act) for u in self.meeting.utterances]
        return content_key(json.dumps([self.meeting.id, spoken, self.utterances, self.communities]))

    @property
    def merged(self) -> tuple[Community, ...]:
        """The communities that are not nested in another: what Omega is measured against."""
        sets = [set(community) for community in self.communities]
        return tuple(c for c in self.communities if not any(set(c) < other for other in sets))

    @property
    def related(self) -> NDArray[np.bool_]:
        """[utterance, utterance]: whether the two share a community."""
        return shared_counts(self.communities, len(self.utterances)) > 0

    def restricted(self, kept: Sequence[int]) -> "LinkedMeeting":
        """As if only these of the linked utterances, by ascending index, had been linked."""
        index = {old: new for new, old in enumerate(kept)}
        communities = dict.fromkeys(tuple(index[n] for n in c if n in index) for c in self.communities)
        utterances = tuple(self.utterances[n] for n in kept)
        return LinkedMeeting(self.meeting, utterances, tuple(filter(None, communities)))


def linked_meetings(meetings: Iterable[Meeting], section: str | None = None) -> list[LinkedMeeting]:
    """The meetings that have links to one summary section, or to any, with their communities."""
    found = []
    for meeting in meetings:
        sentences = meeting.linked(section)
        if sentences:
            ids = tuple(u.id for u in meeting.select(id for s in sentences for id in s.utterances))
            index = {id: n for n, id in enumerate(ids)}
            unique = dict.fromkeys(tuple(sorted({index[id] for id in s.utterances})) for s in sentences)
            found.append(LinkedMeeting(meeting, ids, tuple(unique)))
    return found


def utterance_positions(meeting: Meeting, ids: Iterable[str]) -> NDArray[np.int64]:
    """Where these utterances stand in the transcript, in the order given."""
    try:
        return np.array([meeting.positions[id] for id in ids], dtype=np.int64)
    except KeyError as error:
        raise InputError(f"meeting {meeting.id} has no utterance {error}") from None


def membership(communities: Sequence[Community], size: int) -> NDArray[np.bool_]:
    """[community, utterance]: whether the utterance belongs to the community."""
    members = np.zeros((len(communities), size), dtype=bool)
    for row, community in zip(members, communities, strict=True):
        row[list(community)] = True
    return members


def shared_counts(communities: Sequence[Community], size: int) -> NDArray[np.int64]:
    """[utterance, utterance]: how many communities hold both."""
    members = membership(communities, size).astype(np.float32)
    return (members.T @ members).astype(np.int64)
