"""Trains the phrase selector, and cross-validates it."""

from collections.abc import Collection, Sequence

import numpy as np

from relextract.baselines.folds import series_folds
from relextract.best.description import Features, as_matrix, describe
from relextract.best.reading import Reading, read
from relextract.best.supervised import PhraseSelector
from relextract.best.trees import Trees
from relextract.best.word_rates import WordRates, abstract_stems, everyday_stems
from relextract.corpora.meeting import Corpus, Meeting
from relextract.documents import FOCUSES, true_documents
from relextract.resources.errors import InputError, check_choice

HELD_OUT_SERIES = "Bmr"
FEATURE_FAMILIES = ("document", "meeting", "syntax", "word-rates")
_RATE_FOLDS = 5


def training_meetings(corpus: Corpus) -> list[Meeting]:
    """The linked meetings, less the test split and the series that measures transfer."""
    return [m for m in corpus.meetings if m.linked() and m.split != "test" and m.series != HELD_OUT_SERIES]


class TrainingSet:
    """The decisions, actions and problems of several domains' meetings, described once for many fits."""

    def __init__(self, domains: Sequence[Sequence[Meeting]]) -> None:
        meetings = [meeting for domain in domains for meeting in domain]
        documents = [document for focus in FOCUSES for document in true_documents(meetings, focus)]
        documents.sort(key=lambda document: document.meeting.id)
        self.examples: dict[Reading, list[Features]] = {r: describe(r) for r in read(documents) if r.terms}
        if not self.examples:
            raise InputError("there is nothing to learn from: no summary sentence is linked to spoken words")
        self._vocabulary = everyday_stems([domain for domain in domains if domain])

    def fit(
        self, *, seed: int = 0, held_out: Collection[str] = (), without: Collection[str] = ()
    ) -> PhraseSelector:
        """Learn from all meetings but those with ids in `held_out`. `without` names `FEATURE_FAMILIES`."""
        for family in without:
            check_choice("feature family", family, FEATURE_FAMILIES)
        readings = [r for r in self.examples if r.document.meeting.id not in held_out]
        labels = np.array(
            [t.stem in stems for r in readings for stems in [abstract_stems(r)] for t in r.terms]
        )
        if len(set(labels)) < 2:
            raise InputError(
                "there is nothing to learn from: abstracts must hold some spoken words, but not all"
            )
        names = [name for name in self.examples[readings[0]][0] if name.split(":")[0] not in without]
        vocabulary = () if "word-rates" in without else self._vocabulary

        # A word's rate must not have seen the abstract that the trees are to predict with it.
        meetings = list(dict.fromkeys(reading.document.meeting for reading in readings))
        rates = {}
        for fold in series_folds(meetings, _RATE_FOLDS, seed):
            others = (reading for reading in readings if reading.document.meeting.id not in fold)
            rates |= dict.fromkeys(fold, WordRates.fit(others, vocabulary))
        matrix = np.concatenate(
            [
                np.column_stack([as_matrix(self.examples[r], names), rates[r.document.meeting.id].of(r)])
                for r in readings
            ]
        )
        return PhraseSelector(
            names, Trees.fit(matrix, labels, seed), WordRates.fit(readings, vocabulary), frozenset(rates)
        )
