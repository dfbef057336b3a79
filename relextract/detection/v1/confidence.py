"""How likely a discussion is to hold a decision that a minute-taker would record."""

import math
from collections.abc import Sequence

from relextract.detection.v1.discussions import Discussion
from relextract.detection.v1.scores import Scores
from relextract.features.linear import logit

_CLEAR = 1.0
_RIVALS = 6
_SHADOW_WORDS = 110


def confidence_features(scores: Scores, discussions: Sequence[Discussion]) -> list[dict[str, float]]:
    """The calibrator's inputs for each of a meeting's discussions, which come in spoken order."""
    clock, long, rows = scores.words_before, scores.long, []
    for place, discussion in enumerate(discussions):
        best, members = discussion.best, list(discussion.members)
        rivals = [d.best for d in discussions[max(place - _RIVALS, 0) : place + _RIVALS + 1]]
        gaps = [abs(clock[i] - clock[best]) for i in rivals if scores.promise[i] > scores.promise[best]]
        content = float(scores.content[members].max())
        worth = float(scores.worth[members].max())
        rows.append(
            {
                "content if short": (1 - long) * logit(content),
                "worth if short": (1 - long) * worth,
                "noteworthy if long": long * float(scores.noteworthy[best]),
                "clear if long": long * max((logit(content) + worth) / 2 - _CLEAR, 0),
                "overshadowed if long": long * (1 - content) * (min(gaps, default=math.inf) < _SHADOW_WORDS),
                "long": long,
            }
        )
    return rows
