"""A constrained HMM, against the projection of its whole joint table."""

from itertools import product

import numpy as np
import pyro
import pyro.distributions as dist
import pytest
import torch
from pyro.infer import SVI, Trace_ELBO, TraceEnum_ELBO, TraceGraph_ELBO, config_enumerate

from relextract.constraints import Constraint, Regularizer, System, project
from relextract.resources.errors import InputError

SEQUENCES, STEPS, STATES = 5, 4, 3
PATHS = np.array(list(product(range(STATES), repeat=STEPS)))
_random = torch.Generator().manual_seed(0)
MOVES = 2 * torch.randn(STATES, STATES, generator=_random)
EVIDENCE = 2 * torch.randn(SEQUENCES, STEPS, STATES, generator=_random)
MARKED = np.arange(SEQUENCES * STEPS).reshape(SEQUENCES, STEPS) % 3 == 0
WHOLE = torch.full((SEQUENCES,), STEPS)


@pytest.fixture(autouse=True)
def own_state():
    with pyro.get_param_store().scope(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


def model(lengths=WHOLE, scale=1):
    state = 0
    with pyro.plate("sequences", SEQUENCES, dim=-1):
        for t in pyro.markov(range(STEPS)):
            with pyro.poutine.mask(mask=t < lengths):
                state = pyro.sample(f"state_{t}", dist.Categorical(logits=MOVES[state]))
                pyro.sample(f"x_{t}", dist.Normal(state * 1.0, 1), obs=EVIDENCE[:, t, 0])


def guide(lengths=WHOLE, scale=1):
    moves, evidence, state = pyro.param("moves", MOVES.clone()), pyro.param("evidence", EVIDENCE.clone()), 0
    with pyro.plate("sequences", SEQUENCES, dim=-1):
        for t in pyro.markov(range(STEPS)):
            with pyro.poutine.mask(mask=t < lengths):
                logits = scale * (moves[state] + evidence[:, t])
                state = pyro.sample(f"state_{t}", dist.Categorical(logits=logits))


def joint(program, *args):
    """[sequences, paths]: the log probability of each path, with nothing masked."""
    data = {f"state_{t}": torch.as_tensor(PATHS[:, t, None]) for t in range(STEPS)}
    trace = pyro.poutine.trace(pyro.condition(program, data)).get_trace(*args)
    sites = [site for name, site in trace.nodes.items() if name[:2] in ("st", "x_")]
    return sum(site["fn"].log_prob(site["value"]) for site in sites).T


def marked_zero(item, step, state):
    return MARKED[item, step] & (state == 0)


def constraint(name, feature, bound, among=None, **attributes):
    """A constraint on steps, and its twin on whole paths, which `project` can solve."""
    pooled = attributes.get("pooled")

    def of_steps(f):
        return lambda self, o: f and f(o.item, o.variable, o.value)

    def of_paths(f):
        def values(self, lengths):
            items, steps = np.arange(SEQUENCES)[:, None, None], np.arange(STEPS)
            if f:
                present = (steps < lengths.numpy()[items]) & (PATHS >= 0)
                table = (f(items, steps, PATHS) * present).reshape(-1, STEPS)
                return table.sum(1) if pooled else table

        return values

    return [
        type(name, (Constraint,), {"feature": of(feature), "among": of(among), **attributes})(bound)
        for of in (of_steps, of_paths)
    ]


CASES = {
    "each step": [constraint("a", lambda i, t, s: s == 1, 0.8)],
    "a share": [constraint("a", marked_zero, 0.9, lambda i, t, s: MARKED[i, t], pooled=True)],
    "each sequence": [constraint("a", lambda i, t, s: s == 2, 1, pooled=True, per_item=True)],
    "contradicting": [
        constraint("a", lambda i, t, s: s == 2, 3, pooled=True, slack=4),
        constraint("b", lambda i, t, s: s == 2, 0.3, per_item=True, sense="<=", slack=2),
    ],
}


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("lengths", [WHOLE, torch.tensor([4, 1, 3, 2, 4])], ids=["whole", "masked"])
@pytest.mark.parametrize("case", CASES)
def test_the_chain_is_the_projection_of_its_joint_table(case, lengths, scale):
    on_steps, on_paths = zip(*CASES[case], strict=True)
    regularizer = Regularizer("state_{}", on_steps)
    regularizer.guide(guide)(lengths, scale)
    regularizer.solve()
    found = joint(regularizer.guide(guide), lengths, scale).exp().detach().numpy()
    system = System(on_paths, lengths, [len(PATHS)] * SEQUENCES)
    exact = project(joint(guide, lengths, scale).flatten(), system, gap=1e-9)
    assert found.ravel() == pytest.approx(exact.probabilities[0], abs=2e-3)


def test_the_report_is_what_samples_give_under_an_enumerated_guide():
    last = constraint("a", lambda i, t, s: (t == STEPS - 1) & (s == 1), 0.8, pooled=True)[0]
    regularizer = Regularizer([f"state_{t}" for t in range(STEPS)], [last], step_size=2)
    wrapped = regularizer.model(model), regularizer.guide(config_enumerate(guide))
    svi = SVI(*wrapped, pyro.optim.ClippedAdam({"lr": 0.2, "lrd": 0.97}), TraceEnum_ELBO(max_plate_nesting=1))
    for _ in range(80):
        svi.step()
        regularizer.step()
    with pyro.plate("draws", 4000, dim=-2):
        draws = pyro.poutine.trace(regularizer.guide(guide)).get_trace().nodes[f"state_{STEPS - 1}"]["value"]
    (report,) = regularizer.report()
    assert report.achieved[0] == pytest.approx(0.8, abs=0.01)
    assert (draws == 1).float().mean() == pytest.approx(report.achieved[0], abs=0.01)


def test_loss_and_gradient_equal_the_lagrangian_summed_over_paths():
    regularizer = Regularizer("state_{}", [constraint("a", marked_zero, 1, pooled=True)[0]])
    regularizer.multipliers = {"a": np.array([1.5])}
    wrapped = regularizer.model(model), config_enumerate(regularizer.guide(guide))
    loss = TraceEnum_ELBO(max_plate_nesting=1).differentiable_loss(*wrapped)
    counts = marked_zero(np.arange(SEQUENCES)[:, None, None], np.arange(STEPS), PATHS).sum(-1)
    reward = 1.5 * torch.as_tensor(counts)
    log_q = torch.log_softmax(joint(guide) + reward, -1)
    by_hand = (log_q.exp() * (log_q - joint(model) - reward)).sum()
    assert loss.item() == pytest.approx(by_hand.item(), rel=1e-5)
    parameters = [pyro.param(name).unconstrained() for name in ("moves", "evidence")]
    for ours, theirs in zip(*(torch.autograd.grad(v, parameters) for v in (loss, by_hand)), strict=True):
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)


