"""Boosted trees as plain arrays, so that they are saved without a pickle and applied without scikit-learn."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_TREES = 250
_DEPTH = 5
_RATE = 0.03


@dataclass(frozen=True)
class Trees:
    """The nodes [M] of all trees, end to end. A leaf is its own left and right child."""

    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: NDArray[np.float64]
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    value: NDArray[np.float64]
    """A leaf's share of the log odds."""

    @classmethod
    def fit(cls, features: NDArray[np.float32], labels: NDArray[np.bool_], seed: int) -> Self:
        """Learn the probability of `labels` [T] from `features` [T, F]."""
        from sklearn.ensemble import GradientBoostingClassifier

        classifier = GradientBoostingClassifier(
            n_estimators=_TREES,
            learning_rate=_RATE,
            max_depth=_DEPTH,
            min_samples_leaf=30,
            max_features="sqrt",
            subsample=0.5,
            init="zero",
            random_state=seed % 2**32,
        )
        return cls.of(classifier.fit(features, labels))

    @classmethod
    def of(cls, classifier: Any) -> Self:
        """From a fitted binary `GradientBoostingClassifier` with `init="zero"`."""
        trees = [estimator.tree_ for estimator in classifier.estimators_[:, 0]]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes

        def joined(name: str) -> NDArray[Any]:
            return np.concatenate([getattr(tree, name).ravel() for tree in trees])

        def children(name: str) -> NDArray[np.int32]:
            local = joined(name)
            return np.where(local < 0, np.arange(len(local)), local + np.repeat(roots, sizes)).astype(
                np.int32
            )

        return cls(
            roots.astype(np.int32),
            joined("feature").clip(0).astype(np.int32),
            joined("threshold"),
            children("children_left"),
            children("children_right"),
            classifier.learning_rate * joined("value"),
        )

    def predict(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        """Probabilities [T] for `features` [T, F]."""
        nodes = np.tile(self.roots, (len(features), 1))
        for _ in range(_DEPTH):
            goes_left = np.take_along_axis(features, self.feature[nodes], 1) <= self.threshold[nodes]
            nodes = np.where(goes_left, self.left[nodes], self.right[nodes])
        probabilities: NDArray[np.float64] = 1 / (1 + np.exp(-self.value[nodes].sum(1)))
        return probabilities
