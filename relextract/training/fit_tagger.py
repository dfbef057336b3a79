"""Trains the tagger on passages of whole meetings, leaving out most of those where nothing happens."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from relextract.detection.tagger import Tagger
from relextract.records.tags import Tag
from relextract.training.examples import Example, Targets
from relextract.training.traps import GROUP as INVENTED
from relextract.training.tuning import FOR_TRAINING, tune

ROUNDS_IN_EPOCH = 4
_KEPT = {"working": (1.0, 0.4, 0.16), "formal": (0.6, 0.25, 0.08), INVENTED: (1.0, 1.0, 1.0)}
"""The share of passages to train on: those with a main item, with minor ones only, and with none."""


def fit_tagger(meetings: Sequence[Targets], folder: Path, *, epochs: int, seed: int = 0) -> Tagger:
    """Goes on from the checkpoint in `folder`, if there is one, until `epochs` are done in all."""
    tagger = Tagger(**FOR_TRAINING)
    with torch.no_grad():
        tagger.get_parameter("line_head.bias").fill_(-3)

    def examples(number: int) -> list[Example]:
        epoch, part = divmod(number, ROUNDS_IN_EPOCH)
        order = np.random.default_rng([seed, epoch]).permutation(len(meetings))
        chosen = [meetings[index] for index in np.array_split(order, ROUNDS_IN_EPOCH)[part]]
        return _passages(chosen, np.random.default_rng([seed, epoch, part]))

    return tune(tagger, examples, folder, rounds=epochs * ROUNDS_IN_EPOCH, seed=seed)


def _passages(meetings: Sequence[Targets], rng: np.random.Generator) -> list[Example]:
    pool = [(example, targets.minutes.group) for targets in meetings for example in targets.examples(rng)]
    main = np.array([e.of_lines[:, [Tag.OF_DECISION, Tag.OF_ACTION]].max() == 1 for e, _ in pool])
    any_item = np.array([e.of_lines[:, Tag.EVIDENCE].max() == 1 for e, _ in pool])
    shares = np.array([_KEPT[group] for _, group in pool])
    chances = np.select(
        [main, any_item], shares.T[:2], shares[:, 2] * _difficulty([e for e, _ in pool], any_item)
    )
    return [
        e
        for (e, group), chance in zip(pool, chances, strict=True)
        if group == INVENTED or rng.random() < chance
    ]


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
