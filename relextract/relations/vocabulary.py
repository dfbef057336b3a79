"""From feature values as strings to the model's sparse observations."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from relextract.constraints.layout import Floats, Layout
from relextract.features import AnalysedDocument, FeatureSet, Phrase
from relextract.relations.candidates import Candidates
from relextract.relations.observations import Observations, uniform_within_locations

Description = tuple[str, Mapping[str, str]]
"""A mention's kind ("indicator" or "argument") and its value of each feature."""


def stage_inputs(
    documents: Sequence[AnalysedDocument], features: FeatureSet, cues: Sequence[Sequence[Phrase]] | None
) -> tuple[Candidates, list[Description]]:
    """A stage's candidates, and the features of every document's indicators and then its arguments.

    Without `cues`, which hold each document's cue indicators, that is the cue stage: it lacks Table 3's
    features, and allows bare pronouns as arguments.
    """
    candidates = Candidates.of(documents, pronouns=cues is None)
    if cues is None:
        features, cues = features.for_cues(), [()] * len(documents)
    of_indicators = features.indicator_names
    descriptions: list[Description] = []
    for document, document_cues in zip(candidates.documents, cues, strict=True):
        indicators, arguments = document.analysed.indicators, document.analysed.arguments
        described = features.describe(document.analysed, (*indicators, *arguments), document_cues)
        for values in described[: len(indicators)]:
            descriptions.append(
                ("indicator", {name: values[name] for name in of_indicators if name in values})
            )
        descriptions.extend(("argument", values) for values in described[len(indicators) :])
    return candidates, descriptions


class Vocabulary:
    """The V values of the F features, by kind of mention and feature name."""

    def __init__(self, values: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
        self.values = values
        column = count()
        self._columns = {
            kind: {name: {value: next(column) for value in known} for name, known in features.items()}
            for kind, features in values.items()
        }
        self.features = Layout([len(known) for features in values.values() for known in features.values()])

    @classmethod
    def of(cls, descriptions: Sequence[Description]) -> "Vocabulary":
        seen: dict[str, dict[str, set[str]]] = {"indicator": defaultdict(set), "argument": defaultdict(set)}
        for kind, values in descriptions:
            for name, value in values.items():
                seen[kind][name].add(value)
        return cls({kind: {name: sorted(seen[kind][name]) for name in sorted(seen[kind])} for kind in seen})

    def arrays(self) -> dict[str, Floats]:
        """What is saved beside `values`."""
        return {}

    def observe(self, candidates: Candidates, descriptions: Sequence[Description]) -> Observations:
        """A value outside the vocabulary is treated like a missing one: it says nothing about any type."""
        columns, ends = [], [0]
        for kind, values in descriptions:
            known = self._columns[kind]
            columns += [known[name][value] for name, value in values.items() if value in known.get(name, ())]
            ends.append(len(columns))
        shape = (len(descriptions), self.features.outcomes)
        matrix = sparse.csr_array((np.ones(len(columns)), np.array(columns, np.int64), ends), shape)

        layout, mentions = candidates.layout, np.array([d.mentions for d in candidates.documents])
        instances = np.flatnonzero(candidates.is_instance)
        first_mention = (np.cumsum(mentions) - mentions)[layout.item[instances]]
        pairs = np.stack([candidates.indicator_mention, candidates.argument_mention])[:, instances]
        entries = (np.ones(pairs.size), (np.tile(instances, 2), (pairs + first_mention).ravel()))
        return Observations(
            layout=layout,
            selects=sparse.csr_array(entries, (layout.outcomes, len(descriptions))),
            values=matrix,
            mention_document=np.repeat(np.arange(layout.items), mentions),
            features=self.features,
            indicator_values=sum(map(len, self.values["indicator"].values())),
            location=candidates.segment,
            log_within=uniform_within_locations(layout, candidates.segment, candidates.utterance),
        )
