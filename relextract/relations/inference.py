"""The choice between the two inference routes, and their restarts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from relextract.constraints.layout import Floats
from relextract.constraints.system import System
from relextract.relations.ascent import Run, coordinate_ascent, opening_multipliers
from relextract.relations.candidates import Candidates
from relextract.relations.emissions import Emissions
from relextract.relations.kept import KeptProgram, build_program
from relextract.relations.mean_field import Factors
from relextract.relations.observations import Observations
from relextract.relations.schedule import Schedule
from relextract.resources.progress import progress

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram

STAGES = ("cue", "content")
DEFAULT_RESTARTS = {"coordinate": 10, "svi": 1}


@dataclass(frozen=True)
class Inference:
    """How to fit one stage. `own_program` replaces the Pyro model and guide of the `emissions`."""

    route: str
    stage: str
    seed: int
    restarts: int
    own_program: "type[RelationProgram] | None"
    emissions: Emissions = field(default_factory=Emissions)
    schedule: Schedule = field(default_factory=Schedule)

    def runs(self, candidates: Candidates, observations: Observations, system: System) -> Iterator[Run]:
        """Every restart. Restart r is the same however many others there are."""
        opening = None
        for restart in progress(range(self.restarts), f"Fitting decision {self.stage} relations"):
            generator = np.random.default_rng([self.seed, STAGES.index(self.stage), restart])
            start = self.emissions.start(observations, system.variables // self.emissions.draws, generator)
            opening = opening_multipliers(observations, system, start) if opening is None else opening
            if self.route == "svi":
                from relextract.relations.svi import run_svi

                program = build_program(self._kind, observations, start, self.seed)
                yield run_svi(program, candidates, system, opening, generator, self.schedule)
            else:
                yield coordinate_ascent(observations, system, start, opening)

    def program(self, observations: Observations, factors: Factors, kept: KeptProgram) -> "RelationProgram":
        return kept.on(self._kind, observations, factors, self.seed)

    def choice_logits(self, observations: Observations, factors: Factors, kept: KeptProgram) -> Floats:
        """[variables, N], before the constraints. An unchanged program's closed form needs no Pyro."""
        if self.own_program:
            return self.program(observations, factors, kept).choice_logits()
        return factors.expectation(observations).logits

    @property
    def _kind(self) -> "type[RelationProgram]":
        return self.own_program or self.emissions.program()
