"""A seed-word topic model, whose feature varies along the variable plate, against enumeration."""

from itertools import product

import numpy as np
import pyro
import pyro.distributions as dist
import pytest
import torch
from pyro.infer import TraceEnum_ELBO

from relextract.constraints import Constraint, Regularizer, System, project

WORDS = torch.tensor([[0, 1, 4, 0], [2, 3, 0, 5], [5, 4, 1, 2]])
LENGTHS = torch.tensor([4, 4, 2])
SEED_TOPIC = np.array([1, 1, 0, -1, -1, -1])
TOPICS = torch.randn(2, 6, generator=torch.Generator().manual_seed(0)).log_softmax(-1)
ASSIGNMENTS = np.array(list(product(range(2), repeat=4)))


def plates(words_first):
    documents, words = (-1, -2) if words_first else (-2, -1)
    return pyro.plate("documents", 3, dim=documents), pyro.plate("words", 4, dim=words)


def program(present, words_first, observed):
    documents, positions = plates(words_first)
    words, mask = (WORDS.T, present.T) if words_first else (WORDS, present)
    with documents, positions, pyro.poutine.mask(mask=mask):
        logits = torch.zeros(2) if observed else TOPICS.T[words]
        topic = pyro.sample("topic", dist.Categorical(logits=logits), infer={"enumerate": "parallel"})
        if observed:
            pyro.sample("word", dist.Categorical(logits=TOPICS[topic]), obs=words)


class SeedWords(Constraint):
    pooled = True

    def feature(self, outcomes):
        return SEED_TOPIC[WORDS[outcomes.item, outcomes.variable]] == outcomes.value

    def among(self, outcomes):
        return SEED_TOPIC[WORDS[outcomes.item, outcomes.variable]] >= 0


class Capped(Constraint):
    sense, per_item, pooled = "<=", True, True

    def feature(self, outcomes):
        return outcomes.value == 1


def summed(constraint, present):
    """The same constraint on a document's whole assignment of topics."""

    class Step:
        item, variable, value = np.arange(3)[:, None, None], np.arange(4), ASSIGNMENTS

    def total(values):
        return (
            None
            if values is None
            else (values * present.numpy()[:, None] * np.ones((1, 16, 1))).sum(-1).ravel()
        )

    methods = {
        "feature": lambda self, _: total(constraint.feature(Step)),
        "among": lambda self, _: total(constraint.among(Step)),
    }
    return type(constraint.name, (type(constraint),), methods)(constraint.bound)


@pytest.mark.parametrize("words_first", [False, True])
@pytest.mark.parametrize("lengths", [torch.tensor([4, 4, 4]), LENGTHS], ids=["whole", "masked"])
@pytest.mark.parametrize(
    "constraints", [[SeedWords(0.9)], [SeedWords(0.8), Capped(2.5)], [Capped(1)]], ids=str
)
def test_the_guide_and_the_loss_are_those_of_the_projected_joint_table(constraints, lengths, words_first):
    present = torch.arange(4) < lengths[:, None]
    regularizer = Regularizer("topic", constraints, variable_plate="words")
    guide = regularizer.guide(lambda: program(present, words_first, False))
    guide()
    regularizer.solve()
    found = pyro.poutine.trace(guide).get_trace().nodes["topic"]["fn"].probs[..., 1]

    logits = TOPICS[torch.as_tensor(ASSIGNMENTS), WORDS[:, None]].sum(-1)  # [documents, assignments]
    system = System([summed(c, present) for c in constraints], None, [16] * 3)
    exact = project(logits.flatten(), system, gap=1e-9)
    marginals = exact.probabilities.reshape(3, 16) @ ASSIGNMENTS
    assert (found.T if words_first else found).numpy() == pytest.approx(marginals, abs=0.02)
    assert all(report.met for report in regularizer.report())

    # The guide is the exact posterior of the tilted model, so the ELBO is its evidence.
    model = regularizer.model(lambda: program(present, words_first, True))
    loss = TraceEnum_ELBO(max_plate_nesting=2).loss(model, guide)
    likelihood = (TOPICS[torch.as_tensor(ASSIGNMENTS), WORDS[:, None]] * present[:, None]).sum(-1) - np.log(
        16
    )
    tilted = likelihood - torch.as_tensor(system.penalties(exact.multipliers)).reshape(3, 16)
    assert -loss == pytest.approx(tilted.logsumexp(-1).sum().item(), abs=0.1)
