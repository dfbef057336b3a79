"""How much a meeting's candidate utterances belong together, pair by pair."""

from collections.abc import Sequence
from functools import cache

from relextract.community.encoder import CommunityEncoder
from relextract.corpora.meeting import Meeting
from relextract.detection.v1.scores import Scores
from relextract.resources.sentences import embed_sentences

_MOST_ENERGY = 5.0


@cache
def _community_encoder() -> CommunityEncoder:
    return CommunityEncoder.load()


class Affinities:
    """Of the utterances with these `indices` in the meeting, which both methods take."""

    def __init__(self, meeting: Meeting, scores: Scores, indices: Sequence[int]) -> None:
        self.indices = tuple(indices)
        self._row = {index: row for row, index in enumerate(indices)}
        self._vectors = embed_sentences([scores.texts[index] for index in indices])
        ids = [meeting.utterances[index].id for index in indices]
        energies = _community_encoder().energies(meeting, ids, task="decisions")
        self._energies = energies.clip(-_MOST_ENERGY, _MOST_ENERGY)

    def similarity(self, first: int, second: int) -> float:
        """The cosine of untuned MiniLM embeddings, which unlike the act encoder's keep the topic."""
        return float(self._vectors[self._row[first]] @ self._vectors[self._row[second]])

    def energy(self, first: int, second: int) -> float:
        """The community encoder's log-odds against their supporting the same decision."""
        return float(self._energies[self._row[first], self._row[second]])
