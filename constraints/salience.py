"""A constraint family of our own: relations should be about what matters in their document."""

from collections.abc import Callable
from typing import Generic, TypeVar

from relextract.constraints.constraint import Constraint
from relextract.constraints.families import RelationOutcomes
from relextract.constraints.layout import Booleans, Floats

Outcomes = TypeVar("Outcomes", bound=RelationOutcomes)


class Salience(Constraint[Outcomes], Generic[Outcomes]):
    """The mean salience of each type's instances is at least `bound`.

    `measure` gives the salience [N] of all outcomes, from 0 to 1. Make it relative to the best that
    each document holds, so that one bound suits long documents and short ones.
    """

    bound, slack = 0.75, 50.0

    def __init__(
        self, measure: Callable[[Outcomes], Floats], bound: float | None = None, *, slack: float | None = None
    ) -> None:
        super().__init__(bound, slack=slack)
        self._measure = measure

    def feature(self, outcomes: Outcomes) -> Floats:
        return self._measure(outcomes) * outcomes.is_instance

    def among(self, outcomes: Outcomes) -> Booleans:
        return outcomes.is_instance
