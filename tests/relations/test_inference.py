"""The maths, on observations made without any text."""

import itertools
from dataclasses import astuple, replace
from types import SimpleNamespace

import numpy as np
import pyro
import pytest
import torch
from pyro import poutine
from pyro.infer import SVI, Predictive, Trace_ELBO, TraceEnum_ELBO
from scipy import sparse
from scipy.special import gammaln, logsumexp
from torch.distributions import Dirichlet, kl_divergence

from relextract.constraints import System, Thresholds, paper_constraints, project
from relextract.constraints.layout import Layout
from relextract.relations import RelationProgram, mean_field
from relextract.relations.ascent import coordinate_ascent, objective
from relextract.relations.dirichlets import Dirichlets
from relextract.relations.elbo import program_objective
from relextract.relations.observations import NOWHERE, Observations, uniform_within_locations


def plant(seed, *, documents, relations, mentions, features=4, values=12):
    """Documents of one utterance in which type k marks its indicator and argument with value k.

    Gives the observations, what the constraints read, and each type's planted outcome [K, D].
    """
    generator = np.random.default_rng(seed)
    table, selects, rows, sizes, planted = [], [], [], [], []
    for _ in range(documents):
        count = generator.integers(max(relations, mentions - 1), mentions + 1)
        drawn = generator.integers(relations, values, (2, count, features))
        chosen = np.stack([generator.permutation(count)[:relations] for _ in range(2)])
        for side, k in itertools.product(range(2), range(relations)):
            drawn[side, chosen[side, k], generator.random(features) < 0.9] = k
        planted.append(len(table) + chosen[0] * count + chosen[1])
        for i, a in itertools.product(range(count), repeat=2):
            selects += [(len(table), len(rows) + i), (len(table), len(rows) + count + a)]
            table.append((i, a, 4 * a // count, generator.random() < 0.5))
        table.append((-1, -1, NOWHERE, False))
        sizes.append((count * count + 1, 2 * count))
        rows += list((drawn + values * np.arange(2 * features).reshape(2, 1, features)).reshape(-1, features))
    indicator, argument, segment, pattern = np.array(table).T
    layout, columns = Layout([outcomes for outcomes, _ in sizes]), np.ravel(rows)
    observations = Observations(
        layout=layout,
        selects=sparse.csr_array((np.ones(len(selects)), np.array(selects).T), (len(table), len(rows))),
        values=sparse.csr_array(
            (np.ones(len(columns)), columns, features * np.arange(len(rows) + 1)),
            (len(rows), 2 * features * values),
        ),
        mention_document=np.repeat(np.arange(documents), [count for _, count in sizes]),
        features=Layout([values] * 2 * features),
        indicator_values=features * values,
        location=segment,
        log_within=uniform_within_locations(layout, segment, np.zeros_like(segment)),
    )
    outcomes = SimpleNamespace(
        is_instance=segment != NOWHERE,
        matches_pattern=pattern > 0,
        segment=segment,
        indicator_token=indicator,
        argument_start=argument,
        argument_end=argument + 1,
    )
    return observations, outcomes, np.array(planted).T


def start(observations, relations, seed=0):
    return mean_field.random_start(observations, relations, np.random.default_rng(seed))


def free_energy(observations, concentrations):
    expected = concentrations.expectation(observations)
    system = System([], None, observations.layout.sizes, variables=len(expected.logits))
    return objective(expected, project(expected.logits, system)).free_energy


def torch_divergence(concentrations, features):
    blocks = [concentrations.location]
    for values in (concentrations.selected, concentrations.background):
        blocks += np.split(values, features.starts[1:], axis=1)
    posteriors = [torch.tensor(block) for block in blocks]
    return sum(
        kl_divergence(Dirichlet(p), Dirichlet(torch.full_like(p, 0.1))).sum().item() for p in posteriors
    )


@pytest.fixture(autouse=True)
def own_generator():
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


@pytest.mark.parametrize("seed", range(3))
def test_free_energy_equals_pyros_elbo(seed):
    observations, _, _ = plant(seed, documents=5, relations=2, mentions=3)
    concentrations = start(observations, 2, seed)
    program = RelationProgram(observations, concentrations)
    # With exp(E log θ) in place of θ, enumeration gives the exact expectation of all but the KL terms.
    fixed = {name: log.exp() for name, log in program.expected_logs().items()}
    model, guide = (
        poutine.block(poutine.condition(function, fixed), hide=list(fixed))
        for function in (program.model, program.guide)
    )
    with pyro.validation_enabled(False):
        loss = TraceEnum_ELBO(max_plate_nesting=2).loss(model, guide)
    expected = loss + torch_divergence(concentrations, observations.features)
    assert free_energy(observations, concentrations) == pytest.approx(expected, rel=1e-9)


def test_free_energy_is_the_mean_of_pyros_sampled_elbo_on_the_untouched_program():
    observations, _, _ = plant(0, documents=4, relations=2, mentions=2, features=1, values=4)
    rough = start(observations, 2)
    concentrations = mean_field.Concentrations(rough.selected + 2, rough.background + 2, rough.location + 2)
    program = RelationProgram(observations, concentrations)
    elbo = Trace_ELBO(num_particles=4000, vectorize_particles=True, max_plate_nesting=2)
    assert elbo.loss(program.model, program.guide) == pytest.approx(
        free_energy(observations, concentrations), abs=0.5
    )


def test_the_bound_stays_below_the_evidence_of_an_enumerated_toy():
    observations, _, _ = plant(0, documents=2, relations=1, mentions=2, features=1, values=3)

    def log_marginal(counts):
        return (
            (gammaln(0.1 + counts) - gammaln(0.1)).sum()
            + gammaln(0.1 * len(counts))
            - gammaln((0.1 + counts).sum())
        )

    joints, layout = [], observations.layout
    for choices in map(list, itertools.product(*(np.flatnonzero(layout.item == d) for d in range(2)))):
        selected = (observations.selects[choices] @ observations.values).sum(0)
        counts = [*np.split(selected, 2), *np.split(observations.values.sum(0) - selected, 2)]
        counts.append(np.bincount(observations.location[choices], minlength=5))
        joints.append(sum(map(log_marginal, counts)) + observations.log_within[choices].sum())
    run = coordinate_ascent(observations, System([], None, layout.sizes), start(observations, 1))
    assert min(joints) - 1e-6 <= -run.history[-1].free_energy <= logsumexp(joints)


def test_the_dirichlet_update_is_where_the_free_energy_has_no_slope():
    observations, _, _ = plant(0, documents=6, relations=2, mentions=3)
    system = System([], None, observations.layout.sizes, variables=2)
    best = coordinate_ascent(observations, system, start(observations, 2), threshold=0).concentrations
    generator = np.random.default_rng(0)
    for name, values in vars(best).items():
        nudge = 1e-2 * generator.standard_normal(values.shape)
        for sign in (1, -1):
            moved = replace(best, **{name: values * np.exp(sign * nudge)})
            assert free_energy(observations, moved) > free_energy(observations, best)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("relations", [2, 6])
def test_penalised_free_energy_never_rises(seed, relations):
    observations, outcomes, _ = plant(seed, documents=15, relations=2, mentions=3)
    system = System(paper_constraints(), outcomes, observations.layout.sizes, variables=relations)
    run = coordinate_ascent(observations, system, start(observations, relations, seed))
    totals = np.array([step.total for step in run.history])
    assert run.converged and len(totals) > 3
    assert (np.diff(totals) <= 1e-8).all()
    # The last entry is the objective itself, not just a running sum that could have drifted.
    expected = run.concentrations.expectation(observations)
    exact = project(expected.logits, system, start=run.multipliers, gap=1e-4)
    assert totals[-1] == pytest.approx(objective(expected, exact).total, rel=1e-4)
    own = program_objective(RelationProgram(observations, run.concentrations), run.probabilities, 0.0)
    assert (own.choices, own.parameters) == pytest.approx(astuple(run.history[-1])[:2], rel=1e-8)


def test_planted_relations_are_recovered():
    observations, outcomes, planted = plant(0, documents=60, relations=3, mentions=5)
    constraints = paper_constraints(Thresholds(indicator_uses=1), without=["syntactic", "discourse"])
    system = System(constraints, outcomes, observations.layout.sizes, variables=3)
    runs = [coordinate_ascent(observations, system, start(observations, 3, seed)) for seed in range(3)]
    best = min(runs, key=lambda run: run.history[-1].total)
    logits = best.concentrations.expectation(observations).logits
    q = project(logits, system, start=best.multipliers).probabilities
    # Any planted indicator goes with any planted argument equally well, so each side is matched apart.
    for side in (outcomes.indicator_token, outcomes.argument_start):
        agreement = np.array([q @ (side == side[truth][observations.layout.item]) for truth in planted]) / 60
        assert sorted(agreement.argmax(1)) == [0, 1, 2]
        assert agreement.max(1).min() > 0.9


def test_pyros_tools_run_the_program_without_its_global_store():
    observations, _, _ = plant(0, documents=12, relations=2, mentions=3)
    program, other = (RelationProgram(observations, start(observations, 2)) for _ in range(2))
    before = free_energy(observations, program.concentrations())
    with pyro.get_param_store().scope():
        svi = SVI(
            program.model, program.guide, pyro.optim.Adam({"lr": 0.1}), TraceEnum_ELBO(max_plate_nesting=2)
        )
        for step in range(20):
            svi.step(np.arange(step % 2, 12, 2))
        assert not list(pyro.get_param_store().keys())
    assert free_energy(observations, program.concentrations()) < before - 20
    assert free_energy(observations, other.concentrations()) == before
    choices = Predictive(program.model, num_samples=3)()["choice"]
    assert choices.shape == (3, 2, 12)
    assert (choices.numpy() < observations.layout.sizes).all()


def test_minibatches_add_up_to_the_whole():
    observations, _, _ = plant(0, documents=6, relations=2, mentions=3)
    program = RelationProgram(observations, start(observations, 2))

    def loss(documents):
        torch.manual_seed(0)
        return TraceEnum_ELBO(max_plate_nesting=2).loss(program.model, program.guide, documents)

    assert (loss(np.array([0, 2, 3])) + loss(np.array([1, 4, 5]))) / 2 == pytest.approx(loss(None))


def test_ragged_dirichlets_equal_separate_ones():
    concentration = torch.tensor([0.1, 2, 3, 0.5, 1], dtype=torch.float64)
    ragged = Dirichlets(concentration, torch.tensor([0, 0, 0, 1, 1]))
    value = ragged.sample((4,))
    separate = Dirichlet(concentration[:3]).log_prob(value[:, :3]) + Dirichlet(concentration[3:]).log_prob(
        value[:, 3:]
    )
    assert torch.allclose(ragged.log_prob(value), separate)


def test_an_utterance_is_drawn_uniformly_and_then_a_pair():
    location, utterance = np.array([0, 0, 0, 3, NOWHERE, NOWHERE]), np.array([0, 0, 1, 1, -1, -1])
    within = np.exp(uniform_within_locations(Layout([5, 1]), location, utterance))
    assert within == pytest.approx([0.25, 0.25, 0.5, 1, 1, 1])
