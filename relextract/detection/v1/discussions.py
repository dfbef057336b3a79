"""Joins the utterances that say the same decision, such as a proposal and the chair's summing-up."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from relextract.detection.acts import Role
from relextract.detection.v1.affinities import Affinities
from relextract.detection.v1.scores import Scores
from relextract.detection.v1.subjects import overlap, subject_of, subject_words
from relextract.features.linear import Logistic

REACH = 25
"""How many utterances apart two parts of one discussion may be."""

_LEAST_CONTENT = 0.05
_LEAST_WORTH = -1.0
_LEAST_JUDGED_CONTENT = 0.02
_LEAST_JUDGED = 6
_WORDS_PER_JUDGED = 120
_REPLY_REACH = 6
_LEAST_LINK = 0.5
_RUNS_THE_MEETING = re.compile(
    r"""^.{0,50}\b(
        (move|go|jump)(\ on|\ over)?\ to\ the\ (discussion|(next|last|final)\ (item|topic|point|slide))
      | get\ started\W*$ | (wrap\ up|end|close)\ (the|this)\ (call|meeting)
      | adjourn(ed)?(\ (the|this)\ meeting)?\W*$
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_NEXT_ITEM = re.compile(
    r"""^\W*((okay|ok|right|so|and|now|good)\W+)*(next(,|\ (up|is|item|thing|one)\b)|moving\ on)
      | \b(one\ more|another|last|second|third)\ (thing|item|topic)\b""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Discussion:
    """A candidate decision: the indices of the utterances that may say it, the likeliest first."""

    members: tuple[int, ...]

    @property
    def best(self) -> int:
        return self.members[0]

    @property
    def first(self) -> int:
        return min(self.members)

    @property
    def last(self) -> int:
        return max(self.members)


def link_features(scores: Scores, affinities: Affinities, early: int, late: int) -> dict[str, float]:
    """What bears on two utterances saying the same decision.

    The community encoder knows topics and gaps. It does not know the acts, such as a vote between the two.
    """
    roles, between = scores.roles, scores.roles[early + 1 : late]
    subjects = subject_words(scores.texts[early]), subject_words(scores.texts[late])
    stated_early, stated_late = (float(roles[index, Role.STATEMENT]) for index in (early, late))
    proposed_early = float(roles[early, Role.PROPOSAL])
    nothing_between = 1 - float(between[:, [Role.PROPOSAL, Role.STATEMENT, Role.REJECTED]].max(initial=0))
    unrelated = bool(subjects[0] and subjects[1] and subjects[0].isdisjoint(subjects[1]))
    return {
        "distance": math.log(late - early),
        "similarity": affinities.similarity(early, late),
        "community": -affinities.energy(early, late),
        "overlap": overlap(*subjects),
        "any overlap": float(bool(subjects[0] & subjects[1])),
        "new words": math.log1p(len(subjects[1] - subjects[0])),
        "stated early": stated_early,
        "stated late": stated_late,
        "proposed late": float(roles[late, Role.PROPOSAL]),
        "proposed then stated": proposed_early * stated_late,
        "sums up": proposed_early * stated_late * nothing_between / math.sqrt(max(late - early - 3, 1)),
        "nothing between": nothing_between,
        "vague early": float(len(subjects[0]) <= 2),
        "raised between": overlap(subjects[1] - subjects[0], subject_of(scores.texts[early + 1 : late])),
        "next item between": float(any(map(_NEXT_ITEM.search, scores.texts[early + 1 : late + 1]))),
        "taken up, then unrelated": float(between[:, Role.UPTAKE].max(initial=0)) * unrelated,
        "closed between": float(between[:, Role.CLOSING].max(initial=0)),
    }


def worth_judging(scores: Scores) -> list[int]:
    """The utterances on which to spend the judge: every possible candidate, and the likeliest others."""
    ranked = (index for index in scores.ranking if subject_words(scores.texts[index]))
    count = max(_LEAST_JUDGED, int(scores.words_before[-1]) // _WORDS_PER_JUDGED)
    return sorted({*islice(ranked, count), *np.flatnonzero(scores.content > _LEAST_JUDGED_CONTENT).tolist()})


def find_candidates(scores: Scores) -> list[int]:
    """The utterances that may say a decision, the likeliest first."""
    fell = scores.roles[:, [Role.REJECTED, Role.SUPERSEDED]].sum(1) > 0.5
    possible = (scores.content >= _LEAST_CONTENT) | (scores.worth > _LEAST_WORTH)
    likely = [(i, scores.texts[i]) for i in scores.ranking if possible[i] and not fell[i]]
    return [index for index, text in likely if subject_words(text) and not _RUNS_THE_MEETING.search(text)]


def join_discussions(scores: Scores, affinities: Affinities, linker: Logistic) -> list[Discussion]:
    """Each candidate, from the likeliest down, joins a likelier one or starts anew."""
    groups: list[list[int]] = []
    group_of: dict[int, int] = {}
    for index in affinities.indices:
        nearby = sorted({group_of[i] for i in range(index - REACH, index + REACH + 1) if i in group_of})
        links = {
            group: max(
                linker.probability(link_features(scores, affinities, *sorted((index, member))))
                for member in groups[group][:2]
            )
            for group in nearby
        }
        chosen = max(links, key=links.__getitem__, default=None)
        if chosen is None or links[chosen] < _LEAST_LINK:
            chosen = len(groups)
            groups.append([])
        groups[chosen].append(index)
        group_of[index] = chosen
    return sorted((Discussion(tuple(group)) for group in groups), key=lambda discussion: discussion.best)


def replies(scores: Scores, members: Sequence[int]) -> list[int]:
    """The uptake and closing words that follow these utterances, up to the next proposal or decision."""
    found = []
    for member in members:
        for index in range(member + 1, min(member + 1 + 2 * _REPLY_REACH, len(scores.texts))):
            role = scores.roles[index].argmax()
            if role == Role.CLOSING or (role == Role.UPTAKE and index - member <= _REPLY_REACH):
                found.append(index)
            if role not in (Role.NONE, Role.UPTAKE, Role.REJECTION):
                break
    return sorted(set(found) - set(members))
