"""Training tuples drawn from one meeting's gold communities (Shang et al., section 3.4)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from relextract.community.gold import LinkedMeeting, membership
from relextract.resources.errors import InputError


class TupleSampler:
    """Draws as many tuples as the meeting has pairs of communities, as indices of linked utterances."""

    def __init__(self, linked: LinkedMeeting) -> None:
        self._members = membership(linked.communities, len(linked.utterances))
        self._unrelated = ~linked.related
        members = self._members.astype(np.float32)
        # [community, utterance]: the community holds a negative for this anchor.
        self._opposes = members @ self._unrelated > 0
        # [anchor's community, negative's community]: the two admit a triplet.
        self._admits = (members @ self._opposes.T > 0) & (members.sum(axis=1) > 1)[:, None]
        self.count = len(members) * (len(members) - 1) // 2 if self._admits.any() else 0

    def triplets(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """[count, 3]: anchor, positive, negative. The negative shares no community with the anchor.

        Each pair of communities gives one; a pair that admits none is replaced by one that does.
        """
        if not self.count:
            return np.empty((0, 3), dtype=np.int64)
        first, second = np.triu_indices(len(self._members), 1)
        forward, backward = self._admits[first, second], self._admits[second, first]
        swap = backward & (~forward | (rng.random(self.count) < 0.5))
        pairs = np.where(swap, (second, first), (first, second)).T
        barren = ~(forward | backward)
        pairs[barren] = rng.choice(pairs[~barren], barren.sum())
        own, other = pairs.T
        anchors = _one_of_each_row(self._members[own] & self._opposes[other], rng)
        companions = self._members[own]
        companions[np.arange(self.count), anchors] = False
        positives = _one_of_each_row(companions, rng)
        negatives = _one_of_each_row(self._members[other] & self._unrelated[anchors], rng)
        return np.stack([anchors, positives, negatives], axis=1)

    def pairs(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """[2 * count, 3]: two utterances, then 0 for a genuine pair or 1 for an impostor; half of each."""
        if not self.count:
            return np.empty((0, 3), dtype=np.int64)
        genuine = rng.choice(np.argwhere(np.triu(~self._unrelated, 1)), self.count)
        impostors = rng.choice(np.argwhere(np.triu(self._unrelated, 1)), self.count)
        return np.column_stack([np.concatenate([genuine, impostors]), np.repeat([0, 1], self.count)])


def trainable(meetings: Sequence[LinkedMeeting], name: str) -> list[LinkedMeeting]:
    """The meetings that admit a triplet; `name` says in the error which meetings had none."""
    if usable := [linked for linked in meetings if TupleSampler(linked).count]:
        return usable
    raise InputError(f"no {name} meeting has two linked utterances in one community and a third outside it")


def _one_of_each_row(allowed: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.int64]:
    sizes = allowed.sum(axis=1)
    chosen: NDArray[np.int64] = np.nonzero(allowed)[1][np.cumsum(sizes) - sizes + rng.integers(sizes)]
    return chosen
