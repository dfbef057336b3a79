"""A whole transcript as a few arrays: when, by whom, how long, and which terms."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relextract.corpora.meeting import Meeting

WORDS_A_SECOND = 2.7
_STEM_LETTERS = 5
_WORD = re.compile(r"[^\W_]+(?:_[^\W_])*")
_FUNCTION_WORDS = frozenset(
    """about actually after again all already also and another any anything are aren basically because been
    before being bit both but can could couldn did didn does doesn doing don done each else even for from
    get getting going gonna good got guess had has have haven having her here him his hmm how huh into isn
    its just kay kind know let like little lot make may maybe mean might more most much must need not now
    off okay one only other our out over probably quite really right said same say see she should shouldn
    some something sort still such sure than that the their them then there these they thing things think
    this those though too use very wanna want was wasn way well were what when where whether which while who
    why will with won would wouldn yeah yep yes you your""".split()
)


@dataclass(frozen=True)
class Timeline:
    """Arrays over a meeting's utterances. `speakers` is -1 where unknown; `terms` is [utterance, term]."""

    seconds: NDArray[np.float64]
    lengths: NDArray[np.int64]
    speakers: NDArray[np.int64]
    terms: csr_array

    @classmethod
    def of(cls, meeting: Meeting) -> "Timeline":
        """Missing times are estimated from word counts. A single speaker label counts as none."""
        vocabulary: dict[str, int] = {}
        columns: list[int] = []
        row_starts, lengths = [0], []
        for utterance in meeting.utterances:
            words = _WORD.findall(utterance.text.lower())
            stems = (
                w.removesuffix("s")[:_STEM_LETTERS] for w in words if len(w) > 2 and w not in _FUNCTION_WORDS
            )
            columns += (vocabulary.setdefault(stem, len(vocabulary)) for stem in dict.fromkeys(stems))
            row_starts.append(len(columns))
            lengths.append(max(len(words), 1))
        shape = len(lengths), max(len(vocabulary), 1)
        terms = csr_array((np.ones(len(columns), np.float32), np.array(columns, np.int64), row_starts), shape)
        names = {
            name: n
            for n, name in enumerate(dict.fromkeys(filter(None, (u.speaker for u in meeting.utterances))))
        }
        speakers = [names[u.speaker] if u.speaker and len(names) > 1 else -1 for u in meeting.utterances]
        starts = np.array([np.nan if u.start is None else u.start for u in meeting.utterances], np.float64)
        return cls(_fill_times(starts, np.array(lengths)), np.array(lengths), np.array(speakers), terms)

    @property
    def offsets(self) -> NDArray[np.int64]:
        """The number of words spoken before each utterance."""
        return np.cumsum(self.lengths) - self.lengths

    def untimed(self) -> "Timeline":
        """As if the transcript had no times."""
        return replace(self, seconds=self.offsets / WORDS_A_SECOND)

    def anonymous(self) -> "Timeline":
        """As if the transcript had no speakers."""
        return replace(self, speakers=np.full_like(self.speakers, -1))

    def abridged(self, kept: NDArray[np.int64]) -> "Timeline":
        """A shorter meeting, in which only these utterances were spoken."""
        return Timeline(
            self.seconds[kept], self.lengths[kept], self.speakers[kept], self.terms[kept]
        ).untimed()


def _fill_times(starts: NDArray[np.float64], lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    estimate = (np.cumsum(lengths) - lengths) / WORDS_A_SECOND
    # A start that repeats the one before it belongs to a whole turn, or to a clock that never ran.
    known = np.isfinite(starts) & (np.diff(starts, prepend=np.nan) != 0)
    if not known.any():
        return estimate
    filled: NDArray[np.float64] = estimate + np.interp(estimate, estimate[known], (starts - estimate)[known])
    return filled
