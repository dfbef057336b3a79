"""Trains an encoder of the shipped kind: one network and its thresholds for each task."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from relextract.community.encoder import CommunityEncoder
from relextract.community.gold import linked_meetings
from relextract.community.losses import softmax_triplet_loss
from relextract.community.plain.examples import Example, View
from relextract.community.plain.features import MANNERS
from relextract.community.plain.network import EnergyNetwork
from relextract.community.plain.thresholds import choose_thresholds, matched_f, mean_omega
from relextract.community.plain.timeline import Timeline
from relextract.community.sampling import TupleSampler
from relextract.community.splits import Splits
from relextract.community.training import Epoch, Schedule, fingerprint, seeded, train_network
from relextract.resources.errors import InputError, notice

_LEARNING_RATE = 0.005
_MOST_PAIRS = 2000
_TRIPLET_DRAWS = 3
_FINE_SECTIONS = ("decisions", "actions", "problems")
"""Actions and problems are linked as finely as decisions, and more than double the training examples."""


def fit_encoder(
    corpora: Sequence[Splits], schedule: Schedule, checkpoint: Path | None
) -> tuple[CommunityEncoder, dict[str, list[Epoch]]]:
    """The encoder, and each task's losses.

    Only the first corpus teaches `decisions`. Corpora differ severalfold in how many utterances they
    link to a decision, and a network shown two learns to merge whatever is unlike the larger.
    """
    timeline = cache(Timeline.of)

    def examples(splits: Sequence[Splits], part: str, sections: Sequence[str | None]) -> list[Example]:
        meetings = [linked.meeting for split in splits for linked in getattr(split, part)]
        linked = (m for section in sections for m in linked_meetings(meetings, section))
        return [Example(m, timeline(m.meeting)) for m in linked if len(m.utterances) > 1]

    summary = examples(corpora, "training", [None]), examples(corpora, "validation", [None])
    decisions = (
        examples(corpora[:1], "training", _FINE_SECTIONS),
        examples(corpora[:1], "validation", ["decisions"]),
    )
    if not all(summary):
        raise InputError("training and validation each need a meeting with at least two linked utterances")
    if not all(decisions):
        notice("too few decisions are linked to utterances; the decisions task learns from whole summaries")
        decisions = summary

    networks, thresholds, histories = {}, {}, {}
    for task, (training, validation), measure in (
        ("summary", summary, mean_omega),
        ("decisions", decisions, matched_f),
    ):
        networks[task], histories[task] = fit_network(
            training, validation, schedule, checkpoint and checkpoint / task
        )
        rng = np.random.default_rng(0)
        views = [view for example in validation for view in (example.plain, example.disguised(rng))]
        if task == "decisions":
            # A validation split holds too few decisions to place a threshold by.
            views += [example.plain for example in examples(corpora[:1], "training", ["decisions"])]
        thresholds[task] = choose_thresholds(networks[task], views, measure)
    trained_on = tuple(linked.meeting.id for split in corpora for linked in split.training)
    return CommunityEncoder(networks, thresholds, trained_on), histories


def view_loss(network: EnergyNetwork, view: View, rng: np.random.Generator) -> Tensor:
    """The softmax triplet loss, which orders the energies, plus a logistic loss, which fixes their zero."""
    sampler = TupleSampler(view.gold)
    anchor, positive, negative = np.concatenate([sampler.triplets(rng) for _ in range(_TRIPLET_DRAWS)]).T
    first, second = np.triu_indices(len(view.features), 1)
    if len(first) > _MOST_PAIRS:
        sample = rng.integers(len(first), size=_MOST_PAIRS)
        first, second = first[sample], second[sample]
    sides = np.concatenate([anchor, anchor, first]), np.concatenate([positive, negative, second])
    energies = network(view.features, network.encode(view.features), *sides)
    near, far, paired = energies.split([len(anchor), len(anchor), len(first)])
    ranking = softmax_triplet_loss(near, far).sum() / max(len(anchor), 1)
    linking = binary_cross_entropy_with_logits(
        -paired, torch.as_tensor(view.gold.related[first, second]).to(paired)
    )
    # A meeting with a pair or two says less than one with hundreds.
    return (ranking + linking) * len(first) / (len(first) + 10)


def fit_network(
    training: Sequence[Example], validation: Sequence[Example], schedule: Schedule, checkpoint: Path | None
) -> tuple[EnergyNetwork, list[Epoch]]:
    """What is validated and kept is a moving average of the weights over about an epoch."""
    with seeded(schedule.seed):
        network = EnergyNetwork(training[0].plain.features.manners.shape[1] - len(MANNERS))
    network.centre.copy_(
        torch.as_tensor(np.concatenate([e.plain.features.sentences for e in training]).mean(axis=0))
    )
    average = deepcopy(network).requires_grad_(False)

    def step_losses(rng: np.random.Generator) -> Iterator[Tensor]:
        for index in rng.permutation(len(training)):
            yield view_loss(network, training[index].disguised(rng), rng)
            for kept, current in zip(average.parameters(), network.parameters(), strict=True):
                kept.lerp_(current.detach(), 1 / len(training))

    def validation_loss() -> float:
        rng = np.random.default_rng(0)
        return float(np.mean([view_loss(average, example.plain, rng).item() for example in validation]))

    history = train_network(
        nn.ModuleList([network, average]).to(schedule.device),
        step_losses,
        validation_loss,
        schedule=schedule,
        learning_rate=_LEARNING_RATE,
        checkpoint=checkpoint,
        identity=fingerprint(example.plain.gold for example in (*training, *validation)),
    )
    return average.cpu(), history
