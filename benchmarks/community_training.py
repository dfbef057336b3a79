"""How much sooner training by meeting reaches a validation loss than the paper's batches of triplets.

    python benchmarks/community_training.py ami

The reference is the same network from the same weights, written the usual way: 16 triplets a batch,
each utterance encoded with its own 22 context utterances, everything padded to the batch's longest,
and `nn.GRU`. It trains first; then training by meeting runs until it is as good as the reference's
best. Both are scored by the same code on the same triplets. Times are CPU seconds of training steps.
"""

import argparse
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from relextract.community.losses import triplet_losses
from relextract.community.paper.encoder import (
    LEARNING_RATE,
    MeetingObjective,
    PaperSettings,
    step_losses,
    validation_loss,
)
from relextract.community.paper.inputs import Featurizer
from relextract.community.paper.networks import ContextualEncoder
from relextract.community.paper.words import WORD_DIMENSIONS, WordVectors
from relextract.community.sampling import TupleSampler, trainable
from relextract.community.splits import as_corpus, split_corpus
from relextract.community.training import Schedule, seeded, train_network

CONTEXT, BATCH, CHECK_EVERY = 11, 16, 100
NO_UTTERANCE = torch.zeros(0, 42)


def masked_softmax(scores: Tensor, lengths: Tensor) -> Tensor:
    padding = torch.arange(scores.shape[-1]) >= lengths[..., None]
    return scores.masked_fill(padding, -1e9).softmax(dim=-1)


