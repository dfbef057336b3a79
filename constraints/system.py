"""Constraints evaluated on data: linear inequalities on the posterior's probabilities."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Booleans, Floats, Integers, Layout
from relextract.resources.errors import InputError

CORPUS = -1
"""The `item` of an inequality that sums over all items."""


@dataclass(frozen=True)
class Part:
    """One constraint's share of a `System`: its inequalities, and its `among` [N] if it has one."""

    constraint: Constraint[Any]
    rows: slice
    among: Floats | None


class System:
    """R inequalities `expectations(q) <= bounds` on probabilities q [K, N].

    `outcomes` is whatever the constraints' features take; `sizes` gives each item's number of
    outcomes. Features are computed once, here, so one system serves many projections.
    """

    def __init__(
        self,
        constraints: Sequence[Constraint[Any]],
        outcomes: Any,
        sizes: Sequence[int] | Integers,
        *,
        variables: int = 1,
    ) -> None:
        check_constraints(constraints)
        self.layout = Layout(sizes)
        self.variables = variables
        # A feature that is bounded for each variable apart is stored once, as one of the S columns of
        # `_separate` [N, S]; `_separate_rows` [K, S] gives the K inequalities that it stands for.
        empty = sparse.csr_array((0, self.layout.outcomes))
        pooled, separate = [empty], [empty]
        pooled_rows, separate_rows = [np.zeros((1, 0), np.int64)], [np.zeros((variables, 0), np.int64)]
        bounds, slacks, items = [np.zeros(0)], [np.zeros(0)], [np.zeros(0, np.int64)]
        self.parts: list[Part] = []
        count = 0
        for constraint in constraints:
            matrix, bound, item, among = _inequalities(constraint, outcomes, self.layout)
            copies = 1 if constraint.pooled else variables
            rows = count + np.arange(copies * len(item)).reshape(copies, len(item))
            (pooled if constraint.pooled else separate).append(matrix)
            (pooled_rows if constraint.pooled else separate_rows).append(rows)
            bounds.append(np.full(rows.size, bound))
            slacks.append(np.full(rows.size, float(constraint.slack)))
            items.append(np.tile(item, copies))
            self.parts.append(Part(constraint, slice(count, count + rows.size), among))
            count += rows.size
        self.bounds: Floats = np.concatenate(bounds)
        self.slacks: Floats = np.concatenate(slacks)
        self.item: Integers = np.concatenate(items)
        self._pooled = sparse.csr_array(sparse.vstack(pooled).T)
        self._separate = sparse.csr_array(sparse.vstack(separate).T)
        self._pooled_rows = np.concatenate(pooled_rows, axis=1)[0]
        self._separate_rows = np.concatenate(separate_rows, axis=1)

    def expectations(self, probabilities: Floats) -> Floats:
        """The left-hand sides [R] under probabilities [K, N]."""
        values = np.empty(len(self.bounds))
        values[self._pooled_rows] = self._pooled.T @ probabilities.sum(0)
        values[self._separate_rows] = np.asarray(self._separate.T @ probabilities.T).T
        return values

    def penalties(self, multipliers: Floats) -> Floats:
        """What multipliers [R] take from each logit: [K, N]."""
        separate = np.asarray(self._separate @ multipliers[self._separate_rows].T)
        total: Floats = np.add(separate.T, self._pooled @ multipliers[self._pooled_rows], order="C")
        return total

    def coefficients(self, variable: Integers, outcome: Integers, rows: Integers) -> sparse.csr_array:
        """The coefficients of E entries of q in the inequalities `rows`: [E, len(rows)]."""
        column = np.full(len(self.bounds), -1)
        column[rows] = np.arange(len(rows))
        pooled = self._pooled[outcome]
        result = _renumbered(pooled, column[self._pooled_rows][pooled.indices], len(rows))
        if ((separate_column := column[self._separate_rows]) >= 0).any():
            separate = self._separate[outcome]
            of_entry = np.repeat(variable, np.diff(separate.indptr))
            result = result + _renumbered(separate, separate_column[of_entry, separate.indices], len(rows))
        return result

    def subset(self, items: Booleans) -> tuple["System", Integers, Booleans]:
        """For the solver: the system of some items [D], the indices of its outcomes, and its rows [R].

        The sums over items stay for the sake of their multipliers; their bounds lose their meaning.
        """
        rows = (self.item == CORPUS) | items[self.item]
        outcomes = np.flatnonzero(items[self.layout.item])
        new_row = np.cumsum(rows) - 1

        def restricted(matrix: sparse.csr_array, row_of: Integers) -> tuple[sparse.csr_array, Integers]:
            kept, matrix = np.atleast_2d(rows[row_of])[0], matrix[outcomes]
            columns = (np.cumsum(kept) - 1)[matrix.indices]
            entries = (matrix.data, columns, matrix.indptr)
            return sparse.csr_array(entries, (len(outcomes), int(kept.sum()))), new_row[row_of[..., kept]]

        part = copy(self)
        part.layout, part.parts = Layout(self.layout.sizes[items]), []
        part.bounds, part.slacks = self.bounds[rows], self.slacks[rows]
        part.item = np.where(self.item == CORPUS, CORPUS, (np.cumsum(items) - 1)[self.item])[rows]
        part._pooled, part._pooled_rows = restricted(self._pooled, self._pooled_rows)
        part._separate, part._separate_rows = restricted(self._separate, self._separate_rows)
        return part, outcomes, rows

    def corpus_multipliers(self, multipliers: Floats) -> dict[str, Floats]:
        """By name, the multipliers that carry over to new data: those of the sums over items."""
        return {
            p.constraint.name: multipliers[p.rows].copy() for p in self.parts if not p.constraint.per_item
        }

    def expand(self, corpus_multipliers: Mapping[str, Floats]) -> Floats:
        """The inverse of `corpus_multipliers`: multipliers [R], zero for the constraints not named."""
        multipliers = np.zeros(len(self.bounds))
        for part in self.parts:
            values = corpus_multipliers.get(part.constraint.name)
            if values is None:
                continue
            if np.shape(values) != multipliers[part.rows].shape:
                raise InputError(
                    f"constraint {part.constraint.name}: has {np.size(values)} multipliers, but its feature "
                    f"now needs {multipliers[part.rows].size}; return the same columns for any data, and set "
                    "`pooled` if the number of variables, such as a chain's steps, changes between batches"
                )
            multipliers[part.rows] = values
        return multipliers


