"""Training meetings, and the disguises that make them resemble other people's transcripts."""

from typing import NamedTuple

import numpy as np

from relextract.community.gold import Community, LinkedMeeting
from relextract.community.plain.features import Chosen, Features, Floats
from relextract.community.plain.timeline import Timeline

_SPARSE, _ABRIDGED, _UNTIMED, _ANONYMOUS, _FOREIGN = 0.25, 0.3, 0.2, 0.15, 0.35
"""The probability of each disguise."""
_EMBEDDING_NOISE = 0.07


class View(NamedTuple):
    """Some of a meeting's linked utterances as the network reads them, with their gold communities."""

    features: Features
    gold: LinkedMeeting


class Example:
    """A meeting with at least two linked utterances, read once."""

    def __init__(self, linked: LinkedMeeting, timeline: Timeline, tags: Floats | None = None) -> None:
        self._timeline, self._chosen = timeline, Chosen.read(linked.meeting, linked.positions, tags)
        self.plain = View(Features(timeline, self._chosen), linked)

    def disguised(self, rng: np.random.Generator) -> View:
        """The meeting, perhaps sparsely linked, much shorter, untimed, anonymous, or about something else."""
        timeline, chosen, gold = self._timeline, self._chosen, self.plain.gold
        if rng.random() < _SPARSE:
            mean_size = rng.uniform(1.5, 5)
            runs = [_run_of(community, rng.geometric(1 / mean_size), rng) for community in gold.communities]
            if len(few := np.unique(np.concatenate(runs))) > 1:
                chosen = Chosen(chosen.positions[few], chosen.sentences[few], chosen.manners[few])
                gold = gold.restricted(few.tolist())
        if rng.random() < _ABRIDGED:
            keep = rng.random(len(timeline.lengths)) < np.exp(rng.uniform(np.log(0.02), 0))
            keep[chosen.positions] = True
            kept = np.flatnonzero(keep)
            timeline = timeline.abridged(kept)
            chosen = chosen._replace(positions=np.searchsorted(kept, chosen.positions))
        if rng.random() < _UNTIMED:
            timeline = timeline.untimed()
        if rng.random() < _ANONYMOUS:
            timeline = timeline.anonymous()

        # The features keep the true likenesses; only what the learned projections read is blurred.
        features, sentences = Features(timeline, chosen), chosen.sentences
        if rng.random() < _FOREIGN:
            share, shuffled = rng.uniform(0.2, 0.8), rng.permutation(sentences, axis=1)
            sentences = share * sentences + (1 - share**2) ** 0.5 * shuffled
        features.sentences = sentences + _EMBEDDING_NOISE * rng.standard_normal(sentences.shape, np.float32)
        return View(features, gold)


def _run_of(community: Community, size: int, rng: np.random.Generator) -> Community:
    start = rng.integers(max(len(community) - size, 0) + 1)
    return community[start : start + size]
