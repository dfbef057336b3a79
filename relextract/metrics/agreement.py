"""How far two labellings of arguments agree, on the arguments that both label."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def agreement(types: Mapping[Key, Hashable], classes: Mapping[Key, Hashable]) -> float | None:
    """Adjusted mutual information: 1 for the same grouping, 0 for chance. None for under two arguments."""
    from sklearn.metrics import adjusted_mutual_info_score

    first, second = _common(types, classes)
    return float(adjusted_mutual_info_score(first, second)) if len(first) > 1 else None


def stability(types: Mapping[Key, Hashable], others: Mapping[Key, Hashable]) -> float | None:
    """The adjusted Rand index: 1 for the same grouping, 0 for chance. None for under two arguments."""
    from sklearn.metrics import adjusted_rand_score

    first, second = _common(types, others)
    return float(adjusted_rand_score(first, second)) if len(first) > 1 else None


def _common(first: Mapping[Key, Hashable], second: Mapping[Key, Hashable]) -> tuple[list[str], list[str]]:
    keys = [key for key in first if key in second]
    return [str(first[key]) for key in keys], [str(second[key]) for key in keys]