def check_constraints(constraints: Sequence[Constraint[Any]]) -> None:
    """Raise an `InputError` unless these are valid constraints with distinct names."""
    seen = set()
    for constraint in constraints:
        if not isinstance(constraint, Constraint):
            raise InputError(f"expected an instance of a Constraint subclass, not {constraint!r}")
        constraint.validate()
        if constraint.name in seen:
            raise InputError(f"two constraints are named {constraint.name!r}; set `name` on one of them")
        seen.add(constraint.name)


def _renumbered(matrix: sparse.csr_array, columns: Integers, width: int) -> sparse.csr_array:
    """The matrix with each stored entry moved to a new column, or dropped where that is -1."""
    kept = columns >= 0
    ends = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr]
    return sparse.csr_array((matrix.data[kept], columns[kept], ends), (matrix.shape[0], width))


def _inequalities(
    constraint: Constraint[Any], outcomes: Any, layout: Layout
) -> tuple[sparse.csr_array, float, Integers, Floats | None]:
    """Rows [S, N] and their common upper bound, each row's item, and the constraint's `among`."""
    sign = 1.0 if constraint.sense == "<=" else -1.0
    feature = _as_matrix(constraint, "feature", constraint.feature(outcomes), layout)
    columns = feature.shape[1]
    among = constraint.among(outcomes)
    if among is not None:
        weights = _as_matrix(constraint, "among", among, layout).toarray()
        if constraint.per_item or weights.shape[1] != 1 or weights.min() < 0:
            raise InputError(
                f"constraint {constraint.name}: `among` must have shape [{layout.outcomes}], "
                "must not be negative, and cannot be combined with per_item"
            )
        # E[f] / E[w] <= b is the linear E[f - b w] <= 0.
        shifted = sparse.csr_array(sign * (feature.toarray() - constraint.bound * weights).T)
        return shifted, 0.0, np.full(columns, CORPUS), weights[:, 0]
    bound = sign * constraint.bound
    if not constraint.per_item:
        return sparse.csr_array(sign * feature.T), bound * layout.items, np.full(columns, CORPUS), None
    # One inequality for each item and column, leaving out those that read 0 <= bound.
    keys = layout.item[feature.row] * columns + feature.col
    used = np.unique(keys) if bound >= 0 else np.arange(layout.items * columns)
    entries = (sign * feature.data, (np.searchsorted(used, keys), feature.row))
    return sparse.csr_array(entries, (len(used), layout.outcomes)), bound, used // max(columns, 1), None


def _as_matrix(constraint: Constraint[Any], method: str, values: Any, layout: Layout) -> sparse.coo_array:
    prefix = f"constraint {constraint.name}: `{method}`"
    if hasattr(values, "detach"):
        values = values.detach().cpu().to_dense().numpy()
    try:
        convert: Any = sparse.coo_array if sparse.issparse(values) else np.asarray
        values = convert(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{prefix} must return numbers ({error})") from error
    if values.ndim not in (1, 2) or values.shape[0] != layout.outcomes:
        raise InputError(
            f"{prefix} returned shape {list(values.shape)}, expected [{layout.outcomes}] or "
            f"[{layout.outcomes}, M]; give one value or one row for every outcome of every item"
        )
    matrix = sparse.coo_array(values.reshape(layout.outcomes, 1) if values.ndim == 1 else values)
    if not np.isfinite(matrix.data).all():
        raise InputError(f"{prefix} returned NaN or infinity")
    return matrix
