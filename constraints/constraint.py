"""A constraint: a feature of outcomes, a bound on its expectation, and a slack."""

import math
import re
from abc import ABC, abstractmethod
from typing import Any, Generic, Literal, TypeVar

from relextract.resources.errors import InputError

Outcomes = TypeVar("Outcomes", contravariant=True)


class Constraint(ABC, Generic[Outcomes]):
    """Bounds the posterior expectation of `feature`. A subclass writes that one method.

    The data is a list of items (documents, say). Each item has its own list of outcomes, and K
    categorical variables that each choose one of them. By default the feature's mean over items
    is bounded, for each of the K variables apart. Class attributes change that:

    - `sense`: ">=" or "<=".
    - `per_item`: bound the expectation in every item, not its mean over items.
    - `pooled`: bound the sum over the K variables, not each of them.
    - `name`: for reports and saved models. It defaults to the class name in lower case.

    `slack` is the price, in nats, of missing the bound by one unit in one item, and so the largest
    value that a multiplier can take. `bound` and `slack` may also be given as class attributes.
    """

    sense: Literal[">=", "<="] = ">="
    per_item: bool = False
    pooled: bool = False
    name: str
    bound: float
    slack: float = 10.0

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower()

    def __init__(self, bound: float | None = None, *, slack: float | None = None) -> None:
        if bound is not None:
            self.bound = float(bound)
        if slack is not None:
            self.slack = float(slack)
        self.validate()

    @abstractmethod
    def feature(self, outcomes: Outcomes) -> Any:
        """The value of each of the N outcomes of all items: shape [N], or [N, M] for M bounds at once.

        A list, a NumPy array, a tensor or a SciPy sparse array.
        """

    def among(self, outcomes: Outcomes) -> Any:
        """Override to bound a share: E[feature] / E[among], with `among` of shape [N] and not negative."""
        return None

    def validate(self) -> None:
        """Raise an `InputError` unless the bound, slack and sense make sense."""
        if not math.isfinite(getattr(self, "bound", math.nan)):
            raise InputError(
                f"constraint {self.name}: needs a finite bound, as in {type(self).__name__}(0.5)"
            )
        if not 0 <= self.slack < math.inf:
            raise InputError(f"constraint {self.name}: slack must be finite and at least 0, not {self.slack}")
        if self.sense not in (">=", "<="):
            raise InputError(f"constraint {self.name}: sense must be '>=' or '<=', not {self.sense!r}")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.bound:g}, slack={self.slack:g})"
