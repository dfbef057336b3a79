import numpy as np
import pyro
import pyro.distributions as dist
import pytest
import torch
from pyro.infer import SVI, Trace_ELBO, TraceEnum_ELBO, config_enumerate

from relextract.constraints import Constraint, Regularizer, System, project
from relextract.resources.errors import InputError

DATA = torch.cat([torch.linspace(-2, 0, 32), torch.linspace(0.5, 2, 8)])
MEANS = torch.tensor([-1.0, 1.0])


class Balance(Constraint):
    def feature(self, outcomes):
        return outcomes.value == 1


class Cautious(Constraint):
    sense, per_item = "<=", True

    def feature(self, outcomes):
        return np.eye(2)[outcomes.value]


def model(batch):
    with pyro.plate("points", len(DATA), subsample=batch):
        component = pyro.sample("component", dist.Categorical(torch.ones(2)))
        pyro.sample("x", dist.Normal(MEANS[component], 1), obs=DATA[batch])


def guide(batch):
    logits = pyro.param("logits", torch.zeros(len(DATA), 2))
    with pyro.plate("points", len(DATA), subsample=batch):
        pyro.sample("component", dist.Categorical(logits=logits[batch]))


@pytest.fixture(autouse=True)
def own_state():
    with pyro.get_param_store().scope(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


def posterior(regularizer):
    trace = pyro.poutine.trace(regularizer.guide(guide)).get_trace(torch.arange(len(DATA)))
    return trace.nodes["component"]["fn"].probs.detach()


def test_minibatch_svi_reaches_the_exact_projection_of_the_true_posterior():
    regularizer = Regularizer("component", [Balance(0.5)], step_size=0.3)
    optimiser = pyro.optim.ClippedAdam({"lr": 0.3, "lrd": 0.99})
    elbo = TraceEnum_ELBO(max_plate_nesting=1)
    svi = SVI(regularizer.model(model), regularizer.guide(config_enumerate(guide)), optimiser, elbo)
    for step in range(200):
        svi.step(torch.arange(step % 2, len(DATA), 2))
        regularizer.step()

    class Second(Constraint):
        def feature(self, outcomes):
            return [0, 1] * len(DATA)

    true_logits = dist.Normal(MEANS, 1).log_prob(DATA[:, None]).flatten()
    exact = project(true_logits, System([Second(0.5)], None, [2] * len(DATA)))
    assert posterior(regularizer).flatten().numpy() == pytest.approx(exact.probabilities[0], abs=0.02)
    (balance,) = regularizer.report()
    assert balance.achieved == pytest.approx([0.5], abs=0.01)
    assert balance.multipliers == pytest.approx(exact.multipliers, abs=0.05)


def test_loss_and_gradient_equal_the_lagrangian_written_by_hand():
    logits = pyro.param("logits", torch.randn(len(DATA), 2))
    regularizer = Regularizer("component", [Balance(0.5)])
    regularizer.multipliers = {"balance": np.array([1.5])}
    loss = TraceEnum_ELBO(max_plate_nesting=1).differentiable_loss(
        regularizer.model(model), regularizer.guide(config_enumerate(guide)), torch.arange(len(DATA))
    )
    reward = torch.tensor([0, 1.5])
    log_q = (logits + reward).log_softmax(-1)
    log_joint = dist.Normal(MEANS, 1).log_prob(DATA[:, None]) + np.log(0.5)
    by_hand = (log_q.exp() * (log_q - log_joint - reward)).sum()
    assert loss.item() == pytest.approx(by_hand.item(), rel=1e-5)
    gradients = [torch.autograd.grad(value, logits)[0] for value in (loss, by_hand)]
    assert torch.allclose(*gradients, atol=1e-5)


def test_per_item_constraints_hold_in_every_batch_without_enumeration():
    pyro.param("logits", 5 * torch.randn(len(DATA), 2))
    regularizer = Regularizer("component", [Cautious(0.7, slack=50)])
    assert posterior(regularizer).max() == pytest.approx(0.7, abs=0.01)
    elbo = Trace_ELBO(num_particles=3, vectorize_particles=True, max_plate_nesting=1)
    assert np.isfinite(elbo.loss(regularizer.model(model), regularizer.guide(guide), torch.arange(5)))


def test_a_variable_plate_pools_its_variables_and_skips_padding():
    def seating():
        logits = torch.tensor([[3.0, 0, -torch.inf], [3, 0, 0]])
        with pyro.plate("guests", 2, dim=-2), pyro.plate("tables", 2, dim=-1):
            pyro.sample("seat", dist.Categorical(logits=logits))

    class OneEach(Constraint):
        sense, per_item, pooled = "<=", True, True

        def feature(self, outcomes):
            assert list(outcomes.item) == [0, 0, 1, 1, 1]
            return np.eye(3)[outcomes.value]

    regularizer = Regularizer("seat", [OneEach(1)], variable_plate="guests")
    probabilities = pyro.poutine.trace(regularizer.guide(seating)).get_trace().nodes["seat"]["fn"].probs
    assert probabilities.sum(0).numpy() == pytest.approx(np.array([[1, 1, 0], [1, 0.5, 0.5]]), abs=0.03)


def test_misuse_is_explained():
    batch = torch.arange(3)
    with pytest.raises(InputError, match="no sample site named 'typo'"):
        Regularizer("typo", []).guide(guide)(batch)
    with pytest.raises(InputError, match="must be Categorical, not Normal"):
        Regularizer("x", []).guide(model)(batch)
    with pytest.raises(InputError, match="not in a plate named 'types'"):
        Regularizer("component", [], variable_plate="types").guide(guide)(batch)
    with pytest.raises(InputError, match="run the regularized guide first"):
        Regularizer("component", []).step()
