"""What the network is told about the chosen utterances of a meeting, and about pairs of them."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relextract.community.plain.timeline import Timeline
from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import clean_speech
from relextract.resources.sentences import embed_sentences

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
PAIR_FEATURES, UTTERANCE_FEATURES = 29, 38
_TOPIC_WORDS = (30, 150)
"""How fast a word's part in an utterance's topic falls with its distance in words: two scales."""
_NEIGHBOUR_WORDS = (25, 150)
"""The same for chosen utterances' parts in each other's smoothed sentence embeddings."""
_LONGEST_MEETING, _MOST_UTTERANCES = 15_000, 250
"""In words, and chosen utterances. A day-long meeting is read on the scale of the longest in training."""
MANNERS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"^\W*(yeah|yes|yep|no|okay|ok|sure|right|well|fine|agreed|exactly)\b",
        r"^\W*(but|or|because|if|which|like|then)\b",
        r"^\W*(and|also|so)\b",
        r"\b(it|that|they|them|those)\b",
        r"\b(maybe|think|could|might|perhaps|probably|mean|guess|if)\b",
        r"\b(we|our|let['’]s)\b",
        r"\b(will|going to|decided|agreed|should|must)\b|['’]ll\b",
        r"\byou\b",
        r"\?",
    )
)
"""Signs that an utterance answers, continues, refers back, hedges, commits or asks, in any domain."""


class Chosen(NamedTuple):
    """The utterances to group: ascending `positions`, `sentences` [utterance, 384] and `manners`."""

    positions: Indices
    sentences: Floats
    manners: Floats

    @classmethod
    def read(cls, meeting: Meeting, positions: Indices, tags: Floats | None = None) -> "Chosen":
        """Embeds only these utterances, without their fillers. `tags` [utterance, tag] join the manners."""
        texts = [clean_speech(meeting.utterances[position].text).text for position in positions]
        manners = [[bool(manner.search(text)) for manner in MANNERS] for text in texts]
        columns = np.array(manners) if tags is None else np.hstack([manners, tags])
        return cls(positions, embed_sentences(texts), columns.astype(np.float32))


class Features:
    """Gaps and likenesses between at least two chosen utterances. None depends on the meeting's domain."""

    def __init__(self, timeline: Timeline, chosen: Chosen) -> None:
        positions, self.sentences, self.manners = chosen
        self._total_words = float(timeline.lengths.sum())
        self._seconds, self._offsets = timeline.seconds[positions], timeline.offsets[positions]
        self._lengths, self._speakers = timeline.lengths[positions], timeline.speakers[positions]
        self._widest_gap = _running_maxima(np.diff(self._offsets) - self._lengths[:-1])

        size = len(timeline.lengths)
        frequency = np.bincount(timeline.terms.indices, minlength=timeline.terms.shape[1])
        terms = csr_array(timeline.terms * np.log((size + 1) / (frequency + 0.5)).astype(np.float32))
        own = terms[positions]
        self._weight, self._shared_weight = 1 + own.sum(axis=1), (own.sign() @ own.T).toarray()
        spoken = (timeline.lengths * (timeline.speakers >= 0)).astype(np.float32)
        voices = csr_array((spoken, (timeline.speakers + 1, np.arange(size))))
        middles = (timeline.offsets + timeline.lengths / 2).astype(np.float32)
        apart = np.abs(middles[:, None] - middles[positions])  # [any utterance, chosen utterance]
        kernels = [_decay(apart / scale) for scale in _TOPIC_WORDS]

        # The mean is shrunk towards zero, or two utterances alone would always be opposites.
        centred = self.sentences - self.sentences.sum(axis=0) / (len(self) + 10)
        gram = centred @ centred.T
        blends = [_decay(apart[positions] / scale) for scale in _NEIGHBOUR_WORDS]
        self._likeness = [
            self.sentences @ self.sentences.T,
            _cosines(gram),
            *(_cosines(blend @ gram @ blend) for blend in blends),
            _cosines((own @ own.T).toarray()),
            *(_cosines(topic.T @ topic) for topic in (terms.T @ kernel for kernel in kernels)),
            *(_cosines(voice.T @ voice) for voice in (voices @ kernel for kernel in kernels)),
        ]
        # Beside an utterance's closest other, a pair is either its best offer or a poor one.
        others = ~np.eye(len(self), dtype=bool)
        self._most_alike = self._likeness[0].max(axis=1, where=others, initial=-1)
        self._nearest = np.abs(self._offsets - self._offsets[:, None]).min(
            axis=1, where=others, initial=2**62
        )

    def __len__(self) -> int:
        return len(self.sentences)

    def pairs(self, first: Indices, second: Indices) -> Floats:
        """[pair, PAIR_FEATURES], each shifted to roughly unit scale. No `first` is after its `second`."""
        words, sides = self._offsets[second] - self._offsets[first], (first, second)
        known = (self._speakers[first] >= 0) & (self._speakers[second] >= 0)
        span = min(self._total_words, _LONGEST_MEETING)
        crowd = np.clip(len(self) * span / self._total_words, 2, _MOST_UTTERANCES)
        likeness = [matrix[first, second] for matrix in self._likeness]
        columns = [
            np.log1p(np.abs(self._seconds[second] - self._seconds[first])) / 2 - 2,
            np.log1p(words) / 2 - 2.5,
            np.log1p(self._widest_gap[first, second]) / 2 - 2,
            np.log1p(second - first) - 2,
            np.log(words / span + 0.002) / 2 + 1.5,
            np.where(self._speakers[first] == self._speakers[second], 1, -1) * known,
            np.full(len(first), np.log(max(span, 100)) - 8),
            np.full(len(first), np.log(crowd) - 3.5),
            *(2 * self._offsets[side] / self._total_words - 1 for side in sides),
            *(np.log(self._weight[side]) - 2 for side in sides),
            *(np.log(self._lengths[side]) - 2.5 for side in sides),
            *(3 * self._shared_weight[first, second] / self._weight[side] for side in sides),
            *(4 * np.maximum(self._most_alike[side] - likeness[0], 0) for side in sides),
            *(np.log1p(np.maximum(words - self._nearest[side], 0)) / 2 - 1 for side in sides),
            *(3 * cosine - 1 for cosine in likeness),
        ]
        return np.array(columns, dtype=np.float32).T

    def tags_between(self, first: Indices, second: Indices) -> Floats:
        """[pair, tag]: how much of each tag lies strictly between the two, such as a vote."""
        tags = self.manners[:, len(MANNERS) :]
        through = tags.cumsum(axis=0)
        return np.asarray(np.log1p((through[second] - tags[second] - through[first]).clip(0)), np.float32)

    def utterances(self) -> Floats:
        """[utterance, UTTERANCE_FEATURES]: its pair with the one before, and likenesses two back."""
        index = np.arange(len(self))
        previous, second_previous = np.maximum(index - 1, 0), np.maximum(index - 2, 0)
        further = [3 * matrix[second_previous, index] - 1 for matrix in self._likeness]
        return np.column_stack([self.pairs(previous, index), *further]).astype(np.float32)


def _decay(distance: Floats) -> Floats:
    # Cut off, because products of the far tail are subnormal numbers, which are slow.
    return np.asarray(np.exp(-np.minimum(distance, 12)) * (distance < 12), np.float32)


def _cosines(gram: Floats) -> Floats:
    norms = np.sqrt(np.maximum(np.diagonal(gram), 1e-12))
    return np.asarray(gram / norms / norms[:, None], np.float32)


def _running_maxima(gaps: Indices) -> Indices:
    """[first, second]: the largest of the gaps between consecutive utterances from one to the other."""
    size = len(gaps) + 1
    return np.maximum.accumulate(np.triu(np.broadcast_to(np.append(0, gaps), (size, size)), 1), axis=1)
