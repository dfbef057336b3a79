"""How often each everyday word, once spoken in a decision, reaches the abstract."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from relextract.best.reading import Reading
from relextract.corpora.meeting import Meeting
from relextract.evaluation.stems import content_stems

_LEAST_SHARE_OF_MEETINGS = 0.15
_USUAL_RATE = 0.3
_PRIOR_DOCUMENTS = 5


@dataclass(frozen=True)
class WordRates:
    """Smoothed rates by stem. A stem that is not listed has the usual rate."""

    rates: Mapping[str, float]

    @classmethod
    def fit(cls, readings: Iterable[Reading], vocabulary: Collection[str]) -> Self:
        """From documents with gold sentences, for the stems in `vocabulary` only."""
        spoken, kept = Counter[str](), Counter[str]()
        for reading in readings:
            stems = {stem for stem in reading.support if stem in vocabulary}
            spoken.update(stems)
            kept.update(stems & abstract_stems(reading))
        prior = _PRIOR_DOCUMENTS * _USUAL_RATE
        return cls({s: round((kept[s] + prior) / (spoken[s] + _PRIOR_DOCUMENTS), 3) for s in sorted(spoken)})

    def of(self, reading: Reading) -> NDArray[np.float32]:
        """[T]"""
        return np.array([self.rates.get(term.stem, _USUAL_RATE) for term in reading.terms], np.float32)


def abstract_stems(reading: Reading) -> set[str]:
    return set(content_stems(reading.document.gold.text if reading.document.gold else ""))


def everyday_stems(domains: Sequence[Sequence[Meeting]]) -> set[str]:
    """The stems that are common in every domain, so that no domain's own words are learned."""
    common = []
    for meetings in domains:
        texts = (" ".join(utterance.text for utterance in meeting.utterances) for meeting in meetings)
        counts = Counter(stem for text in texts for stem in set(content_stems(text)))
        common.append({s for s, count in counts.items() if count >= _LEAST_SHARE_OF_MEETINGS * len(meetings)})
    return set.intersection(*common)
