"""What the network is told about the chosen utterances of a meeting, and about pairs of them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relextract.community.plain.timeline import Timeline
from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import clean_speech
from relextract.resources.sentences import embed_sentences

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
PAIR_CUES, UTTERANCE_CUES = 21, 30
_TOPIC_WORDS = (30, 150)
"""How fast a word's part in an utterance's topic falls with its distance in words: two scales."""
_NEIGHBOUR_WORDS = (25, 150)
"""The same for chosen utterances' parts in each other's smoothed sentence embeddings."""


def embed_utterances(meeting: Meeting, positions: Indices) -> Floats:
    """[utterance, 384]: MiniLM's embeddings of only these utterances, without fillers and stutters."""
    return embed_sentences([clean_speech(meeting.utterances[position].text).text for position in positions])


class Cues:
    """`positions` index the timeline, ascending; `sentences` [utterance, 384] are their embeddings."""

    def __init__(self, timeline: Timeline, positions: Indices, sentences: Floats) -> None:
        self.sentences = sentences
        middles = (timeline.offsets + timeline.lengths / 2).astype(np.float32)
        self._total_words = float(timeline.lengths.sum())
        self._seconds, self._offsets = timeline.seconds[positions], timeline.offsets[positions]
        self._lengths, self._speakers = timeline.lengths[positions], timeline.speakers[positions]
        self._widest_gap = _running_maxima(np.diff(self._offsets) - self._lengths[:-1])

        frequency = np.bincount(timeline.terms.indices, minlength=timeline.terms.shape[1])
        rarity = np.log((len(middles) + 1) / (frequency + 0.5)).astype(np.float32)
        terms = csr_array(timeline.terms * rarity)
        own = terms[positions]
        self._weight = np.log1p(own.sum(axis=1))
        # Row 0 holds unknown speakers' words, and is left out of the likeness of voices.
        voices = np.zeros((timeline.speakers.max() + 2, len(middles)), dtype=np.float32)
        voices[timeline.speakers + 1, np.arange(len(middles))] = timeline.lengths
        apart = np.abs(middles[:, None] - middles[positions])
        kernels = [np.exp(-np.minimum(apart / scale, 30)) for scale in _TOPIC_WORDS]

        # Shrunk towards zero, or two utterances alone would always be opposites.
        centred = sentences - sentences.sum(axis=0) / (len(sentences) + 10)
        gram = centred @ centred.T
        blends = [np.exp(-np.minimum(apart[positions] / scale, 30)) for scale in _NEIGHBOUR_WORDS]
        self._likeness = [
            sentences @ sentences.T,
            _cosines(gram),
            *(_cosines(blend @ gram @ blend) for blend in blends),
            _cosines((own @ own.T).toarray()),
            *(_cosines(topic.T @ topic) for topic in (terms.T @ kernel for kernel in kernels)),
            *(_cosines(voice.T @ voice) for voice in (voices[1:] @ kernel for kernel in kernels)),
        ]

    def __len__(self) -> int:
        return len(self.sentences)

    def pairs(self, first: Indices, second: Indices) -> Floats:
        """[pair, PAIR_CUES], each roughly of unit scale. No `first` is after its `second`."""
        words = self._offsets[second] - self._offsets[first]
        known = (self._speakers[first] >= 0) & (self._speakers[second] >= 0)
        columns = [
            np.log1p(np.abs(self._seconds[second] - self._seconds[first])) / 2 - 2,
            np.log1p(words) / 2 - 2.5,
            np.log1p(self._widest_gap[first, second]) / 2 - 2,
            np.log1p(second - first) - 2,
            np.log(words / self._total_words + 0.002) / 2 + 1.5,
            np.where(self._speakers[first] == self._speakers[second], 1, -1) * known,
            *(self._weight[side] - 2 for side in (first, second)),
            *(2 * self._offsets[side] / self._total_words - 1 for side in (first, second)),
            # Held within what training saw: a day-long meeting is read as a long one.
            np.full(len(first), np.log(np.clip(self._total_words, 100, 15_000)) - 8),
            np.full(len(first), np.log(min(len(self), 250)) - 3.5),
            *(3 * likeness[first, second] - 1 for likeness in self._likeness),
        ]
        return np.array(columns, dtype=np.float32).T

    def utterances(self) -> Floats:
        """[utterance, UTTERANCE_CUES]: its pair with the one before, and its likeness to the second before."""
        index = np.arange(len(self))
        previous, second_previous = np.maximum(index - 1, 0), np.maximum(index - 2, 0)
        further = [3 * likeness[second_previous, index] - 1 for likeness in self._likeness]
        return np.column_stack([self.pairs(previous, index), *further]).astype(np.float32)


def _cosines(gram: Floats) -> Floats:
    norms = np.sqrt(np.maximum(np.diagonal(gram), 1e-12))
    cosines: Floats = gram / norms / norms[:, None]
    return cosines


def _running_maxima(gaps: Indices) -> Indices:
    """[first, second]: the largest of the gaps between consecutive utterances from one to the other."""
    size = len(gaps) + 1
    return np.maximum.accumulate(np.triu(np.broadcast_to(np.append(0, gaps), (size, size)), 1), axis=1)