def padded_gru(network: ContextualEncoder, gru: nn.GRU, rows: Tensor, lengths: Tensor) -> Tensor:
    """`nn.GRU`, run with the network's weights."""
    own = network.utterance.gru
    names = {"weight_ih": own.input_weight, "bias_ih": own.input_bias}
    names |= {"weight_hh": own.hidden_weight, "bias_hh": own.hidden_bias}
    weights = {
        f"{name}_l0{suffix}": weight[direction].transpose(1, 2).flatten(0, 1).squeeze(1)
        for name, weight in names.items()
        for direction, suffix in enumerate(["", "_reverse"])
    }
    packed = pack_padded_sequence(rows, lengths, batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(torch.func.functional_call(gru, weights, (packed,))[0], batch_first=True)[0]


def encode_padded(
    network: ContextualEncoder, gru: nn.GRU, windows: list[list[Tensor]], dropout: float
) -> Tensor:
    """[window, 32], from each window's 23 utterances of token features."""
    flat = [utterance for window in windows for utterance in window]
    lengths = torch.tensor([len(utterance) for utterance in flat]).view(len(windows), -1)
    features = pad_sequence(flat, batch_first=True).unflatten(0, lengths.shape)  # [window, 23, token, 42]
    features[..., :WORD_DIMENSIONS] = nn.functional.dropout(features[..., :WORD_DIMENSIONS], dropout)
    tokens = network.word(features)
    own = [rows[:length] for rows, length in zip(tokens[:, CONTEXT], lengths[:, CONTEXT], strict=True)]
    cover = network.content.cover(torch.stack([rows.sum(dim=0) for rows in own]))[:, None, None]
    scores = torch.sigmoid(2 * (network.content.project(tokens) + cover)) @ (2 * network.content.ideal)
    vectors = (masked_softmax(scores, lengths)[:, :, None] @ tokens).squeeze(2)
    sides = []
    for decay, sign in zip(network.sides, (-1, 1), strict=True):
        distance = torch.arange(1, CONTEXT + 1)
        beta = decay(distance.float()) * (lengths[:, CONTEXT + sign * distance] > 0)
        beta = beta / beta.sum(dim=1, keepdim=True).clamp(min=1e-9)
        sides.append(beta[:, None] @ vectors[:, CONTEXT + sign * distance])
    framed = [torch.cat(parts) for parts in zip(sides[0], own, sides[1], strict=True)]
    annotations = padded_gru(network, gru, pad_sequence(framed, batch_first=True), lengths[:, CONTEXT] + 2)
    gamma = masked_softmax(network.utterance.attention(annotations), lengths[:, CONTEXT] + 2)
    return network.output((gamma[:, None] @ annotations).squeeze(1))


def windows_of(objective: MeetingObjective) -> list[list[Tensor]]:
    utterances = [*objective.batch.features.split(objective.batch.lengths.tolist()), NO_UTTERANCE]
    return [[utterances[index] for index in window] for window in objective.batch.windows]


class Reached(Exception):
    """Training by meeting is as good as the reference."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="?")
    parser.add_argument("--reference-epochs", type=int, default=1)
    parser.add_argument("--reference-rate", type=float, default=0.001, help="Adam's default, as in the paper")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)

    corpus, settings = as_corpus(options.corpus), PaperSettings()
    training, validation = (trainable(part, "linked") for part in split_corpus(corpus)[:2])
    meetings = [linked.meeting for linked in training]
    featurizer = Featurizer.build(meetings, WordVectors.build(meetings, corpus.meetings))
    fitted, held_out = (
        [MeetingObjective(m, featurizer, settings, "cpu") for m in ms] for ms in (training, validation)
    )
    with seeded(options.seed):
        reference = ContextualEncoder()
    with seeded(options.seed):
        network = ContextualEncoder()
    gru, windows = nn.GRU(42, 42, bidirectional=True), [windows_of(objective) for objective in fitted]
    batch = fitted[0].batch
    torch.testing.assert_close(encode_padded(reference, gru, windows[0], 0), network(batch.features, batch))

    torch.manual_seed(options.seed)
    rng = np.random.default_rng(options.seed)
    optimizer = torch.optim.Adam(reference.parameters(), lr=options.reference_rate, fused=True)
    seconds, curve = 0.0, []
    for _ in range(options.reference_epochs):
        triplets = [(n, row) for n, m in enumerate(training) for row in TupleSampler(m).triplets(rng)]
        batches = np.split(rng.permutation(len(triplets)), range(BATCH, len(triplets), BATCH))
        for step, chosen in enumerate(batches, start=1):
            started = time.process_time()
            rows = [windows[triplets[t][0]][index] for t in chosen for index in triplets[t][1]]
            optimizer.zero_grad()
            embeddings = encode_padded(reference, gru, rows, 0.5)
            triplet_losses(embeddings, torch.arange(len(rows)).view(-1, 3)).mean().backward()
            optimizer.step()
            seconds += time.process_time() - started
            if step % CHECK_EVERY == 0 or step == len(batches):
                with torch.no_grad():
                    curve.append((validation_loss(reference, held_out), seconds))
                print(f"padded batches  {seconds:7.1f} s  validation loss {curve[-1][0]:.4f}", flush=True)
    target, reference_seconds = min(curve)

    own_seconds: list[float] = []

    def timed_epoch(rng: np.random.Generator) -> Iterator[Tensor]:
        started = time.process_time()
        yield from step_losses(network, fitted, rng)
        own_seconds.append(time.process_time() - started)

    def check() -> float:
        loss = validation_loss(network, held_out)
        print(f"by meeting      {sum(own_seconds):7.1f} s  validation loss {loss:.4f}", flush=True)
        if loss <= target:
            raise Reached
        return loss

    try:
        train_network(
            network, timed_epoch, check, schedule=Schedule(seed=options.seed), learning_rate=LEARNING_RATE
        )
        print(f"training by meeting did not reach {target:.4f} in {len(own_seconds)} epochs")
    except Reached:
        print(f"validation loss {target:.4f} reached {reference_seconds / sum(own_seconds):.1f} times sooner")
    print(f"an epoch is {seconds / options.reference_epochs / np.mean(own_seconds):.1f} times faster")


if __name__ == "__main__":
    main()
