"""The supervised baseline's classifier (appendix B.3): do two utterances share a community?"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from relextract.community.gold import LinkedMeeting
from relextract.community.paper.networks import EMBEDDING_DIMENSIONS
from relextract.community.paper.words import Vectors
from relextract.community.sampling import TupleSampler, trainable
from relextract.community.training import Schedule, seeded, train_network


class LinkClassifier:
    """A perceptron with layers of 64, 32 and 1 units, trained on as many genuine as impostor pairs."""

    def __init__(
        self,
        embed: Callable[[LinkedMeeting], Vectors],
        training: Sequence[LinkedMeeting],
        validation: Sequence[LinkedMeeting],
        schedule: Schedule,
    ) -> None:
        self._embed, self._device, d = embed, schedule.device, EMBEDDING_DIMENSIONS
        with seeded(schedule.seed):
            layers = nn.Linear(2 * d, 2 * d), nn.ReLU(), nn.Linear(2 * d, d), nn.ReLU(), nn.Linear(d, 1)
        self._network = nn.Sequential(*layers).to(self._device)
        fitted, held_out = (
            [(self._vectors(linked), TupleSampler(linked)) for linked in trainable(meetings, name)]
            for meetings, name in ((training, "training"), (validation, "validation"))
        )

        def losses(meetings: list[tuple[Tensor, TupleSampler]], rng: np.random.Generator) -> Iterator[Tensor]:
            for index in rng.permutation(len(meetings)):
                vectors, sampler = meetings[index]
                pairs = torch.as_tensor(sampler.pairs(rng), device=self._device)
                logits = self._logits(vectors, pairs[:, :2])
                yield nn.functional.binary_cross_entropy_with_logits(logits, 1.0 - pairs[:, 2])

        train_network(
            self._network,
            lambda rng: losses(fitted, rng),
            lambda: float(np.mean([loss.item() for loss in losses(held_out, np.random.default_rng(0))])),
            schedule=schedule,
            learning_rate=0.01,
        )

    def graph(self, linked: LinkedMeeting) -> NDArray[np.bool_]:
        """[utterance, utterance]: the predicted links. The earlier utterance of a pair is read first."""
        size = len(linked.utterances)
        links = np.zeros((size, size), dtype=bool)
        pairs = torch.triu_indices(size, size, 1, device=self._device).T
        with torch.no_grad():
            links[np.triu_indices(size, 1)] = (self._logits(self._vectors(linked), pairs) > 0).cpu().numpy()
        return links | links.T

    def _vectors(self, linked: LinkedMeeting) -> Tensor:
        return torch.as_tensor(self._embed(linked), device=self._device)

    def _logits(self, vectors: Tensor, pairs: Tensor) -> Tensor:
        logits: Tensor = self._network(vectors[pairs].flatten(1))
        return logits.squeeze(1)
