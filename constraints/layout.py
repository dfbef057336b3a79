"""Categorical variables with different numbers of outcomes, stored end to end without padding.

Dimension names, here and in the rest of the package: D items, N outcomes of all items together,
K variables per item, R inequalities.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from relextract.resources.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]

# exp() of anything lower is a denormal or close to one, which is slow and adds nothing.
_LOWEST_LOG = -200.0


class Layout:
    """Item d owns `sizes[d]` consecutive outcomes, from `starts[d]`; outcome n belongs to `item[n]`."""

    def __init__(self, sizes: Sequence[int] | Integers) -> None:
        self.sizes: Integers = np.asarray(sizes, dtype=np.int64)
        if self.sizes.ndim != 1 or not len(self.sizes) or self.sizes.min() < 1:
            raise InputError("there must be at least one item, and every item needs at least one outcome")
        self.starts: Integers = np.cumsum(self.sizes) - self.sizes
        self.item: Integers = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.items = len(self.sizes)
        self.outcomes = len(self.item)

    def sum(self, values: Floats) -> Floats:
        """Add up each item's values: [..., N] to [..., D]."""
        return np.add.reduceat(values, self.starts, axis=-1)

    def max(self, values: Floats) -> Floats:
        """Each item's largest value: [..., N] to [..., D]."""
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def spread(self, values: Floats) -> Floats:
        """Give every outcome its item's value: [..., D] to [..., N]."""
        return np.repeat(values, self.sizes, axis=-1)

    def softmax(self, logits: Floats) -> tuple[Floats, Floats]:
        """Probabilities [..., N], and each variable's log normaliser [..., D]."""
        peak = self.max(logits)
        weights = self.spread(peak)
        np.subtract(logits, weights, out=weights)
        np.exp(np.maximum(weights, _LOWEST_LOG, out=weights), out=weights)
        total = self.sum(weights)
        weights *= self.spread(1 / total)
        return weights, peak + np.log(total)
