"""The four constraint families of Wang and Cardie (2012, section 5.2), for any relation model.

An item is a document, its K variables are the relation types, and its outcomes are the candidate
indicator-argument pairs and one "no instance".
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Protocol

import numpy as np
from scipy import sparse

from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Booleans, Integers
from relextract.resources.errors import InputError, check_choice

FAMILIES = ("syntactic", "prevalence", "occurrence", "discourse")
SEGMENTS = 4


class RelationOutcomes(Protocol):
    """What the families read: arrays [N]. Tokens are counted from the start of their own document.

    Where `is_instance` is false the outcome is "no instance", and the other values are ignored.
    """

    @property
    def is_instance(self) -> Booleans: ...
    @property
    def matches_pattern(self) -> Booleans: ...
    @property
    def segment(self) -> Integers: ...
    @property
    def indicator_token(self) -> Integers: ...
    @property
    def argument_start(self) -> Integers: ...
    @property
    def argument_end(self) -> Integers: ...


class Syntactic(Constraint[RelationOutcomes]):
    """Each type has an instance that matches a syntactic pattern in at least this share of documents."""

    bound, slack = 0.8, 20.0

    def feature(self, outcomes: RelationOutcomes) -> Booleans:
        return outcomes.is_instance & outcomes.matches_pattern


class Prevalence(Constraint[RelationOutcomes]):
    """Each type has an instance in at least this share of documents."""

    bound, slack = 0.8, 10.0

    def feature(self, outcomes: RelationOutcomes) -> Booleans:
        return outcomes.is_instance


class Discourse(Constraint[RelationOutcomes]):
    """At least this share of each type's instances come from the last quarter of their document."""

    bound, slack = 0.5, 10.0

    def feature(self, outcomes: RelationOutcomes) -> Booleans:
        in_last_quarter: Booleans = outcomes.segment == SEGMENTS - 1
        return outcomes.is_instance & in_last_quarter

    def among(self, outcomes: RelationOutcomes) -> Booleans:
        return outcomes.is_instance


class _Occurrence(Constraint[RelationOutcomes]):
    # Nearly hard: the slack outbids what the other families and the likelihood offer for one more use.
    sense, per_item, pooled, slack = "<=", True, True, 200.0


class IndicatorOccurrence(_Occurrence):
    """A word is the indicator of at most this many types."""

    bound = 2.0

    def feature(self, outcomes: RelationOutcomes) -> sparse.coo_array:
        return _ones(outcomes, outcomes.indicator_token, outcomes.indicator_token + 1)


class WordOccurrence(_Occurrence):
    """A word is part of the argument of at most this many types."""

    bound = 2.0

    def feature(self, outcomes: RelationOutcomes) -> sparse.coo_array:
        return _ones(outcomes, outcomes.argument_start, outcomes.argument_end)


class SpanOccurrence(_Occurrence):
    """A whole span is the argument of at most this many types."""

    bound = 1.0

    def feature(self, outcomes: RelationOutcomes) -> sparse.coo_array:
        keys = outcomes.argument_start * (outcomes.argument_end.max() + 1) + outcomes.argument_end
        span = np.unique(keys, return_inverse=True)[1]
        return _ones(outcomes, span, span + 1)


def _ones(outcomes: RelationOutcomes, start: Integers, end: Integers) -> sparse.coo_array:
    """A matrix [N, M] in which each instance's row has ones from `start` up to `end`."""
    lengths = np.where(outcomes.is_instance, end - start, 0)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    columns = np.arange(len(rows)) + (start - (np.cumsum(lengths) - lengths))[rows]
    return sparse.coo_array((np.ones(len(rows)), (rows, columns)), (len(lengths), columns.max(initial=0) + 1))


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """The families' bounds, which default to the paper's, and their slacks, which the paper lacks."""

    syntactic: float = Syntactic.bound
    prevalence: float = Prevalence.bound
    discourse: float = Discourse.bound
    indicator_uses: float = IndicatorOccurrence.bound
    word_uses: float = WordOccurrence.bound
    span_uses: float = SpanOccurrence.bound
    syntactic_slack: float = Syntactic.slack
    prevalence_slack: float = Prevalence.slack
    discourse_slack: float = Discourse.slack
    occurrence_slack: float = _Occurrence.slack

    def __post_init__(self) -> None:
        for name, value in ((field.name, getattr(self, field.name)) for field in fields(self)):
            if name in FAMILIES and not 0 <= value <= 1:
                raise InputError(f"the {name} threshold is a share from 0 to 1, not {value}")
            if not 0 <= value < np.inf:
                raise InputError(f"{name.replace('_', ' ')} must be finite and at least 0, not {value}")


def paper_constraints(
    thresholds: Thresholds | None = None, *, without: Iterable[str] = ()
) -> list[Constraint[RelationOutcomes]]:
    """The paper's constraints, less the families named in `without`."""
    limits = thresholds or Thresholds()
    dropped = [without] if isinstance(without, str) else list(without)
    for name in dropped:
        check_choice("constraint family", name, FAMILIES)
    families: dict[str, list[Constraint[RelationOutcomes]]] = {
        "syntactic": [Syntactic(limits.syntactic, slack=limits.syntactic_slack)],
        "prevalence": [Prevalence(limits.prevalence, slack=limits.prevalence_slack)],
        "occurrence": [
            IndicatorOccurrence(limits.indicator_uses, slack=limits.occurrence_slack),
            WordOccurrence(limits.word_uses, slack=limits.occurrence_slack),
            SpanOccurrence(limits.span_uses, slack=limits.occurrence_slack),
        ],
        "discourse": [Discourse(limits.discourse, slack=limits.discourse_slack)],
    }
    return [constraint for name in FAMILIES if name not in dropped for constraint in families[name]]
