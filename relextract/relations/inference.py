"""The choice between the two inference routes, and their restarts."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.system import System
from relextract.relations import mean_field
from relextract.relations.ascent import MAX_ITERATIONS, Run, coordinate_ascent, opening_multipliers
from relextract.relations.candidates import Candidates
from relextract.relations.mean_field import Concentrations
from relextract.relations.observations import Observations
from relextract.resources.errors import notice
from relextract.resources.progress import progress

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram

STAGES = ("cue", "content")
DEFAULT_RESTARTS = {"coordinate": 10, "svi": 1}


@dataclass(frozen=True)
class Inference:
    """How to fit one stage. `own_program` replaces the paper's Pyro model and guide."""

    route: str
    stage: str
    seed: int
    restarts: int
    own_program: "type[RelationProgram] | None"

    def runs(self, candidates: Candidates, observations: Observations, system: System) -> list[Run]:
        """Every restart. Restart r is the same however many others there are."""
        runs, opening = [], None
        for restart in progress(range(self.restarts), f"Fitting decision {self.stage} relations"):
            generator = np.random.default_rng([self.seed, STAGES.index(self.stage), restart])
            start = mean_field.random_start(observations, system.variables, generator)
            opening = opening_multipliers(observations, system, start) if opening is None else opening
            if self.route == "svi":
                from relextract.relations.svi import run_svi

                runs.append(
                    run_svi(self.program(observations, start), candidates, system, opening, generator)
                )
            else:
                runs.append(coordinate_ascent(observations, system, start, opening))
        if not all(run.converged for run in runs):
            notice(
                f"some restarts of the {self.stage} stage had not converged in {MAX_ITERATIONS} iterations"
            )
        return runs

    def program(self, observations: Observations, concentrations: Concentrations) -> "RelationProgram":
        from relextract.relations.program import RelationProgram

        return (self.own_program or RelationProgram)(observations, concentrations)

    def choice_logits(self, observations: Observations, concentrations: Concentrations) -> Floats:
        """[K, N], before the constraints. The paper's model needs no Pyro for this."""
        if self.own_program:
            return self.own_program(observations, concentrations).choice_logits()
        logs = mean_field.expected_logs(concentrations, observations.features)
        return mean_field.choice_logits(observations, logs)
