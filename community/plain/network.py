"""The shipped network: an utterance encoder, and a learned energy between two encodings."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus

from relextract.community.plain.features import MANNERS, PAIR_FEATURES, UTTERANCE_FEATURES, Features, Indices
from relextract.resources.sentences import DIMENSIONS

_CLOCKS, _STATE, _STYLE, _SUBJECT, _HIDDEN = 4, 8, 4, 32, 48
_OWN = _STYLE + 2 + len(MANNERS)
_FOREIGN, _FAMILIAR = 0.6, 0.85
_PAIRS_AT_ONCE = 50_000


class EnergyNetwork(nn.Module):
    """Encodes each utterance among its chosen neighbours as clock readings, a state and a subject.

    A clock advances by a learned amount at each utterance, so it can stand still through a long
    discussion and jump where the subject changes. The energy of two utterances is a small perceptron
    of their encodings and the pair's features. It is also the log-odds against their sharing a community.

    The projections of the sentence embeddings are all that it knows of any one domain, and on another
    domain they mistake statements for replies. So they fade out as a meeting moves away from `centre`,
    the mean embedding in training.

    With `tags`, it is also told that many things about what each utterance does.
    """

    centre: Tensor

    def __init__(self, tags: int = 0) -> None:
        super().__init__()
        self.tags, self._own = tags, _OWN + tags
        self.register_buffer("centre", torch.zeros(DIMENSIONS))
        self.project = nn.Linear(DIMENSIONS, _STYLE + _SUBJECT, bias=False)
        self.neighbourhood = nn.Sequential(
            nn.Conv1d(UTTERANCE_FEATURES + self._own, _HIDDEN // 2, 3, padding=1),
            nn.SiLU(),
            nn.Conv1d(_HIDDEN // 2, _CLOCKS + _STATE, 3, padding=1),
        )
        self.energy = nn.Sequential(
            nn.Linear(PAIR_FEATURES + _CLOCKS + tags + 3 * (_STATE + self._own) + 1, _HIDDEN),
            nn.SiLU(),
            nn.Linear(_HIDDEN, _HIDDEN // 2),
            nn.SiLU(),
            nn.Linear(_HIDDEN // 2, 1),
        )

    def encode(self, features: Features) -> Tensor:
        """[utterance, clocks + state + own + subject]."""
        sentences = self._tensor(features.sentences)
        style, subject = self.project(2 * (sentences - self.centre)).split([_STYLE, _SUBJECT], dim=1)
        typical = (sentences @ self.centre / self.centre.square().sum())[:, None]  # about 1 in training
        trust = ((typical.mean() - _FOREIGN) / (_FAMILIAR - _FOREIGN)).clamp(0, 1).expand_as(typical)
        own = torch.cat(
            [trust * style, trust * 2 * (typical - 1), trust, self._tensor(features.manners)], dim=1
        )
        inputs = torch.cat([self._tensor(features.utterances()), own], dim=1)
        ticks, state = self.neighbourhood(inputs.T).T.split([_CLOCKS, _STATE], dim=1)
        return torch.cat(
            [softplus(2 * ticks - 2).cumsum(dim=0), state.tanh(), own, trust * normalize(subject)], dim=1
        )

    def forward(self, features: Features, encodings: Tensor, first: Indices, second: Indices) -> Tensor:
        """[pair]: the energies. The order within a pair does not matter."""
        first, second = np.minimum(first, second), np.maximum(first, second)
        (clocks, state, subject), (later_clocks, later_state, later_subject) = (
            encodings.index_select(0, self._tensor(side)).split(
                [_CLOCKS, _STATE + self._own, _SUBJECT], dim=1
            )
            for side in (first, second)
        )
        parts = [
            self._tensor(features.pairs(first, second)),
            self._tensor(features.tags_between(first, second)),
            (later_clocks - clocks).abs().log1p() - 1,
            *(state, later_state, (later_state - state).abs()),
            (subject * later_subject).sum(dim=1, keepdim=True) * 2,
        ]
        energies: Tensor = self.energy(torch.cat(parts, dim=1))
        return energies.squeeze(1)

    @torch.no_grad()
    def energies(self, features: Features) -> NDArray[np.float32]:
        """[utterance, utterance], symmetric, with minus infinity on the diagonal."""
        encodings = self.encode(features)
        matrix = np.full((len(features), len(features)), -np.inf, dtype=np.float32)
        firsts, seconds = np.triu_indices(len(features), 1)
        for start in range(0, len(firsts), _PAIRS_AT_ONCE):
            first, second = firsts[start : start + _PAIRS_AT_ONCE], seconds[start : start + _PAIRS_AT_ONCE]
            matrix[first, second] = matrix[second, first] = (
                self(features, encodings, first, second).cpu().numpy()
            )
        return matrix

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.as_tensor(array, device=next(self.parameters()).device)
