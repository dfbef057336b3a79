import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax

from relextract.constraints import Constraint, System, format_reports, project, report
from relextract.resources.errors import InputError


class Given(Constraint):
    """A constraint whose feature is a stored array."""

    def __init__(self, values, bound, *, slack=10, weights=None, **attributes):
        self.values, self.weights = values, weights
        vars(self).update(attributes)
        super().__init__(bound, slack=slack)

    def feature(self, outcomes):
        return self.values

    def among(self, outcomes):
        return self.weights


def random_problem(seed, *, items=3, variables=2, scale=2.0, slack=5.0):
    generator = np.random.default_rng(seed)
    sizes = generator.integers(1, 5, items)
    constraints = []
    for index in range(4):
        per_item, shape = index % 2 == 1, (sizes.sum(), generator.integers(1, 3))
        constraints.append(
            Given(
                generator.integers(0, 3, shape) * (generator.random(shape) < 0.7),
                generator.uniform(0, 1.5),
                slack=generator.uniform(0.1, 1) * slack,
                weights=generator.random(shape[0]) if index == 2 else None,
                name=f"c{index}",
                sense=generator.choice(["<=", ">="]),
                per_item=per_item,
                pooled=bool(generator.integers(2)),
            )
        )
    return scale * generator.standard_normal((variables, sizes.sum())), constraints, sizes


def written_out(constraints, sizes, variables):
    """Every inequality as (coefficients [K, N], upper bound, slack), by plain loops over the definition."""
    item = np.repeat(np.arange(len(sizes)), sizes)
    rows = []
    for c in constraints:
        sign = 1 if c.sense == "<=" else -1
        for chosen in [np.ones(variables)] if c.pooled else np.eye(variables):
            for column in c.values.T:
                if c.per_item:
                    sides = [(column * (item == d), c.bound) for d in range(len(sizes))]
                elif c.weights is not None:
                    sides = [(column - c.bound * c.weights, 0)]
                else:
                    sides = [(column, c.bound * len(sizes))]
                rows += [(sign * np.outer(chosen, left), sign * right, c.slack) for left, right in sides]
    return rows


def solve_primal(logits, constraints, sizes):
    """SLSQP on probabilities and violations; it knows nothing of the dual."""
    rows, size = written_out(constraints, sizes, len(logits)), logits.size
    matrix = np.array([left.ravel() for left, _, _ in rows])
    bounds, slacks = np.array([row[1:] for row in rows]).T
    sums = np.kron(np.eye(len(logits)), np.repeat(np.eye(len(sizes)), sizes, axis=1))
    equal = np.hstack([sums, np.zeros((len(sums), len(rows)))])
    at_least = np.hstack([-matrix, np.eye(len(rows))])
    start = np.tile(1 / np.repeat(sizes, sizes), len(logits))
    result = minimize(
        lambda x: x[:size] @ (np.log(x[:size]) - logits.ravel()) + slacks @ x[size:],
        np.concatenate([start, np.maximum(matrix @ start - bounds, 0)]),
        jac=lambda x: np.concatenate([np.log(x[:size]) + 1 - logits.ravel(), slacks]),
        bounds=[(1e-12, 1)] * size + [(0, None)] * len(rows),
        constraints=[
            {"type": "eq", "fun": lambda x: equal @ x - 1, "jac": lambda x: equal},
            {"type": "ineq", "fun": lambda x: at_least @ x + bounds, "jac": lambda x: at_least},
        ],
        method="SLSQP",
        options={"ftol": 1e-12, "maxiter": 1000},
    )
    return result.x[:size].reshape(logits.shape), result.fun


@pytest.mark.parametrize("seed", range(12))
def test_projection_equals_a_generic_solver(seed):
    logits, constraints, sizes = random_problem(seed, scale=1, slack=2)
    expected, least = solve_primal(logits, constraints, sizes)
    projection = project(logits, System(constraints, None, sizes, variables=2), gap=1e-9)
    assert projection.probabilities == pytest.approx(expected, abs=2e-4)
    assert projection.divergence + projection.penalty == pytest.approx(least, abs=1e-5)


def test_contradictory_constraints_equal_a_generic_solver_and_are_reported():
    first = np.array([[1.0], [0], [1], [0]])
    constraints = [
        Given(first, 0.9, slack=3, name="many"),
        Given(first, 0.2, slack=7, name="few", sense="<="),
    ]
    logits, system = np.array([[0.0, 0, 1, 0]]), System(constraints, None, [2, 2])
    projection = project(logits, system)
    assert projection.probabilities == pytest.approx(solve_primal(logits, constraints, [2, 2])[0], abs=1e-4)
    many, few = report(system, projection.probabilities, projection.multipliers)
    assert (many.met, many.multipliers, few.met) == (False, (3,), True)
    assert many.achieved + few.achieved == pytest.approx((0.2, 0.2), abs=1e-5)
    assert "Could not be met: many." in format_reports([many, few])


