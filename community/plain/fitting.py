"""Trains the shipped kind of network for one task, on meetings disguised as other kinds of transcript."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from relextract.community.gold import Community, LinkedMeeting
from relextract.community.losses import softmax_triplet_loss
from relextract.community.plain.cues import Cues, embed_utterances
from relextract.community.plain.network import EnergyNetwork
from relextract.community.plain.timeline import Timeline
from relextract.community.sampling import TupleSampler
from relextract.community.training import Epoch, Schedule, fingerprint, seeded, train_network
import os
P=lambda k,d: float(os.environ.get(k,d))
_LEARNING_RATE = 0.005
_MOST_PAIRS = 2000
_TRIPLET_DRAWS = 3


class View(NamedTuple):
    """Some of a meeting's linked utterances as the network reads them, with their gold communities."""

    cues: Cues
    gold: LinkedMeeting

    def loss(self, network: EnergyNetwork, rng: np.random.Generator) -> Tensor:
        """The softmax triplet loss, which orders energies, plus a logistic loss, which fixes their zero."""
        sampler = TupleSampler(self.gold)
        anchor, positive, negative = np.concatenate([sampler.triplets(rng) for _ in range(_TRIPLET_DRAWS)]).T
        first, second = np.triu_indices(len(self.cues), 1)
        if len(first) > _MOST_PAIRS:
            chosen = rng.integers(len(first), size=_MOST_PAIRS)
            first, second = first[chosen], second[chosen]
        sides = np.concatenate([anchor, anchor, first]), np.concatenate([positive, negative, second])
        energies = network(self.cues, network.encode(self.cues), *sides)
        near, far, paired = energies.split([len(anchor), len(anchor), len(first)])
        related = torch.as_tensor(self.gold.related[first, second]).to(paired)
        ranking = softmax_triplet_loss(near, far).sum() / max(len(anchor), 1)
        # A meeting with a pair or two says less than one with hundreds.
        return (P("TW",1)*ranking + binary_cross_entropy_with_logits(-paired, related)) * len(first) / (len(first) + 10)


class Example:
    """A training or validation meeting with at least two linked utterances, read once."""

    def __init__(self, linked: LinkedMeeting) -> None:
        self._timeline, self._positions = Timeline.of(linked.meeting), linked.positions
        sentences = embed_utterances(linked.meeting, self._positions)
        self.plain = View(Cues(self._timeline, self._positions, sentences), linked)

    def disguised(self, rng: np.random.Generator) -> View:
        """The meeting as another might be: sparsely linked, much shorter, untimed, or without speakers."""
        timeline, gold = self._timeline, self.plain.gold
        chosen = np.arange(len(gold.utterances))
        if rng.random() < P("THIN",0.3):
            mean_size = rng.uniform(1.5, 5)
            runs = [_run_of(community, rng.geometric(1 / mean_size), rng) for community in gold.communities]
            if len(thinned := np.unique(np.concatenate(runs))) > 1:
                chosen, gold = thinned, gold.restricted(thinned.tolist())
        positions = self._positions[chosen]
        if rng.random() < P("ABR",0.3):
            keep = rng.random(len(timeline.lengths)) < np.exp(rng.uniform(np.log(0.02), 0))
            keep[positions] = True
            kept = np.flatnonzero(keep)
            timeline, positions = timeline.abridged(kept), np.searchsorted(kept, positions)
        if rng.random() < 0.2:
            timeline = timeline.untimed()
        if rng.random() < 0.15:
            timeline = timeline.anonymous()
        return View(Cues(timeline, positions, self.plain.cues.sentences[chosen]), gold)


def _run_of(community: Community, size: int, rng: np.random.Generator) -> Community:
    start = rng.integers(max(len(community) - size, 0) + 1)
    return community[start : start + size]


def fit_network(
    training: Sequence[Example],
    validation: Sequence[Example],
    schedule: Schedule,
    checkpoint: Path | None,
) -> tuple[EnergyNetwork, list[Epoch]]:
    """The network of the best epoch, on the CPU, and every epoch's losses."""
    with seeded(schedule.seed):
        network = EnergyNetwork().to(schedule.device)

    def step_losses(rng: np.random.Generator) -> Iterator[Tensor]:
        for index in rng.permutation(len(training)):
            yield training[index].disguised(rng).loss(network, rng)

    def validation_loss() -> float:
        rng = np.random.default_rng(0)
        return float(np.mean([example.plain.loss(network, rng).item() for example in validation]))

    history = train_network(
        network,
        step_losses,
        validation_loss,
        schedule=schedule,
        learning_rate=_LEARNING_RATE,
        checkpoint=checkpoint,
        identity=fingerprint(example.plain.gold for example in (*training, *validation)) if checkpoint else "",
    )
    return network.cpu(), history
