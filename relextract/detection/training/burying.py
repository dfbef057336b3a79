"""Buries exchanges in long real meetings.

The corpora's decisions are mostly implicit, so on them alone a confidence learns to ignore plain ones,
such as a carried motion in the first minutes of a council.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from relextract.corpora.meeting import Meeting, SummarySentence
from relextract.detection.training.talk import EXCHANGES, Talk

BURIED = "buried-"
"""How the ids of the exchanges' utterances begin."""
_EXCHANGES_PER_MEETING = 6


def buried_exchanges(talks: Sequence[Talk], seed: int) -> Iterator[Meeting]:
    """Copies of the real meetings among `talks`, untimed, whose only gold decisions are the exchanges'."""
    random = Random(seed)
    exchanges = [talk.meeting for talk in talks if talk.domain == EXCHANGES]
    hosts = [talk.meeting for talk in talks if talk.domain != EXCHANGES]
    for start in range(0, len(exchanges) if hosts else 0, _EXCHANGES_PER_MEETING):
        host, guests = random.choice(hosts), exchanges[start : start + _EXCHANGES_PER_MEETING]
        utterances = [replace(utterance, start=None, end=None) for utterance in host.utterances]
        summary: list[SummarySentence] = []
        places = sorted(random.choices(range(len(utterances)), k=len(guests)), reverse=True)
        for place, guest in zip(places, guests, strict=True):
            prefix = f"{BURIED}{guest.id}-"
            utterances[place:place] = [replace(u, id=prefix + u.id) for u in guest.utterances]
            summary += [
                replace(s, id=prefix + s.id, utterances=tuple(prefix + id for id in s.utterances))
                for s in guest.summary
            ]
        yield Meeting(BURIED + host.id, tuple(utterances), tuple(summary), labelled=True)
