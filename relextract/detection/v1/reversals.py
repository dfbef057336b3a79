"""Decisions that a meeting goes back on."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relextract.detection.acts import Act, Role
from relextract.detection.v1.discussions import Discussion
from relextract.detection.v1.scores import Scores
from relextract.detection.v1.subjects import subject_of, subject_words

_TAKING_BACK = re.compile(
    r"""\b(
        (go|going)\ back\ on | re-?open(ing)? | reconsider | rescind | overturn | supersedes?
      | revers(e|es|ed|ing)\ (that|it|the|our|what) | undo | u-turn | spoke\ too\ soon
      | (scrap|scratch|forget|strike|cancel|ignore|disregard)\ (that(?!\ one)|what|the\ earlier)
      | change\ of\ plan
      | chang(e|ed|ing)\ (my|our)\ minds? | second\ thoughts? | take\ (that|it)\ back | take\ back\ what
      | that\ changes\ (things|everything|it) | i\ know\ we\ (just\ )?(said|agreed|decided|voted)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LOOKING_BACK = re.compile(
    r"""\b(
        (go|going|come|coming|circle|circling)\ back\ (to|on) | revisit | after\ all
      | (we|i)\ (just\ )?(said|agreed|decided)\ (earlier|before) | earlier\ (decision|vote|we)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
"""Said of slides and agendas far more often than of decisions."""
_PUTTING_OFF = re.compile(
    r"""(['’]ll|\bwill)\W+(\w+\ back|revisit)
      | \b(back\ (to|on)|revisit)\b.*\b(later|next|once|as\ soon\ as|in\ \w+\ (days?|weeks?|months?))\b
      | \brevisit\b.*\b(in|if|when)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LEAD_UP = 14
_LEAD_IN = 3
_SURE = 0.5
_LIKELY = 0.3


def _takes_back(scores: Scores, index: int) -> bool:
    text = scores.texts[index]
    return bool(
        _TAKING_BACK.search(text) or (scores.revision[index] > _SURE and not _PUTTING_OFF.search(text))
    )


def _goes_back(scores: Scores, index: int) -> bool:
    text = scores.texts[index]
    return _takes_back(scores, index) or bool(_LOOKING_BACK.search(text) and not _PUTTING_OFF.search(text))


def _last_word(scores: Scores, discussion: Discussion) -> Discussion:
    """Where a discussion turned back on itself, only the part that came after."""
    for turn in range(discussion.last, discussion.first, -1):
        later = tuple(index for index in discussion.members if index >= turn)
        if _goes_back(scores, turn) and scores.content[later[0]] > _SURE:
            return Discussion(later)
    return discussion


def _relatedness(scores: Scores, earlier: Discussion, reopening: frozenset[str]) -> float:
    """How much of an earlier decision, or of the words that led to it, the reopening talk takes up."""
    said = subject_of(scores.texts[index] for index in earlier.members)
    led_in = subject_of(scores.texts[max(earlier.first - _LEAD_IN, 0) : earlier.first]) - said
    return (len(said & reopening) + 0.5 * len(led_in & reopening)) / math.sqrt(max(len(said), 2))


def spare_bystanders(scores: Scores) -> Scores:
    """Restore the decisions that only look superseded because a reversal of an earlier one follows them.

    The context model sees no words, so it blames whichever decision came last.
    """
    roles, content = scores.roles.copy(), scores.content.copy()
    doubt = scores.roles[:, Role.SUPERSEDED]
    says_what = scores.acts[:, [Act.PROPOSAL, Act.STATEMENT]].sum(1) > _SURE
    settled = np.flatnonzero(says_what & (scores.content + doubt > _LIKELY)).tolist()
    turns = [index for index in range(len(content)) if _goes_back(scores, index)]
    # What is said between two near turns is part of the reopening itself.
    for turn in (turn for last, turn in pairwise([-_LEAD_UP, *turns]) if turn - last > _LEAD_UP / 2):
        reopening = subject_of(scores.texts[turn : turn + _LEAD_IN])
        named = [i for i in settled if i < turn and subject_words(scores.texts[i]) & reopening]
        reopened = subject_of(scores.texts[i] for i in named)
        for index in settled:
            own = subject_words(scores.texts[index])
            if named and max(named[-1], turn - _LEAD_UP) < index < turn and own and own.isdisjoint(reopened):
                stated = scores.acts[index, Act.STATEMENT] > scores.acts[index, Act.PROPOSAL]
                roles[index, Role.STATEMENT if stated else Role.PROPOSAL] += roles[index, Role.SUPERSEDED]
                roles[index, Role.SUPERSEDED] = 0
                content[index] = min(scores.content[index] + doubt[index], 1)
    return replace(scores, roles=roles, content=content)


def _reopened(scores: Scores, earlier: Sequence[Discussion], turn: int, lead_up: range) -> Discussion | None:
    """Which of the `earlier` decisions the talk goes back to at `turn`, if any."""
    if scores.long > _SURE and not any(_takes_back(scores, index) for index in lead_up):
        # Long, loose talk shares words with almost any earlier decision, so the turn must name it.
        named = subject_words(scores.texts[turn])
        earlier = [d for d in earlier if named & subject_of(scores.texts[i] for i in d.members)]
    # The words before the turn come second, since they may be the end of quite another matter.
    for start in (turn, max(turn - _LEAD_IN, lead_up.start)):
        reopening = subject_of(scores.texts[start : lead_up.stop])
        related = {d: _relatedness(scores, d, reopening) for d in earlier}
        target = max(related, key=lambda d: (related[d], d.last), default=None)
        if target is not None and related[target] >= _SURE:
            return target
    return None


def drop_reversed(scores: Scores, discussions: Sequence[Discussion]) -> list[Discussion]:
    """Leave out each decision that a later one replaces, having gone back to the same subject."""
    ordered = sorted((_last_word(scores, discussion) for discussion in discussions), key=lambda d: d.first)
    # A decision that the context model already knows to be superseded must still take the blame.
    known = [Discussion((i,)) for i in np.flatnonzero(scores.roles[:, Role.SUPERSEDED] > _LIKELY).tolist()]
    # So must the part of a discussion that its own last word replaced.
    standing = {index for discussion in ordered for index in discussion.members}
    known += [Discussion((i,)) for d in discussions for i in d.members if i not in standing]
    replaced: set[int] = set()
    floor = 0
    for later in ordered:
        if scores.content[later.best] < _SURE:
            continue
        lead_up = range(max(floor, later.first - _LEAD_UP), later.last + 1)
        turn = next((index for index in lead_up if _goes_back(scores, index)), None)
        floor = later.best + 1
        if turn is None:
            continue
        # "I move to reconsider that" can be a member of the very discussion that it reopens.
        earlier = [
            Discussion(tuple(index for index in d.members if index < turn))
            for d in (*ordered, *known)
            if d.best < turn and d is not later
        ]
        if target := _reopened(scores, earlier, turn, lead_up):
            replaced.update(target.members)
    return [discussion for discussion in ordered if replaced.isdisjoint(discussion.members)]
