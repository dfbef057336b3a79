"""How likely a discussion is to hold a decision that a minute-taker would record."""

import math
from collections.abc import Sequence

from relextract.detection.acts import Act, Role
from relextract.detection.discussions import Discussion
from relextract.detection.linear import logit
from relextract.detection.scores import Scores
from relextract.detection.subjects import subject_of

_AROUND = 12
_SHORT_MEETING_WORDS = 1000
_LONG_MEETING_WORDS = 4000


def confidence_features(scores: Scores, discussions: Sequence[Discussion]) -> list[dict[str, float]]:
    """The calibrator's inputs for each of a meeting's discussions, which come in spoken order."""
    clock = scores.words_before
    length = math.log(max(clock[-1], 1) / _SHORT_MEETING_WORDS)
    long = min(max(length / math.log(_LONG_MEETING_WORDS / _SHORT_MEETING_WORDS), 0), 1)
    rows = []
    for place, discussion in enumerate(discussions):
        best, members = discussion.best, list(discussion.members)
        around = slice(max(best - _AROUND, 0), best + _AROUND + 1)
        rivals = [d.best for d in discussions[max(place - 5, 0) : place + 6]]
        gaps = [abs(clock[i] - clock[best]) for i in rivals if scores.content[i] > scores.content[best]]
        roles = scores.roles[best]
        rows.append(
            {
                "content": logit(scores.content[best]),
                "content if long": long * logit(scores.content[best]),
                "support": math.log1p(scores.content[members[1:]].sum()),
                "adopted": logit(roles[Role.PROPOSAL] + roles[Role.STATEMENT]),
                "stated": float(scores.acts[members, Act.STATEMENT].max()),
                "cue": logit(scores.cues[best, 0]),
                "setting": long * (float(scores.setting[best]) + 2),
                "content around": long
                * math.log1p(scores.content[around].sum() - scores.content[members].max()),
                "subject": math.log(min(len(subject_of(scores.texts[index] for index in members)), 8)),
                "overshadowed": long * math.exp(-min(gaps, default=math.inf) / 100),
                "long": long,
            }
        )
    return rows
