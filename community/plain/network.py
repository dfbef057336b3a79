"""The shipped network: an utterance encoder, and a learned energy between two encodings."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from relextract.community.plain.cues import PAIR_CUES, UTTERANCE_CUES, Cues, Indices
from relextract.resources.sentences import DIMENSIONS

_CLOCKS, _STATE, _HIDDEN = 4, 8, 48
_PAIRS_AT_ONCE = 50_000
import os
CONTENT=int(os.environ.get("CONTENT",8))


class EnergyNetwork(nn.Module):
    """Encodes each utterance among its chosen neighbours, as a state and the readings of a few clocks.

    A clock advances by a learned amount at each utterance, so it can stand still through a
    long discussion and jump where the subject changes. The energy of two utterances is a small
    perceptron of their states, the clocks' differences and the pair's cues. It is also the
    negative log-odds that they share a community.
    """

    def __init__(self) -> None:
        super().__init__()
        self.content = nn.Linear(DIMENSIONS, CONTENT)
        self.neighbourhood = nn.Sequential(
            nn.Conv1d(UTTERANCE_CUES + CONTENT, 24, 3, padding=1),
            nn.SiLU(),
            nn.Conv1d(24, _CLOCKS + _STATE, 3, padding=1),
        )
        self.energy = nn.Sequential(
            nn.Linear(PAIR_CUES + _CLOCKS + 3 * _STATE, _HIDDEN),
            nn.SiLU(),
            nn.Linear(_HIDDEN, _HIDDEN // 2),
            nn.SiLU(),
            nn.Linear(_HIDDEN // 2, 1),
        )

    def encode(self, cues: Cues) -> Tensor:
        """[utterance, clocks + state]."""
        features = torch.cat([self._tensor(cues.utterances()), self.content(self._tensor(cues.sentences))], 1)
        ticks, states = self.neighbourhood(features.T).T.split([_CLOCKS, _STATE], dim=1)
        return torch.cat([nn.functional.softplus(2 * ticks - 2).cumsum(dim=0), torch.tanh(states)], dim=1)

    def forward(self, cues: Cues, encodings: Tensor, first: Indices, second: Indices) -> Tensor:
        """[pair]: the energies. The order within a pair does not matter."""
        first, second = np.minimum(first, second), np.maximum(first, second)
        earlier, later = (encodings.index_select(0, self._tensor(side)) for side in (first, second))
        elapsed, change = (later - earlier).abs().split([_CLOCKS, _STATE], dim=1)
        parts = self._tensor(cues.pairs(first, second)), elapsed.log1p() - 1, change
        energies: Tensor = self.energy(torch.cat([*parts, earlier[:, _CLOCKS:], later[:, _CLOCKS:]], dim=1))
        return energies.squeeze(1)

    @torch.no_grad()
    def energies(self, cues: Cues) -> NDArray[np.float32]:
        """[utterance, utterance], symmetric, with minus infinity on the diagonal."""
        encodings = self.encode(cues)
        matrix = np.full((len(cues), len(cues)), -np.inf, dtype=np.float32)
        firsts, seconds = np.triu_indices(len(cues), 1)
        for start in range(0, len(firsts), _PAIRS_AT_ONCE):
            first, second = firsts[start : start + _PAIRS_AT_ONCE], seconds[start : start + _PAIRS_AT_ONCE]
            matrix[first, second] = matrix[second, first] = self(cues, encodings, first, second).cpu().numpy()
        return matrix

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.as_tensor(array, device=next(self.parameters()).device)
