"""Fits the first pass: one logistic regression for each cue."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from relextract.detection.acts import Act
from relextract.detection.cues import BUCKETS, CUES, CueModel, phrase_buckets, phrase_weight, words_of
from relextract.detection.training.frames import FRAMED
from relextract.detection.training.talk import EXCHANGES, Talk

FOLDS = 4
_NEARBY = 4
_NEGATIVE_SHARE = 0.2
_INVERSE_PENALTY = 2.0


def general_words(talks: Sequence[Talk]) -> frozenset[str]:
    """Words that no one field owns: used in three domains, or in many exchanges on different subjects."""
    spread: dict[str, Counter[str]] = defaultdict(Counter)
    for talk in talks:
        if not talk.meeting.id.startswith(FRAMED):
            spread[talk.domain].update({word for text in talk.texts for word in words_of(text)})
    domains = Counter(word for counts in spread.values() for word, count in counts.items() if count >= 3)
    invented = spread[EXCHANGES]
    shared = {word for word, count in domains.items() if count >= 3 and invented[word] >= 2}
    return frozenset(shared | {word for word, count in invented.items() if count >= 8})


def _targets(talk: Talk) -> list[list[float]]:
    """[utterances, CUES], with NaN for what is unknown."""
    content = [bool(example.content) for example in talk.examples]
    rows = []
    for index, example in enumerate(talk.examples):
        known = (
            example.content,
            None if example.act is None else example.act is not Act.NONE,
            any(content[index + 1 : index + 1 + _NEARBY]),
            any(content[max(index - _NEARBY, 0) : index]),
        )
        rows.append([np.nan if target is None else float(target) for target in known])
    return rows


def fit_cues(talks: Sequence[Talk], seed: int) -> tuple[CueModel, list[Tensor]]:
    """The model, and each talk's scores [utterances, CUES] from a model that did not see that talk.

    Later stages learn from those scores, which are no better than a new meeting's will be.
    """
    words = general_words(talks)
    bags = [phrase_buckets(text, words) for talk in talks for text in talk.texts]
    sizes = [len(bag) for bag in bags]
    values = np.repeat([phrase_weight(size) for size in sizes], sizes)
    features = csr_matrix((values, np.concatenate(bags), np.cumsum([0, *sizes])), (len(bags), BUCKETS))
    targets = np.array([row for talk in talks for row in _targets(talk)])
    lengths = [len(talk.examples) for talk in talks]
    folds = np.repeat(np.arange(len(talks)) % FOLDS, lengths)
    drawn = np.random.default_rng(seed).random(len(bags)) < _NEGATIVE_SHARE
    drawn |= np.array([example.act is not None for talk in talks for example in talk.examples])

    weights, bias = np.zeros((FOLDS, BUCKETS, len(CUES))), np.zeros((FOLDS, len(CUES)))
    scores = np.zeros(targets.shape)
    for fold in range(FOLDS):
        for cue, target in enumerate(targets.T):
            rows = (folds != fold) & ((target == 1) | ((target == 0) & drawn))
            regression = LogisticRegression(
                C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.1, random_state=seed
            ).fit(features[rows], target[rows])
            weights[fold, :, cue], bias[fold, cue] = regression.coef_[0], regression.intercept_[0]
        scores[folds == fold] = features[folds == fold] @ weights[fold] + bias[fold]
    model = CueModel(words, torch.tensor(weights.mean(0)).float(), torch.tensor(bias.mean(0)).float())
    return model, list(torch.tensor(scores).float().split(lengths))