@pytest.mark.parametrize("scale", [0.1, 10, 100])
@pytest.mark.parametrize("seed", range(6))
def test_the_gap_closes_on_sharp_and_infeasible_problems(seed, scale):
    logits, constraints, sizes = random_problem(seed, items=20, variables=3, scale=scale, slack=100)
    system = System(constraints, None, sizes, variables=3)
    projection = project(logits, system, gap=1e-4)
    q = projection.probabilities
    primal = (q * (np.log(q) - logits)).sum()
    primal += sum(c * max((a * q).sum() - b, 0) for a, b, c in written_out(constraints, sizes, 3))
    assert projection.gap <= 1e-4
    assert projection.divergence + projection.penalty == pytest.approx(primal)
    assert ((projection.multipliers >= 0) & (projection.multipliers <= system.slacks)).all()


@pytest.mark.parametrize("constraints", [[], [Given([1, 0, 0], 0.01)], [Given([1, 0, 0], 1, slack=0)]])
def test_constraints_that_ask_nothing_leave_the_distribution_alone(constraints):
    projection = project([1.0, 2, 3], System(constraints, None, [3]))
    assert projection.probabilities[0] == pytest.approx(softmax([1.0, 2, 3]))


def test_projection_is_pure_and_a_warm_start_needs_no_steps():
    logits, constraints, sizes = random_problem(0)
    system, before = System(constraints, None, sizes, variables=2), logits.copy()
    first = project(logits, system)
    start = first.multipliers.copy()
    assert first.steps > 0 == project(logits, system, start=start).steps
    assert (project(logits, system).probabilities == first.probabilities).all()
    assert (logits == before).all() and (start == first.multipliers).all()


@pytest.mark.parametrize("seed", range(3))
def test_with_frozen_multipliers_an_item_does_not_depend_on_its_batch(seed):
    logits, constraints, sizes = random_problem(seed, items=8, scale=10, slack=30)
    system = System(constraints, None, sizes, variables=2)
    saved = system.corpus_multipliers(project(logits, system).multipliers)
    together = project(logits, system, start=system.expand(saved), freeze_corpus=True)
    for item, size in enumerate(sizes):
        mine = system.layout.item == item
        own = []
        for c in constraints:
            attributes = {key: getattr(c, key) for key in ("name", "sense", "per_item", "pooled", "slack")}
            weights = None if c.weights is None else c.weights[mine]
            own.append(Given(c.values[mine], c.bound, weights=weights, **attributes))
        single = System(own, None, [size], variables=2)
        alone = project(logits[:, mine], single, start=single.expand(saved), freeze_corpus=True)
        assert alone.probabilities == pytest.approx(together.probabilities[:, mine], abs=1e-7)


@pytest.mark.parametrize("convert", [list, np.array, torch.tensor, lambda x: sparse.csr_array([x]).T])
def test_features_may_be_lists_arrays_tensors_or_sparse(convert):
    system = System([Given(convert([True, False]), 0.75)], None, [2])
    assert project(torch.zeros(2), system).probabilities[0] == pytest.approx([0.75, 0.25], abs=1e-5)


def test_an_impossible_outcome_stays_impossible():
    projection = project([-np.inf, 0], System([Given([1, 0], 0.5, slack=4)], None, [2]))
    assert projection.probabilities[0] == pytest.approx([0, 1])
    assert projection.penalty == pytest.approx(2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: [Given([1, 0, 0], 0.5)], r"given: `feature` returned shape \[3\], expected \[2\]"),
        (lambda: [Given([1, np.nan], 0.5)], "NaN"),
        (lambda: [Given(["a", "b"], 0.5)], "must return numbers"),
        (lambda: [Given([1, 0], 0.5, weights=[1, 1], per_item=True)], "cannot be combined"),
        (lambda: [Given([1, 0], 0.5), Given([0, 1], 0.5)], "two constraints are named 'given'"),
        (lambda: [Given([1, 0], None)], "needs a finite bound"),
        (lambda: [Given([1, 0], 0.5, slack=np.inf)], "slack must be finite"),
        (lambda: [Given([1, 0], 0.5, sense="=")], "sense must be"),
        (lambda: [Given], "expected an instance"),
    ],
)
def test_a_bad_constraint_is_named(make, message):
    with pytest.raises(InputError, match=message):
        System(make(), None, [2])


@pytest.mark.parametrize("logits", [[0.0, 0, 0], [np.nan, 0], [-np.inf, -np.inf]])
def test_bad_logits_are_refused(logits):
    with pytest.raises(InputError, match="logits"):
        project(logits, System([], None, [2]))
