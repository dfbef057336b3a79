"""Decisions that come up twice in a meeting, as in a recap."""

import re
from collections.abc import Sequence

from relextract.detection.v1.affinities import Affinities
from relextract.detection.v1.discussions import Discussion
from relextract.detection.v1.scores import Scores
from relextract.detection.v1.subjects import overlap, subject_words

_NEGATION = re.compile(r"\b(not|never|cannot|no\ (?!objection))|n['’]t\b", re.IGNORECASE)
_PARTICULAR = re.compile(
    r"""\b(
        \d+ | two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
      | (twen|thir|for|fif|six|seven|eigh|nine)ty | (mon|tues|wednes|thurs|fri|satur|sun)day
      | january|february|march|april|june|july|august|\w+ember|october
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_SURE = 0.5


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
