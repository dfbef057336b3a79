"""Tunes a tagger, one round of examples after another. An interrupted run resumes at its last round."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from relextract.community.training import seeded
from relextract.detection.focus import FocusedTagger
from relextract.detection.tagger import Tagger
from relextract.resources.errors import InputError
from relextract.resources.progress import progress
from relextract.resources.sentences import batches_by_length
from relextract.resources.stored import load_model, save_model
from relextract.training.examples import Example

FOR_TRAINING: dict[str, float | str] = {"attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
"""On a CPU, the fused attention's backward pass is the slower one."""
_CHECKPOINT = "tagger-checkpoint"
_BATCH_TOKENS = 1536
_RATE, _HEAD_RATE, _LAYER_DECAY, _WARM_UP = 2e-4, 1e-3, 0.85, 60
_AVERAGED_STEPS = 400
_WEIGHTS = {
    Tagger.KIND: ((1, 1.5, 1.5, 1.5, 3, 2, 1.5, 1, 1, 1, 2.5, 2.5, 0.7), (2, 3, 3, 2, 1, 1, 0.3)),
    FocusedTagger.KIND: (
        (0.7, 0.4, 0.4, 1.5, 0.8, 0.6, 4, 0.7, 1, 1, 2.5, 2.5, 0.1),
        (2, 3, 3, 6, 1, 1, 0.3),
    ),
}
"""Of the loss for each `Tag` and each `WordTag`. The second reading is mostly for subjects and facts."""

AnyTagger = TypeVar("AnyTagger", bound=Tagger)


def tune(
    tagger: AnyTagger,
    examples: Callable[[int], Sequence[Example]],
    folder: Path,
    *,
    rounds: int,
    seed: int,
) -> AnyTagger:
    """The moving average of the weights, which `folder` gets after each round. `examples` gives a round's."""
    average = deepcopy(tagger).eval()
    optimizer = torch.optim.AdamW(_parameter_groups(tagger.train()), weight_decay=0.01, fused=True)
    done, step = _resume(folder, tagger, average, optimizer)
    if done > rounds:
        raise InputError(f"{folder}: holds a longer run than this one; choose another folder")
    for number in range(done, rounds):
        rng = np.random.default_rng([seed, number])
        with seeded(int(rng.integers(2**31))):
            for batch in progress(_batches(examples(number), rng), f"Round {number + 1}"):
                step += 1
                for group in optimizer.param_groups:
                    # The rate depends on no total, so a run can be extended.
                    group["lr"] = group["peak"] * min(step / _WARM_UP, 1 / (1 + step / 2500))
                optimizer.zero_grad()
                loss(tagger, batch).backward()
                torch.nn.utils.clip_grad_norm_(tagger.tuned().values(), 1.0, foreach=True)
                optimizer.step()
                for kept, current in zip(average.tuned().values(), tagger.tuned().values(), strict=True):
                    kept.data.lerp_(current.data, max(1 / _AVERAGED_STEPS, 8 / (step + 8)))
        average.save(folder / f"round-{number + 1}")
        _save(folder, tagger, average, optimizer, number + 1, step)
    return type(tagger).load(folder / f"round-{rounds}")


def branch(folder: Path, new: Path) -> Path:
    """`new`, from which a run goes on where that of `folder` ended, unless it has already."""
    if not (new / f"{_CHECKPOINT}.json").is_file():
        save_model(new, _CHECKPOINT, 1, *load_model(folder, _CHECKPOINT, 1))
    return new


def loss(tagger: Tagger, batch: Sequence[Example]) -> Tensor:
    """Cross-entropy summed over the targets that exist, so that a rare tag's examples count in full."""
    of_lines, of_words = tagger([example.lines for example in batch], [e.cues for e in batch])
    total, (line_weights, word_weights) = torch.zeros(()), _WEIGHTS[tagger.KIND]
    for logits, parts, weights, scale in (
        (of_lines, [example.of_lines for example in batch], line_weights, 100),
        (of_words, [example.of_words for example in batch], word_weights, 1000),
    ):
        wanted = torch.from_numpy(np.concatenate(parts))
        weight = ~wanted.isnan() * torch.tensor(weights)
        total = (
            total
            + binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), weight, reduction="sum") / scale
        )
    return total


def _batches(examples: Sequence[Example], rng: np.random.Generator) -> list[list[Example]]:
    sizes = [sum(line.size for line in example.lines) + int(rng.integers(12)) for example in examples]
    batches = list(batches_by_length(sizes, _BATCH_TOKENS))
    return [[examples[number] for number in batches[index]] for index in rng.permutation(len(batches))]


def _parameter_groups(tagger: Tagger) -> list[dict[str, object]]:
    layers = [tagger.encoder.embeddings, *tagger.encoder.encoder.layer]
    rates = [(layer, _RATE * _LAYER_DECAY**depth) for depth, layer in enumerate(reversed(layers))]
    rates += [(head, _HEAD_RATE) for head in tagger.children() if head is not tagger.encoder]
    groups = [([w for w in part.parameters() if w.requires_grad], rate) for part, rate in rates]
    groups += [([weight], _HEAD_RATE) for weight in tagger.parameters(recurse=False)]
    return [{"params": weights, "peak": rate} for weights, rate in groups]


def _save(
    folder: Path, tagger: Tagger, average: Tagger, optimizer: torch.optim.Optimizer, done: int, step: int
) -> None:
    parts = {"last": tagger.tuned(), "average": average.tuned(), **optimizer.state_dict()["state"]}
    tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
    save_model(folder, _CHECKPOINT, 1, {"rounds": done, "steps": step}, tensors)


def _resume(
    folder: Path, tagger: Tagger, average: Tagger, optimizer: torch.optim.Optimizer
) -> tuple[int, int]:
    if not (folder / f"{_CHECKPOINT}.json").is_file():
        return 0, 0
    settings, tensors = load_model(folder, _CHECKPOINT, 1)
    parts: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        part, name = key.split("/")
        parts.setdefault(part, {})[name] = tensor.clone()
    tagger.load_state_dict(parts.pop("last"), strict=False)
    average.load_state_dict(parts.pop("average"), strict=False)
    optimizer.load_state_dict(
        optimizer.state_dict() | {"state": {int(n): state for n, state in parts.items()}}
    )
    return settings["rounds"], settings["steps"]
