"""The paper's four families, restated so that they can all hold when types are rare.

The paper bounds each type apart, which makes a type a slot that every document must fill. These bound
the sum over types, and ask no more of a document than it has room for.
"""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from relextract.constraints.constraint import Constraint
from relextract.constraints.families import (
    Discourse,
    Prevalence,
    RelationOutcomes,
    Syntactic,
    Thresholds,
    paper_constraints,
)
from relextract.constraints.layout import Booleans, Floats, Layout


class DocumentOutcomes(RelationOutcomes, Protocol):
    """Outcomes that know which document they belong to."""

    @property
    def layout(self) -> Layout: ...


class PooledSyntactic(Syntactic):
    """At least this share of all instances match a syntactic pattern."""

    name, pooled = Syntactic.name, True

    def among(self, outcomes: RelationOutcomes) -> Booleans:
        return outcomes.is_instance


class PooledDiscourse(Discourse):
    """At least this share of all instances come from the last quarter of their document."""

    name, pooled = Discourse.name, True


class ScaledPrevalence(Constraint[DocumentOutcomes]):
    """Instances fill at least this share of the room: a document's arguments, or its `variables` if fewer."""

    name, pooled, slack = Prevalence.name, True, Prevalence.slack

    def __init__(self, variables: int, bound: float, *, slack: float | None = None) -> None:
        super().__init__(bound, slack=slack)
        self._variables = variables

    def feature(self, outcomes: DocumentOutcomes) -> Booleans:
        return outcomes.is_instance

    def among(self, outcomes: DocumentOutcomes) -> Floats:
        spans = np.stack([outcomes.layout.item, outcomes.argument_start, outcomes.argument_end])
        documents = np.unique(spans[:, outcomes.is_instance], axis=1)[0]
        room = np.minimum(np.bincount(documents, minlength=outcomes.layout.items), self._variables)
        # Each variable takes one outcome, so whatever they choose, their shares add up to the room.
        return outcomes.layout.spread(room / self._variables)


def scaled_constraints(
    thresholds: Thresholds, variables: int, *, without: Iterable[str] = ()
) -> list[Constraint[DocumentOutcomes]]:
    """`paper_constraints` with these in place of the three that sum over the corpus."""
    restated: list[Constraint[DocumentOutcomes]] = [
        PooledSyntactic(thresholds.syntactic, slack=thresholds.syntactic_slack),
        ScaledPrevalence(variables, thresholds.prevalence, slack=thresholds.prevalence_slack),
        PooledDiscourse(thresholds.discourse, slack=thresholds.discourse_slack),
    ]
    by_name = {constraint.name: constraint for constraint in restated}
    return [by_name.get(paper.name, paper) for paper in paper_constraints(thresholds, without=without)]