class One(Constraint):
    per_item = True

    def feature(self, outcomes):
        return outcomes.value == 1


@pytest.mark.parametrize("elbo", [Trace_ELBO, TraceGraph_ELBO])
def test_global_values_subsamples_and_steps_of_different_sizes(elbo):
    def program():
        weights = pyro.param("weights", lambda: torch.randn(2, 3))
        table = pyro.sample("table", dist.Normal(weights, 1).to_event(2))
        with pyro.plate("sequences", 50, subsample_size=4) as batch:
            first = pyro.sample("a", dist.Categorical(logits=batch[:, None] / 50 * torch.arange(2)))
            pyro.sample("b", dist.Categorical(logits=table[first]))

    regularizer = Regularizer(["a", "b"], [One(0.7, slack=50)])
    svi = SVI(regularizer.model(program), regularizer.guide(program), pyro.optim.Adam({}), elbo())
    assert len({svi.step() for _ in range(3)}) == 3
    assert regularizer.report()[0].met


@pytest.mark.parametrize("how", ["parallel", "sequential"])
def test_a_site_with_an_enumerated_parent_is_refused_alone(how):
    def pair():
        first = pyro.sample("a", dist.Categorical(torch.ones(3)), infer={"enumerate": how})
        pyro.sample("b", dist.Categorical(logits=MOVES[first]), infer={"enumerate": how})

    def loss(site):
        regularizer = Regularizer(site, [One(0.8)])
        return TraceEnum_ELBO(max_plate_nesting=0).loss(regularizer.model(pair), regularizer.guide(pair))

    with pytest.raises(InputError, match=r"enumerated site 'a'.*whole chain"):
        loss("b")
    with pytest.raises(InputError, match="'b' depends on more"):
        loss(["b"])
    assert np.isfinite([loss("a"), loss(["a", "b"])]).all()


def test_batches_of_different_lengths_need_a_pooled_constraint():
    def chain(steps):
        state = 0
        for t in range(steps):
            state = pyro.sample(f"s{t}", dist.Categorical(logits=MOVES[state]))

    def on_a_longer_batch(pooled):
        regularizer = Regularizer("s{}", [constraint("a", lambda i, t, s: s == 1, 0.9, pooled=pooled)[0]])
        for steps in (2, 3):
            regularizer.guide(chain)(steps)
            regularizer.solve()
        return regularizer.report()[0]

    assert on_a_longer_batch(pooled=True).met
    with pytest.raises(InputError, match="set `pooled`"):
        on_a_longer_batch(pooled=False)


def looking_back(distance, read=lambda state: state):
    def program():
        states = [0] * distance
        for t in range(STEPS):
            logits = MOVES[read(states[-distance])]
            states.append(
                pyro.sample(f"s{t}", dist.Categorical(logits=logits), infer={"enumerate": "parallel"})
            )

    return program


@pytest.mark.parametrize(
    ("site", "program", "message"),
    [
        ("s{}", looking_back(2), "first-order chain"),
        ("s{}", looking_back(3), "depends on more than the site before it"),
        ("s{}", looking_back(1, int), "as for Pyro's parallel enumeration"),
        ("z{}", looking_back(1), "no sample site named 'z{}'"),
        (["s0", "s9"], looking_back(1), "no sample site named 's9'"),
        ("s{}", lambda: pyro.sample("s0", dist.Bernoulli(0.5)), "must be Categorical"),
        ([], None, "site must be a name"),
        ("s{}_{}", None, "would join several chains into one item"),
    ],
)
def test_what_is_no_chain_is_refused(site, program, message):
    with pytest.raises(InputError, match=message):
        pyro.poutine.enum(Regularizer(site, [One(0.5)]).guide(program), first_available_dim=-1)()
