"""The second route to a fit: Pyro's SVI on minibatches, with stochastic dual ascent on the constraints."""

import numpy as np
from pyro.infer import SVI, TraceEnum_ELBO
from pyro.optim import ClippedAdam

from relextract.constraints.layout import Floats
from relextract.constraints.projection import project
from relextract.constraints.regularizer import Regularizer
from relextract.constraints.system import System
from relextract.relations.ascent import Run
from relextract.relations.candidates import Candidates
from relextract.relations.elbo import added_latents, program_objective
from relextract.relations.handlers import Averaged
from relextract.relations.program import RelationProgram
from relextract.relations.schedule import Schedule
from relextract.relations.state import seeded
from relextract.resources.errors import notice
from relextract.resources.progress import progress

_RATE_DECAY = 0.1
"""The last learning rate over the first."""
_CHECKPOINTS = 4
_CHECKPOINT_GAP_PER_DOCUMENT = 0.05


def run_svi(
    program: RelationProgram,
    candidates: Candidates,
    system: System,
    multipliers: Floats,
    generator: np.random.Generator,
    schedule: Schedule,
) -> Run:
    """Train for a fixed number of steps. The history is exact: a sampled ELBO is too noisy to rank by."""
    if ignored := added_latents(program)[1]:
        notice(f"the guide leaves {', '.join(ignored)} at the prior; sample added latents in `latents`")
    documents, history = system.layout.items, []
    steps, size = schedule.steps_for(documents), min(schedule.batch_size, documents)
    regularizer = Regularizer(
        "choice",
        [part.constraint for part in system.parts],
        variable_plate="relations" if system.variables == program.relations else "draws",
        outcomes=lambda site: candidates.subset(site.args[0]),
    )
    # From zero, types would lose all their instances before the multipliers had grown to keep them.
    regularizer.multipliers = system.corpus_multipliers(multipliers)
    averaged = Averaged(program.model, program.guide)
    # Gradients are sums over the corpus, so clipping them would leave nothing but their signs.
    adam = ClippedAdam({"lr": schedule.learning_rate, "lrd": _RATE_DECAY ** (1 / steps), "clip_norm": np.inf})
    elbo = TraceEnum_ELBO(max_plate_nesting=2)
    svi = SVI(regularizer.model(averaged.model), regularizer.guide(averaged.guide), adam, elbo)
    with seeded(int(generator.integers(2**63))), program.scope():
        for step in progress(range(steps), "SVI steps"):
            svi.step(np.sort(generator.choice(documents, size, replace=False)))
            regularizer.step()
            if (steps - 1 - step) % max(steps // _CHECKPOINTS, 1) == 0:
                start, gap = system.expand(regularizer.multipliers), _CHECKPOINT_GAP_PER_DOCUMENT * documents
                latest = project(program.choice_logits(), system, start=start, gap=gap)
                history.append(program_objective(program, latest.probabilities, latest.penalty))
    factors = program.concentrations()
    return Run(factors, latest.multipliers, latest.probabilities, tuple(history), True, program)
