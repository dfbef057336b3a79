"""From tagged utterances to one document for each item."""

from collections.abc import Iterator, Sequence

import numpy as np

from relextract.community.encoder import CommunityEncoder
from relextract.corpora.meeting import Meeting
from relextract.records.tags import Tag, Tags, WordTag
from relextract.text.values import conflicts, matter

TASK = "items"
_LEAST_EVIDENCE, _LEAST_STATING = 0.3, 0.06
_MOST_AT_ONCE = 400
"""Utterances that the encoder compares pair by pair. More are cut into blocks, so time stays linear."""
_SURE, _LIKELY = 0.5, 0.3
_SAME_MATTER, _FEWEST_STEMS = 0.6, 2
RECENT = 30
"""How many earlier items a later one may repeat or replace."""

Group = tuple[int, ...]
"""Indices of utterances, ascending."""


def tagged(tags: Tags) -> list[int]:
    """The utterances that may belong to an item."""
    p = tags.probabilities
    evidence = p[:, [Tag.EVIDENCE, Tag.SUPERSEDED]].max(axis=1) > _LEAST_EVIDENCE
    stating = p[:, [Tag.STATES, Tag.NAMES_SUBJECT]].max(axis=1) > _LEAST_STATING
    return [int(index) for index in np.flatnonzero(evidence | stating)]


def group(meeting: Meeting, tags: Tags, encoder: CommunityEncoder) -> list[Group]:
    """The encoder's communities, parted where one holds two items, and joined with their votes."""
    found: list[Group] = []
    for block in _blocks(tagged(tags), tags.offsets):
        part = Meeting(meeting.id, meeting.utterances[block[0] : block[-1] + 1])
        ids = [meeting.utterances[index].id for index in block]
        for community in encoder.group(part, ids, task=TASK, tags=tags.probabilities[block[0] :]):
            found += _parted(tuple(meeting.positions[id] for id in community), tags)
    return with_votes(tags, found)


def _blocks(indices: Sequence[int], offsets: Sequence[int]) -> Iterator[Sequence[int]]:
    """Cuts fall at the longest silence in the later half of each block."""
    while len(indices) > _MOST_AT_ONCE:
        cut = max(
            range(_MOST_AT_ONCE // 2, _MOST_AT_ONCE),
            key=lambda n: offsets[indices[n]] - offsets[indices[n - 1]],
        )
        yield indices[:cut]
        indices = indices[cut:]
    if indices:
        yield indices


def stated_words(tags: Tags, utterance: int) -> list[str]:
    """The words of an utterance that would be quoted."""
    inside = tags.word_logits(utterance)[:, WordTag.IN_SPAN] > 0
    return [word for word, kept in zip(tags.words[utterance], inside, strict=True) if kept]


def _parted(members: Group, tags: Tags) -> Iterator[Group]:
    """A settled statement, and a later one of another matter or with other values, are two items."""
    p = tags.probabilities
    stating = [
        index for index in members if p[index, Tag.STATES] > _SURE and p[index, Tag.SUPERSEDED] < _SURE
    ]
    for later in stating[1:]:
        settling = [
            index for index in members if stating[0] <= index < later and p[index, Tag.SETTLES] > _LIKELY
        ]
        earlier = [word for index in stating if index < later for word in stated_words(tags, index)]
        words = stated_words(tags, later)
        if settling and (conflicts(earlier, words) or unrelated(earlier, words)):
            yield tuple(index for index in members if index <= settling[-1])
            yield from _parted(tuple(index for index in members if index > settling[-1]), tags)
            return
    yield members


def unrelated(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two statements each name a matter, and share no word of it."""
    ours, theirs = matter(first), matter(second)
    return ours.isdisjoint(theirs) and min(len(ours), len(theirs)) >= _FEWEST_STEMS


def with_votes(tags: Tags, groups: Sequence[Group]) -> list[Group]:
    """A bare vote joins the motion that has none, which the encoder misses across a long debate."""
    found: list[Group] = []
    p, waiting = tags.probabilities, None
    for members in sorted(groups):
        best = max(members, key=lambda index: p[index, Tag.STATES])
        is_bare = not (p[best, Tag.STATES] > _SURE and stated_words(tags, best))
        is_settled = p[members, Tag.SETTLES].max() > _LIKELY
        if waiting is not None and is_settled and is_bare and p[members, Tag.OF_DECISION].max() > _LIKELY:
            found[waiting] = tuple(sorted((*found[waiting], *members)))
        else:
            found.append(members)
        if is_settled or p[best, Tag.STATES_DECISION] > _SURE:
            waiting = None if is_settled else len(found) - 1
    return found


def replaces(tags: Tags, earlier: int, later: int, evidence: Group) -> bool:
    """Whether the statement `later`, with its item's `evidence`, changes what `earlier` settled."""
    p = tags.probabilities
    if p[earlier, Tag.SUPERSEDED] + p[later, Tag.CHANGES] < _SURE / 2:
        return False
    first, second = stated_words(tags, earlier), stated_words(tags, later)
    ours, theirs = matter(first), matter(second)
    alike = len(ours & theirs) / max(min(len(ours), len(theirs)), 2) >= _SAME_MATTER
    # "Make it July instead" leaves the matter to the words that reopened it.
    reopened = matter([word for index in evidence if index < later for word in tags.words[index]])
    differing = conflicts(first, second)
    return "name" not in differing and (alike or bool(differing and ours & reopened))
