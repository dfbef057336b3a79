"""One batch's projection, for outcomes that an item's variables share and for those that they do not.

Both kinds work on tables [D, K, C]: items, variables and categories.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Booleans, Floats
from relextract.constraints.projection import project
from relextract.constraints.reports import TOLERANCE, ConstraintReport, report
from relextract.constraints.system import CORPUS, System
from relextract.resources.errors import InputError

Inference = Callable[[Floats], tuple[Floats, float]]
"""From penalties [D, K, C] to the tilted marginals [D, K, C] and the summed log normaliser."""

_EXACT = 1e-6


class Problem(ABC):
    """A `system`, and after `solve` its `multipliers` [R] and the `expectations` [R] that they give."""

    system: System
    multipliers: Floats
    expectations: Floats

    @abstractmethod
    def solve(self, start: Mapping[str, Floats], *, freeze_corpus: bool) -> Floats:
        """Find the multipliers, and return what they take from each logit: [D, K, C]."""

    @abstractmethod
    def report(self) -> tuple[ConstraintReport, ...]:
        """The constraints at the latest solution."""


class SharedProblem(Problem):
    """Independent variables with one list of outcomes: `possible` [D, C]. Solved by `project`."""

    def __init__(
        self, constraints: Sequence[Constraint[Any]], outcomes: Any, possible: Booleans, logits: Floats
    ) -> None:
        self.system = System(constraints, outcomes, possible.sum(1), variables=logits.shape[1])
        self._possible, self._logits = possible, logits.swapaxes(0, 1)
        self._gap = TOLERANCE * min((c.slack for c in constraints if c.per_item and c.slack), default=1)

    def solve(self, start: Mapping[str, Floats], *, freeze_corpus: bool) -> Floats:
        system, gap = self.system, self._gap if freeze_corpus else _EXACT * self.system.layout.items
        logits = self._logits[:, self._possible]
        solved = project(logits, system, start=system.expand(start), freeze_corpus=freeze_corpus, gap=gap)
        self._probabilities, self.multipliers = solved.probabilities, solved.multipliers
        self.expectations = system.expectations(solved.probabilities)
        penalties = np.zeros_like(self._logits)
        penalties[:, self._possible] = system.penalties(solved.multipliers)
        return penalties.swapaxes(0, 1)

    def report(self) -> tuple[ConstraintReport, ...]:
        return report(self.system, self._probabilities, self.multipliers)


class SeparateProblem(Problem):
    """Variables with their own outcomes, `possible` [D, K, C], which may depend on each other.

    The dual is to minimise log Z(m) + b'm over 0 <= m <= slacks. Its gradient, b - A'q, needs only
    the marginals q, so L-BFGS-B solves it over any exact inference, such as forward-backward.
    """

    def __init__(
        self, constraints: Sequence[Constraint[Any]], outcomes: Any, possible: Booleans, infer: Inference
    ) -> None:
        sizes = possible.sum((1, 2))
        if not sizes.any():
            raise InputError("the mask leaves nothing to constrain in this batch")
        self.system = System(constraints, outcomes, sizes[sizes > 0], variables=possible.shape[1])
        self._possible, self._infer, self._variable = possible, infer, np.nonzero(possible)[1]
        self._outcome, rows = np.arange(len(self._variable)), np.arange(len(self.system.bounds))
        self._coefficients = self.system.coefficients(self._variable, self._outcome, rows)  # [N, R]

    def solve(self, start: Mapping[str, Floats], *, freeze_corpus: bool) -> Floats:
        from scipy.optimize import Bounds, minimize

        system = self.system
        multipliers = np.clip(system.expand(start), 0, system.slacks)
        free = (system.item != CORPUS) | (not freeze_corpus)

        def dual(values: Floats) -> tuple[float, Floats]:
            multipliers[free] = values
            log_normaliser = self._move_to(multipliers)
            gradient = system.bounds - self.expectations
            return log_normaliser + float(multipliers @ system.bounds), gradient[free]

        if free.any():
            options: Any = {"ftol": 0, "gtol": TOLERANCE / 10 if freeze_corpus else _EXACT, "maxiter": 2000}
            box = Bounds(0, system.slacks[free])
            found = minimize(
                dual, multipliers[free], jac=True, method="L-BFGS-B", bounds=box, options=options
            )
            multipliers[free] = found.x
        self._move_to(multipliers)
        return self._penalties

    def report(self) -> tuple[ConstraintReport, ...]:
        probabilities = np.zeros((self.system.variables, len(self._outcome)))
        probabilities[self._variable, self._outcome] = self._marginals
        return report(self.system, probabilities, self.multipliers)

    def _move_to(self, multipliers: Floats) -> float:
        self.multipliers, self._penalties = multipliers, np.zeros(self._possible.shape)
        self._penalties[self._possible] = self._coefficients @ multipliers
        marginals, log_normaliser = self._infer(self._penalties)
        self._marginals = marginals[self._possible]
        self.expectations = self._coefficients.T @ self._marginals
        return log_normaliser
