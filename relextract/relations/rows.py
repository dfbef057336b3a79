"""Relation instances as flat rows, for a data frame or a spreadsheet."""

from collections.abc import Iterator
from typing import NamedTuple

from relextract.relations.posterior import Posterior


class InstanceRow(NamedTuple):
    """One instance. `document` counts the documents from 0, and `decision` is the id of its gold sentence."""

    document: int
    meeting: str
    decision: str | None
    utterance: str
    stage: str
    type: int
    label: str | None
    indicator: str
    argument: str
    negated: bool
    probability: float


def instance_rows(number: int, stage: str, posterior: Posterior) -> Iterator[InstanceRow]:
    """The rows of one document's posterior."""
    document = posterior.analysed.document
    place = number, document.meeting.id, document.gold.id if document.gold else None
    for r in posterior.relations():
        words = r.indicator, r.argument, r.negated
        yield InstanceRow(*place, r.utterance, stage, r.type, r.label, *words, r.probability)
