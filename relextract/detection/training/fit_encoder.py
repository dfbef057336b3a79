"""Tunes the act encoder on utterances drawn evenly from every domain, with hard negatives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from relextract.detection.acts import Act
from relextract.detection.encoder import ACT, CONTENT, REVISION, ActEncoder
from relextract.detection.training.descent import descend
from relextract.detection.training.talk import EXCHANGES, Example, Talk
from relextract.detection.training.variation import (
    run_together,
    swap_topic,
    topic_words,
    unpunctuated,
    with_opener,
)
from relextract.resources.progress import progress

_DRILLS = "drills"
BATCH = {
    (EXCHANGES, "revision"): 1,
    (EXCHANGES, "content"): 5,
    (EXCHANGES, "act"): 5,
    (EXCHANGES, "other"): 9,
    (_DRILLS, "statement"): 2,
    (_DRILLS, "act"): 4,
    (_DRILLS, "other"): 2,
    ("ami", "content"): 2,
    ("ami", "labelled"): 2,
    ("ami", "other"): 3,
    ("icsi", "content"): 1,
    ("icsi", "labelled"): 1,
    ("icsi", "other"): 1,
    ("zoom", "content"): 1,
    ("zoom", "labelled"): 2,
    ("zoom", "other"): 2,
}
"""How many utterances of each domain and kind make a batch."""

_LEARNING_RATE = 1.5e-3
_WARM_UP = 30
_COOL_DOWN = 400
_LIKELY_WEIGHT = 0.4
_DOUBTFUL = 0.2
_DRILL_KINDS: dict[Act | None, str] = {Act.STATEMENT: "statement", Act.NONE: "other"}
UNKNOWN = -100


def _kind(talk: Talk, example: Example) -> str:
    if example.revision:
        return "revision"
    if example.content:
        return "content"
    if talk.domain == EXCHANGES:
        return "other" if example.act is Act.NONE else "act"
    return "other" if example.act is None else "labelled"


class Sampler:
    """Draws varied batches. Negatives come the more often, the more the first pass likes them."""

    def __init__(
        self,
        talks: Sequence[Talk],
        cues: Sequence[Tensor],
        drills: Sequence[Talk],
        general: frozenset[str],
        seed: int,
    ) -> None:
        self.random, self.general = Random(seed), general
        self.topics = topic_words(talks, general)
        self.pools: dict[tuple[str, str], list[tuple[Talk, int]]] = defaultdict(list)
        self.doubtful: set[str] = set()
        weights: dict[tuple[str, str], list[float]] = defaultdict(list)
        for talk in drills:
            for index, example in enumerate(talk.examples):
                key = (_DRILLS, _DRILL_KINDS.get(example.act, "act"))
                self.pools[key].append((talk, index))
                weights[key].append(1.0)
        for talk, scores in zip(talks, cues, strict=True):
            content, act = scores.sigmoid().T[:2]
            for index, hardness in enumerate((0.01 + content + 0.1 * act).tolist()):
                example = talk.examples[index]
                if example.likely_act is Act.NONE and hardness > _DOUBTFUL:
                    # "We'll use rubber" is tagged as informing, and may state a decision all the same.
                    self.doubtful.add(example.text)
                if example.text and (example.content is not None or example.act is not None):
                    key = (talk.domain, _kind(talk, example))
                    self.pools[key].append((talk, index))
                    evenly = key[1] != "other"
                    weights[key].append(1.0 if evenly else hardness + 0.1 * (example.act is not None))
        self.cumulative = {key: list(accumulate(values)) for key, values in weights.items()}

    def batch(self) -> list[Example]:
        return [
            self._varied(talk, index)
            for key, count in BATCH.items()
            if key in self.pools
            for talk, index in self.random.choices(self.pools[key], cum_weights=self.cumulative[key], k=count)
        ]

    def _varied(self, talk: Talk, index: int) -> Example:
        chance, example = self.random.random, talk.examples[index]
        invented = talk.domain == EXCHANGES
        if invented and chance() < 0.15:
            start = max(index - self.random.randint(0, 1), 0)
            example = run_together(talk.examples[start : start + self.random.randint(2, 3)])
            example = replace(example, text=unpunctuated(example.text))
        if invented:
            # Real minutes leave out much that sounds decided. Fitting both would teach the domain.
            example = replace(example, content=None)
        elif example.text in self.doubtful:
            example = replace(example, likely_act=None)
        text = example.text
        if chance() < (0.25 if invented else 0.5):
            text = swap_topic(text, self.general, self.topics, self.random)
        if invented and chance() < 0.2:
            text = with_opener(text, self.random)
        return replace(example, text=unpunctuated(text) if chance() < 0.15 else text)


def class_loss(logits: Tensor, targets: Sequence[int | None]) -> Tensor:
    """Summed cross-entropy over the rows of `logits` [rows, classes] whose target is known."""
    known = torch.tensor([UNKNOWN if target is None else target for target in targets])
    return functional.cross_entropy(logits, known, reduction="sum", label_smoothing=0.03)


def flag_loss(logits: Tensor, targets: Sequence[bool | None]) -> Tensor:
    """The same for yes-or-no targets, from `logits` [rows]."""
    known = torch.tensor([float(target is not None) for target in targets])
    values = torch.tensor([float(bool(target)) for target in targets])
    return functional.binary_cross_entropy_with_logits(logits, values, known, reduction="sum")


def _rate(step: int, steps: int) -> float:
    return min((step + 1) / _WARM_UP, 1, (steps - step) / _COOL_DOWN)


def fit_encoder(sampler: Sampler, steps: int, bfloat16: bool) -> ActEncoder:
    """Adapters start from torch's global generator, which the caller seeds."""
    encoder = ActEncoder()
    encoder.tune_in_bfloat16 = bfloat16
    optimizer = torch.optim.AdamW(encoder.parameters(), _LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: _rate(step, steps))
    for _ in progress(range(steps), "Tuning the encoder"):
        batch = sampler.batch()
        readings = encoder(encoder.tokenize([example.text for example in batch]))
        likely = [example.likely_act if example.act is None else None for example in batch]
        loss = (
            class_loss(readings[:, ACT], [example.act for example in batch])
            + _LIKELY_WEIGHT * class_loss(readings[:, ACT], likely)
            + flag_loss(readings[:, CONTENT], [example.content for example in batch])
            + flag_loss(readings[:, REVISION], [example.revision for example in batch])
        )
        descend(encoder, loss / len(batch), schedule)
    return encoder
