"""Reads the model-labelled utterances of real meetings. The README of data/decision_acts gives the format."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from relextract.detection.acts import Role
from relextract.detection.training.exchanges import TAGS
from relextract.resources.errors import InputError

MINOR, PROBABLE = 0.4, 0.8


class Label(NamedTuple):
    """`worth` runs from 0 to 1 for what any minutes would list. Replies have none."""

    role: Role
    worth: float | None


_WEIGHTS = {"1": MINOR, "2": PROBABLE, "": PROBABLE, "3": 1.0}
_LABELS = {
    **{tag: Label(role, None) for tag, role in TAGS.items()},
    **{tag + weight: Label(TAGS[tag], worth) for tag in "PD" for weight, worth in _WEIGHTS.items()},
    "O": Label(Role.OPEN, 0.1),
    "R": Label(Role.REJECTED, 0.0),
    "T": Label(Role.NONE, 0.05),
    "-": Label(Role.NONE, 0.0),
}


def read_labels(folder: Path) -> dict[str, dict[str, Label]]:
    """By meeting and utterance id, from lines of the form `meeting tag id id ...`."""
    labels: dict[str, dict[str, Label]] = defaultdict(dict)
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            fields = line.split()
            if len(fields) < 3 or fields[1] not in _LABELS:
                raise InputError(f"{path}, line {number}: expected a meeting, a tag and utterance ids")
            labels[fields[0]].update(dict.fromkeys(fields[2:], _LABELS[fields[1]]))
    return dict(labels)
