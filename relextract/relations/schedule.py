"""The settings of SVI."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from relextract.resources.errors import InputError

EPOCHS = 30
LEAST_STEPS = 100


@dataclass(frozen=True)
class Schedule:
    """Adam's first `learning_rate`, documents in a step, and `steps`: by default `EPOCHS` epochs' worth."""

    steps: int | None = None
    learning_rate: float = 0.2
    batch_size: int = 64

    def __post_init__(self) -> None:
        check_whole("steps", 1 if self.steps is None else self.steps, 1)
        check_whole("batch_size", self.batch_size, 1)
        if not isinstance(self.learning_rate, Real) or not 0 < self.learning_rate < math.inf:
            raise InputError(f"learning_rate must be a positive number, not {self.learning_rate!r}")

    def steps_for(self, documents: int) -> int:
        return self.steps or max(LEAST_STEPS, EPOCHS * documents // self.batch_size)


def check_whole(name: str, value: object, least: int) -> None:
    """Raise an `InputError` unless `value` is a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
