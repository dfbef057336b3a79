"""A fitted logistic regression over named features."""

import math
from collections.abc import Mapping
from dataclasses import dataclass


def logit(probability: float) -> float:
    """Bounded, so that no one overconfident score outweighs every other feature."""
    bounded = min(max(float(probability), 0.005), 0.995)
    return math.log(bounded / (1 - bounded))


@dataclass(frozen=True)
class Logistic:
    weights: dict[str, float]
    bias: float

    def score(self, features: Mapping[str, float]) -> float:
        return self.bias + sum(weight * features[name] for name, weight in self.weights.items())

    def probability(self, features: Mapping[str, float]) -> float:
        return 0.5 + 0.5 * math.tanh(self.score(features) / 2)
