"""Trains the phrase selector."""

from collections.abc import Collection, Sequence

import numpy as np

from relextract.baselines.selector.description import as_matrix, describe
from relextract.baselines.selector.model import PhraseSelector
from relextract.baselines.selector.trees import Trees
from relextract.corpora.meeting import Corpus, Meeting
from relextract.records.documents import FOCUSES, true_documents
from relextract.resources.errors import InputError, check_choice
from relextract.text.stems import content_stems
from relextract.wording.reading import Reading, read

HELD_OUT_SERIES = "Bmr"
FEATURE_FAMILIES = ("document", "meeting", "syntax")


def training_meetings(corpus: Corpus) -> list[Meeting]:
    """The linked meetings, less the test split and the series that measures transfer."""
    return [m for m in corpus.meetings if m.linked() and m.split != "test" and m.series != HELD_OUT_SERIES]


class TrainingSet:
    """The meetings' decisions, actions and problems, described once for many fits."""

    def __init__(self, meetings: Sequence[Meeting]) -> None:
        documents = [d for meeting in meetings for focus in FOCUSES for d in true_documents([meeting], focus)]
        self._examples = {reading: describe(reading) for reading in read(documents) if reading.terms}

    def fit(
        self, *, seed: int = 0, held_out: Collection[str] = (), without: Collection[str] = ()
    ) -> PhraseSelector:
        """Learn from all meetings but those with ids in `held_out`. `without` names `FEATURE_FAMILIES`."""
        for family in without:
            check_choice("feature family", family, FEATURE_FAMILIES)
        readings = [reading for reading in self._examples if reading.document.meeting.id not in held_out]
        labels = np.array([label for reading in readings for label in _in_abstract(reading)])
        if len(set(labels)) < 2:
            raise InputError(
                "there is nothing to learn from: it takes abstracts that are linked to spoken words"
            )
        rows = [row for reading in readings for row in self._examples[reading]]
        names = [name for name in rows[0] if name.split(":")[0] not in without]
        trained_on = frozenset(reading.document.meeting.id for reading in readings)
        return PhraseSelector(names, Trees.fit(as_matrix(rows, names), labels, seed), trained_on)


def _in_abstract(reading: Reading) -> list[bool]:
    stems = set(content_stems(reading.document.gold.text if reading.document.gold else ""))
    return [term.stem in stems for term in reading.terms]
