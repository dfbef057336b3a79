"""A program's own ELBO, from Pyro's trace of its model and guide."""

from typing import Any

import numpy as np
import pyro
import torch
from pyro.infer import TraceEnum_ELBO

from relextract.constraints.layout import Floats
from relextract.relations.ascent import Objective
from relextract.relations.handlers import Averaged, Choosing, is_latent
from relextract.relations.program import RelationProgram

_BATCH_SIZE = 128
_PARTICLES = 8


def program_objective(program: RelationProgram, probabilities: Floats, penalty: float) -> Objective:
    """The objective where q(choices) is `probabilities` [variables, N].

    It is exact: choices are enumerated, and the conjugate sites averaged over. Only latents that a
    subclass adds are sampled, always with the same seed.
    """
    layout, averaged = program.observations.layout, Averaged(program.model, program.guide)
    particles = _PARTICLES if any(added_latents(program)) else 1
    elbo, loss = TraceEnum_ELBO(particles, max_plate_nesting=2), 0.0
    # Documents of like length go together, so that little is padding.
    for documents in map(np.sort, np.array_split(layout.sizes.argsort(), -(-layout.items // _BATCH_SIZE))):
        with program._evaluating():
            exists = program.batch(documents).exists
            table = torch.zeros(len(probabilities), *exists.shape, dtype=torch.float64)
            table[:, exists] = torch.from_numpy(probabilities[:, np.isin(layout.item, documents)])
            # A minibatch's ELBO is scaled up to the corpus, so the whole is their weighted mean.
            guide = Choosing(table)(averaged.guide)
            loss += elbo.loss(averaged.model, guide, documents) * len(documents) / layout.items
    return Objective(loss - averaged.divergence, averaged.divergence, penalty)


def added_latents(program: RelationProgram) -> tuple[list[str], list[str]]:
    """Run the program once. Of the latents that a subclass adds: those inferred, and those that are not."""
    averaged, first = Averaged(program.model, program.guide), np.arange(1)
    with program._evaluating():
        guide = pyro.poutine.trace(averaged.guide).get_trace(first)
        model = pyro.poutine.trace(pyro.poutine.replay(averaged.model, guide)).get_trace(first)
    inferred, ignored = list[str](), list[str]()
    for name, site in model.nodes.items():
        if site["type"] == "sample" and is_latent(site) and name != "choice":
            prior: Any = site["fn"]
            factor: Any = guide.nodes[name]["fn"] if name in guide else prior
            same = torch.equal(factor.log_prob(site["value"]), prior.log_prob(site["value"]))
            (ignored if same else inferred).append(name)
    return inferred, ignored
