"""Where in a long meeting decisions tend to fall, whatever the words of any one utterance.

They come late rather than early, from the chair, after questions and quick turns, and on the meeting's
recurring subjects. Distances are in words, so times are not needed.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from relextract.detection.v1.cues import CUES, words_of
from relextract.detection.v1.scores import Floats
from relextract.features.linear import Logistic

Column = NDArray[np.float64]

_ASSENT = frozenset({"okay", "ok", "alright", "agree", "agreed", "fine", "great", "cool", "perfect"})
_CUE_WINDOWS = {"here": (-30, 30), "before": (-150, -1), "after": (1, 150), "around": (-300, 300)}
_STEM_LETTERS = 6


class _Clock:
    """Sums of per-utterance values over windows that are measured in words."""

    def __init__(self, lengths: Column) -> None:
        self.lengths, self.total = lengths, max(float(lengths.sum()), 1.0)
        self.middles = lengths.cumsum() - lengths / 2

    def within(self, values: Column, start: int, end: int) -> Column:
        sums = np.concatenate([[0], values.cumsum()])
        first, stop = self.middles.searchsorted(self.middles + start), self.middles + end
        totals: Column = sums[self.middles.searchsorted(stop, "right")] - sums[first]
        return totals

    def mean(self, values: Column, start: int, end: int) -> Column:
        """Weighted by length, and drawn towards the meeting's own mean where the window is almost empty."""
        weighted = values * self.lengths
        usual = float(weighted.sum()) / self.total
        return (self.within(weighted, start, end) + 10 * usual) / (self.within(self.lengths, start, end) + 10)

    def excess(self, counts: Column, start: int, end: int) -> Column:
        """The log ratio of a count in the window to what the meeting's own rate would give."""
        expected = (end - start) * float(counts.sum()) / self.total
        return np.log((self.within(counts, start, end) + 1) / (expected + 1))


def _speaker_features(speakers: Sequence[str | None], clock: _Clock) -> dict[str, Column]:
    """All are 0 where the transcript names no speakers."""
    changes = np.array([index > 0 and speakers[index - 1] != s for index, s in enumerate(speakers)], float)
    turns: Counter[str | None] = Counter()
    framing: Counter[str | None] = Counter()
    for speaker, changed, length, middle in zip(speakers, changes, clock.lengths, clock.middles, strict=True):
        turns[speaker] += int(changed)
        # Whoever opens and closes a meeting chairs it.
        framing[speaker] += int(length) * (middle < 200 or middle > clock.total - 100)
    chair = np.array([framing[speaker] / max(framing.total(), 1) for speaker in speakers])
    active = np.array([turns[speaker] / max(*turns.values(), 1) for speaker in speakers])
    return {
        "chair": chair - chair.mean(),
        "chair nearby": clock.mean(chair, -60, 60) - chair.mean(),
        "takes many turns": active - active.mean(),
        "turns before": clock.excess(changes, -300, 0),
        "turns after": clock.excess(changes, 0, 150),
    }


def _subject_features(
    words: Sequence[list[str]], general: Collection[str], clock: _Clock
) -> dict[str, Column]:
    topics = [sorted({word[:_STEM_LETTERS] for word in said if word not in general}) for said in words]
    places: dict[str, list[float]] = defaultdict(list)
    for stems, middle in zip(topics, clock.middles.tolist(), strict=True):
        for stem in stems:
            places[stem].append(middle)
    recurring, passing = np.zeros(len(words)), np.zeros(len(words))
    for index, (stems, middle) in enumerate(zip(topics, clock.middles.tolist(), strict=True)):
        for uses in (places[stem] for stem in stems):
            recurring[index] += np.log(len(uses))
            nearby = bisect_right(uses, middle + 400) - bisect_left(uses, middle - 400)
            passing[index] += (nearby - 1) / len(uses) ** 0.5
    return {
        "recurring subject": clock.excess(recurring, -50, 50),
        "passing subject": clock.excess(passing, -50, 50),
    }


def setting_features(
    texts: Sequence[str], speakers: Sequence[str | None], cues: Floats, general_words: Collection[str]
) -> dict[str, Column]:
    """Each feature's value for each utterance. `cues` are first-pass probabilities [utterances, CUES]."""
    words = [words_of(text) for text in texts]
    clock = _Clock(np.array([len(text.split()) for text in texts], float))
    left = clock.total - clock.middles
    return {
        "opening": np.exp(-clock.middles / 500),
        "farewell": np.exp(-left / 150),
        "closing": np.exp(-left / 800),
        "length": np.full(len(texts), np.log(np.clip(clock.total, 2000, 15000) / 6000)),
        "assent after": clock.excess(
            np.array([not _ASSENT.isdisjoint(said) for said in words], float), 0, 80
        ),
        "questions before": clock.excess(np.array(["?" in said for said in words], float), -200, 0),
        **_speaker_features(speakers, clock),
        **_subject_features(words, general_words, clock),
        **{
            f"{cue} {window}": np.log(clock.mean(cues[:, CUES.index(cue)].astype(float), start, end) + 0.01)
            for cue in ("content", "act", "after")
            for window, (start, end) in _CUE_WINDOWS.items()
        },
    }


def setting_logits(model: Logistic, features: dict[str, Column]) -> Floats:
    terms = [weight * features[name] for name, weight in model.weights.items()]
    return np.asarray(model.bias + np.sum(terms, 0), np.float32)
