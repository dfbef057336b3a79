"""Tunes the tagger, one round of meetings after another. An interrupted run resumes at its last round."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from relextract.community.training import seeded
from relextract.corpora.minutes import Minutes
from relextract.detection.tagger import Tagger
from relextract.records.tags import Tag
from relextract.resources.progress import progress
from relextract.resources.sentences import batches_by_length
from relextract.resources.stored import load_model, save_model
from relextract.training.examples import Example, Targets
from relextract.training.traps import GROUP as INVENTED

ROUNDS_IN_EPOCH = 4
_CHECKPOINT = "tagger-checkpoint"
_BATCH_TOKENS = 1536
_RATE, _HEAD_RATE, _LAYER_DECAY, _WARM_UP = 2e-4, 1e-3, 0.85, 60
_AVERAGED_STEPS = 400
_KEPT = {"working": (1.0, 0.4, 0.16), "formal": (0.6, 0.25, 0.08), INVENTED: (1.0, 1.0, 1.0)}
"""The share of passages to train on: those with a main item, with minor ones only, and with none."""
_LINE_WEIGHTS = (1, 1.5, 1.5, 1.5, 3, 2, 1.5, 1, 1, 1, 2.5, 2.5, 0.7)
_WORD_WEIGHTS = (2, 3, 3, 2, 1, 1, 0.3)


def fit_tagger(
    meetings: Sequence[Minutes], folder: Path, *, epochs: int, seed: int = 0, half: bool = False
) -> Tagger:
    """The moving average of the weights. `folder` gets a checkpoint, and each round's tagger."""
    # On a CPU, the fused attention's backward pass is the slower one.
    tagger = Tagger(attention_probs_dropout_prob=0.0, attn_implementation="eager").train()
    with torch.no_grad():
        tagger.get_parameter("line_head.bias").fill_(-3)
    average = deepcopy(tagger).eval()
    optimizer = torch.optim.AdamW(_parameter_groups(tagger), weight_decay=0.01, fused=True)
    done, step = _resume(folder, tagger, average, optimizer)
    targets = [Targets(minutes) for minutes in progress(meetings, "Marking targets")]
    for number in range(done, epochs * ROUNDS_IN_EPOCH):
        epoch, part = divmod(number, ROUNDS_IN_EPOCH)
        order = np.random.default_rng([seed, epoch]).permutation(len(targets))
        chosen = [targets[index] for index in np.array_split(order, ROUNDS_IN_EPOCH)[part]]
        rng = np.random.default_rng([seed, epoch, part])
        with seeded(int(rng.integers(2**31))):
            for batch in progress(list(_batches(chosen, rng)), f"Round {number + 1}"):
                step += 1
                for group in optimizer.param_groups:
                    # The rate depends on no total, so a run can be extended.
                    group["lr"] = group["peak"] * min(step / _WARM_UP, 1 / (1 + step / 2500))
                optimizer.zero_grad()
                loss(tagger, batch, half=half).backward()
                torch.nn.utils.clip_grad_norm_(tagger.tuned().values(), 1.0, foreach=True)
                optimizer.step()
                for kept, current in zip(average.tuned().values(), tagger.tuned().values(), strict=True):
                    kept.data.lerp_(current.data, max(1 / _AVERAGED_STEPS, 8 / (step + 8)))
        _save(folder, tagger, average, optimizer, number + 1, step)
        average.save(folder / f"round-{number + 1}")
    return average


def loss(tagger: Tagger, batch: Sequence[Example], *, half: bool = False) -> Tensor:
    """Cross-entropy summed over the targets that exist, so that a rare tag's examples count in full."""
    of_lines, of_words = tagger([example.lines for example in batch], half=half)
    total = torch.zeros(())
    for logits, parts, weights, scale in (
        (of_lines, [example.of_lines for example in batch], _LINE_WEIGHTS, 100),
        (of_words, [example.of_words for example in batch], _WORD_WEIGHTS, 1000),
    ):
        wanted = torch.from_numpy(np.concatenate(parts))
        weight = ~wanted.isnan() * torch.tensor(weights)
        total = (
            total
            + binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), weight, reduction="sum") / scale
        )
    return total


def _batches(meetings: Sequence[Targets], rng: np.random.Generator) -> Iterator[list[Example]]:
    pool = [(example, targets.minutes.group) for targets in meetings for example in targets.examples(rng)]
    main = np.array([e.of_lines[:, [Tag.OF_DECISION, Tag.OF_ACTION]].max() == 1 for e, _ in pool])
    any_item = np.array([e.of_lines[:, Tag.EVIDENCE].max() == 1 for e, _ in pool])
    shares = np.array([_KEPT[group] for _, group in pool])
    chances = np.select(
        [main, any_item], shares.T[:2], shares[:, 2] * _difficulty([e for e, _ in pool], any_item)
    )
    kept = [
        e
        for (e, group), chance in zip(pool, chances, strict=True)
        if group == INVENTED or rng.random() < chance
    ]
    kept += [document for targets in meetings for document in targets.documents(rng)]
    batches = list(
        batches_by_length(
            [sum(line.size for line in e.lines) + int(rng.integers(12)) for e in kept], _BATCH_TOKENS
        )
    )
    for index in rng.permutation(len(batches)):
        yield [kept[number] for number in batches[index]]


def _difficulty(examples: Sequence[Example], has_item: np.ndarray) -> np.ndarray:
    """[passage], from 0.3 to 2.4 with mean 1: how much a bag of n-grams takes it to hold an item."""
    from scipy.stats import rankdata
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    if has_item.all() or not has_item.any():
        return np.ones(len(examples))
    texts = [" ".join(f"t{word[0]}" for line in e.lines for word in line.words) for e in examples]
    bags = TfidfVectorizer(ngram_range=(1, 2), max_features=5000, sublinear_tf=True).fit_transform(texts)
    ranks = rankdata(LogisticRegression().fit(bags, has_item).decision_function(bags)[~has_item])
    difficulty = np.ones(len(examples))
    difficulty[~has_item] = 0.3 + 2.1 * (ranks / len(ranks)) ** 2
    return difficulty


def _parameter_groups(tagger: Tagger) -> list[dict[str, object]]:
    layers = [tagger.encoder.embeddings, *tagger.encoder.encoder.layer]
    rates = [(layer, _RATE * _LAYER_DECAY**depth) for depth, layer in enumerate(reversed(layers))]
    rates += [(head, _HEAD_RATE) for head in tagger.children() if head is not tagger.encoder]
    return [
        {"params": [weight for weight in part.parameters() if weight.requires_grad], "peak": rate}
        for part, rate in rates
    ]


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
