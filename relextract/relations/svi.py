"""The second route to a fit: Pyro's SVI on minibatches, with stochastic dual ascent on the constraints."""

import numpy as np
import torch
from pyro.infer import SVI, TraceEnum_ELBO
from pyro.optim import ClippedAdam

from relextract.constraints.layout import Floats
from relextract.constraints.projection import project
from relextract.constraints.regularizer import Regularizer
from relextract.constraints.system import System
from relextract.relations import mean_field
from relextract.relations.ascent import Objective, Run
from relextract.relations.candidates import Candidates
from relextract.relations.program import RelationProgram
from relextract.resources.progress import progress

EPOCHS = 10
LEAST_STEPS = 100
BATCH_SIZE = 64
_FIRST_RATE, _LAST_RATE = 0.1, 0.02
_CHECKPOINTS = 4


def run_svi(
    program: RelationProgram,
    candidates: Candidates,
    system: System,
    multipliers: Floats,
    generator: np.random.Generator,
) -> Run:
    """Train for a fixed number of steps. The history is exact: a sampled ELBO is too noisy to rank by."""
    documents, history = system.layout.items, []
    steps = max(LEAST_STEPS, EPOCHS * documents // BATCH_SIZE)
    regularizer = Regularizer(
        "choice",
        [part.constraint for part in system.parts],
        variable_plate="relations",
        outcomes=lambda site: candidates.subset(site.args[0]),
    )
    # From zero, types would lose all their instances before the multipliers had grown to keep them.
    regularizer.multipliers = system.corpus_multipliers(multipliers)
    # Gradients are sums over the corpus, so clipping them would leave nothing but their signs.
    schedule = {"lr": _FIRST_RATE, "lrd": (_LAST_RATE / _FIRST_RATE) ** (1 / steps), "clip_norm": np.inf}
    svi = SVI(
        regularizer.model(program.model),
        regularizer.guide(program.guide),
        ClippedAdam(schedule),
        TraceEnum_ELBO(max_plate_nesting=2),
    )
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(generator.integers(2**63)))
        for step in progress(range(steps), "SVI steps"):
            svi.step(np.sort(generator.choice(documents, min(BATCH_SIZE, documents), replace=False)))
            regularizer.step()
            if (steps - 1 - step) % max(steps // _CHECKPOINTS, 1) == 0:
                objective, multipliers = _exact(program, system, system.expand(regularizer.multipliers))
                history.append(objective)
    return Run(program.concentrations(), multipliers, tuple(history), converged=True)


def _exact(program: RelationProgram, system: System, start: Floats) -> tuple[Objective, Floats]:
    concentrations, features = program.concentrations(), program.observations.features
    projection = project(program.choice_logits(), system, start=start, gap=0.05 * system.layout.items)
    logs = mean_field.expected_logs(concentrations, features)
    parameters = mean_field.dirichlet_divergence(concentrations, logs, features, program.prior)
    return Objective(projection.divergence, parameters, projection.penalty), projection.multipliers
