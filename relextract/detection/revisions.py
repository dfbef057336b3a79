"""Decisions that come up twice in a meeting: repeated in a recap, or reversed."""

import math
import re
from collections.abc import Sequence

import numpy as np

from relextract.detection.acts import Role
from relextract.detection.affinities import Affinities
from relextract.detection.discussions import Discussion
from relextract.detection.scores import Scores
from relextract.detection.subjects import overlap, subject_of, subject_words

_TAKING_BACK = re.compile(
    r"""\b(
        (go|going)\ back\ on | re-?open | reconsider | rescind | overturn | supersedes?
      | revers(e|es|ed|ing)\ (that|it|the|our|what) | undo | u-turn
      | (scrap|scratch|forget|strike|cancel|ignore)\ (that(?!\ one)|what|the\ earlier) | change\ of\ plan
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
_NEGATION = re.compile(r"\b(not|never|cannot|no\ (?!objection))|n['’]t\b", re.IGNORECASE)
_PARTICULAR = re.compile(
    r"""\b(
        \d+ | two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
      | (twen|thir|for|fif|six|seven|eigh|nine)ty | (mon|tues|wednes|thurs|fri|satur|sun)day
      | january|february|march|april|june|july|august|\w+ember|october
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_LEAD_UP = 14
_LEAD_IN = 3
_SURE = 0.5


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


def drop_reversed(scores: Scores, discussions: Sequence[Discussion]) -> list[Discussion]:
    """Leave out each decision that a later one replaces, having gone back to the same subject."""
    ordered = sorted((_last_word(scores, discussion) for discussion in discussions), key=lambda d: d.first)
    # A decision that the context model already knows to be superseded must still take the blame.
    known = [Discussion((i,)) for i in np.flatnonzero(scores.roles[:, Role.SUPERSEDED] > 0.3).tolist()]
    replaced: set[int] = set()
    floor = 0
    for later in ordered:
        if scores.content[later.best] < _SURE:
            continue
        lead_up = range(max(floor, later.first - _LEAD_UP), later.last + 1)
        turn = next((index for index in lead_up if _goes_back(scores, index)), None)
        floor = later.last + 1
        if turn is None:
            continue
        reopening = subject_of(scores.texts[max(turn - _LEAD_IN, lead_up.start) : lead_up.stop])
        earlier = [d for d in (*ordered, *known) if d.last < turn and d is not later]
        if scores.long > _SURE and not any(_takes_back(scores, index) for index in lead_up):
            # Long, loose talk shares words with almost any earlier decision, so the turn must name it.
            named = subject_words(scores.texts[turn])
            earlier = [d for d in earlier if named & subject_of(scores.texts[i] for i in d.members)]
        related = {d: _relatedness(scores, d, reopening) for d in earlier}
        target = max(related, key=lambda d: (related[d], d.last), default=None)
        if target is not None and related[target] >= _SURE:
            replaced.update(target.members)
    return [discussion for discussion in ordered if replaced.isdisjoint(discussion.members)]


def _conflict(first: str, second: str) -> bool:
    """Whether each names a number or a day that the other lacks."""
    ours, theirs = ({match[0].lower() for match in _PARTICULAR.finditer(text)} for text in (first, second))
    return bool(ours - theirs and theirs - ours)


def merge_repeats(
    scores: Scores, affinities: Affinities, discussions: Sequence[Discussion]
) -> list[Discussion]:
    """Join discussions that say the same thing. Of two that say opposite things, the later stands."""
    kept: list[Discussion] = []
    for later in sorted(discussions, key=lambda discussion: discussion.best):
        text = scores.texts[later.best]
        for place, earlier in enumerate(kept):
            shared = max(
                overlap(subject_words(scores.texts[i]), subject_words(text)) for i in earlier.members
            )
            if shared < _SURE or _conflict(scores.texts[earlier.best], text):
                continue
            if shared + max(affinities.similarity(index, later.best) for index in earlier.members) < 1.25:
                continue
            opposite = bool(_NEGATION.search(text)) != bool(_NEGATION.search(scores.texts[earlier.best]))
            if opposite and scores.content[later.best] > _SURE:
                kept[place] = later
            elif not opposite:
                members = sorted(earlier.members + later.members, key=lambda index: -scores.promise[index])
                kept[place] = Discussion(tuple(members))
            break
        else:
            kept.append(later)
    return sorted(kept, key=lambda discussion: discussion.best)


def as_finally_stood(
    scores: Scores, affinities: Affinities, discussions: Sequence[Discussion]
) -> list[Discussion]:
    """One discussion for each matter, in the order of their best utterances."""
    return merge_repeats(scores, affinities, drop_reversed(scores, discussions))
