"""Which meetings train the detector, which calibrate it, and which it never sees."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from relextract.corpora.meeting import Corpus, Meeting
from relextract.detection.training.exchanges import read_exchanges
from relextract.detection.training.frames import (
    framed_exchanges,
    read_frames,
    spoken_actions,
    written_actions,
)
from relextract.detection.training.labels import read_labels
from relextract.detection.training.talk import Talk, talk_from_exchange, talk_from_meeting

NEVER_SEEN = ("test", "Bmr", "acdt")
"""Splits and series that measure the shipped detector, so nothing is fitted or chosen on them."""

_HELD_OUT = ("validation", "rpcstandards", "glamsterdamrepricings", "focil", "fcr")
_EXCHANGES_PER_HELD_OUT = 10
_FRAMED = 750
_DRILLS = 8000


def _is_held_out(meeting: Meeting, index: int) -> bool:
    # Bro is the only ICSI series left, so it has to serve both purposes.
    return index % 3 == 0 if meeting.series == "Bro" else bool({meeting.split, meeting.series} & {*_HELD_OUT})


class Talks(NamedTuple):
    """`drills` are further framed exchanges, which only the encoder learns from."""

    training: Sequence[Talk]
    held_out: Sequence[Talk]
    drills: Sequence[Talk]


def gather_talks(corpora: Iterable[Corpus], data: Path, seed: int) -> Talks:
    """`data` is the repository's data folder."""
    training: list[Talk] = []
    held_out: list[Talk] = []
    labels = read_labels(data / "decision_acts")
    for corpus in corpora:
        usable = [m for m in corpus.meetings if m.labelled and not {m.split, m.series} & {*NEVER_SEEN}]
        for index, meeting in enumerate(usable):
            talk = talk_from_meeting(corpus.name, meeting, labels.get(meeting.id, {}))
            (held_out if _is_held_out(meeting, index) else training).append(talk)
    written = []
    for exchange in read_exchanges(data / "exchanges" / "train"):
        # By name, so that adding exchanges moves none from one side to the other.
        if sum(exchange.id.encode()) % _EXCHANGES_PER_HELD_OUT:
            written.append(exchange)
        else:
            held_out.append(talk_from_exchange(exchange))
    actions = written_actions(written) * 3 + spoken_actions(text for talk in training for text in talk.texts)
    frames = read_frames(data / "exchanges" / "frames.txt")
    framed = list(map(talk_from_exchange, framed_exchanges(frames, actions, _FRAMED + _DRILLS, seed)))
    training += [*map(talk_from_exchange, written), *framed[:_FRAMED]]
    return Talks(training, held_out, framed[_FRAMED:])
