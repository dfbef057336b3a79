"""Coordinate ascent against plain Pyro SVI, and its cost at ten times the documents.

    python benchmarks/inference.py [CORPUS] [--cap SECONDS] [--routes PRESET]

Everything is the content stage with 10 relation types, and times are CPU seconds on one thread.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyro
import torch
from pyro.infer import SVI, TraceEnum_ELBO

from relextract.constraints import System, paper_constraints, project
from relextract.corpora import Corpus, load_corpus
from relextract.metrics.matching import score_summaries
from relextract.records.documents import true_documents
from relextract.relations import Candidates, RelationModel, RelationProgram, mean_field
from relextract.relations.ascent import Run, coordinate_ascent, objective, opening_multipliers
from relextract.relations.mean_field import Concentrations
from relextract.relations.observations import Observations
from relextract.relations.vocabulary import Description, Vocabulary, stage_inputs

RELATIONS = 10
SVI_SETTINGS = ((0.05, 64), (0.1, 64), (0.2, 64), (0.1, 16), (0.1, 256))
"""Adam's learning rate and the minibatch size. The quickest counts."""


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def free_energy(observations: Observations, system: System, concentrations: Concentrations) -> float:
    expected = concentrations.expectation(observations)
    return objective(expected, project(expected.logits, system)).free_energy


def svi_seconds(
    observations: Observations,
    system: System,
    start: Concentrations,
    goal: float,
    rate: float,
    size: int,
    cap: float,
) -> tuple[float, int, float]:
    """The time and steps that SVI takes to reach `goal` or the `cap`, and its exact free energy by then."""
    torch.manual_seed(0)
    program, generator = RelationProgram(observations, start), np.random.default_rng(0)
    svi = SVI(
        program.model, program.guide, pyro.optim.Adam({"lr": rate}), TraceEnum_ELBO(max_plate_nesting=2)
    )
    documents, spent, steps = observations.layout.items, 0.0, 0
    # The exact free energy is computed off the clock.
    while (reached := free_energy(observations, system, program.concentrations())) > goal and spent < cap:
        batch = np.sort(generator.choice(documents, min(size, documents), replace=False))
        spent += seconds(partial(svi.step, batch))
        steps += 1
    return spent, steps, reached


def race(observations: Observations, cap: float) -> None:
    system = System([], None, observations.layout.sizes, variables=RELATIONS)
    start = mean_field.random_start(observations, RELATIONS, np.random.default_rng(0))
    energies = [step.free_energy for step in coordinate_ascent(observations, system, start).history]
    goal = 1.01 * energies[-1]
    needed = next(n for n, energy in enumerate(energies) if energy <= goal)
    ours = seconds(lambda: coordinate_ascent(observations, system, start, max_iterations=needed))
    in_full = seconds(lambda: coordinate_ascent(observations, system, start))
    print(f"Unconstrained, from one start at {energies[0]:,.0f} nats, to within 1% of {energies[-1]:,.0f}")
    print(f"  coordinate ascent: {ours:.3f} s, {needed} iterations ({in_full:.2f} s to converge)")
    # One unclocked step loads what Pyro imports lazily.
    svi_seconds(observations, system, start, goal, *SVI_SETTINGS[0], cap=1e-9)
    times = []
    for rate, size in SVI_SETTINGS:
        spent, steps, reached = svi_seconds(observations, system, start, goal, rate, size, cap)
        times.append((spent, reached > goal))
        outcome = (
            f"stopped by the cap, {reached / energies[-1] - 1:.1%} above" if reached > goal else "reached"
        )
        print(f"  SVI, rate {rate}, batches of {size}: {spent:.1f} s, {steps} steps, {outcome}")
    quickest, capped = min(times)
    print(f"  coordinate ascent is {'at least ' * capped}{quickest / ours:.0f} times faster (target: 20)")


def scale(candidates: Candidates, descriptions: Sequence[Description]) -> None:
    def restart(copies: int) -> Run:
        repeated = Candidates(candidates.documents * copies)
        observations = Vocabulary.of(descriptions).observe(repeated, list(descriptions) * copies)
        system = System(paper_constraints(), repeated, repeated.layout.sizes, variables=RELATIONS)
        start = mean_field.random_start(observations, RELATIONS, np.random.default_rng(0))
        return coordinate_ascent(
            observations, system, start, opening_multipliers(observations, system, start)
        )

    print(
        "One restart under all the constraints, with its set-up, on the documents and on ten copies of them"
    )
    costs = []
    for copies in (1, 10):
        spent = seconds(partial(restart, copies))
        tracemalloc.start()
        iterations = len(restart(copies).history) - 1
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        documents = copies * candidates.layout.items
        costs.append((spent, peak))
        print(f"  {documents} documents: {spent:.1f} s, {iterations} iterations, {peak:.0f} MB")
    print(f"  time x{costs[1][0] / costs[0][0]:.1f}, memory x{costs[1][1] / costs[0][1]:.1f} (linear: 10)")


def routes(corpus: Corpus, preset: str) -> None:
    """Whole fits, by each route, with one restart."""
    documents = true_documents(corpus.meetings)
    for inference in ("coordinate", "svi"):
        model = RelationModel(RELATIONS, preset=preset, inference=inference, restarts=1)
        spent = seconds(partial(model.fit, documents))
        rouge, stage = score_summaries(model.summarize(documents), corpus.meetings).mean().f, model.stage()
        print(
            f"{preset}, {inference}: {spent:.0f} s, penalised objective {stage.objective.total:,.0f}, "
            f"ROUGE-1 F {100 * rouge:.1f}, {sum(r.met for r in stage.reports)} constraints met",
            flush=True,
        )
        print(f"  {'; '.join(stage.labels)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", nargs="?", help='a zip, a folder or "ami"; by default the example corpus')
    parser.add_argument("--cap", type=float, default=10, help="CPU seconds for each SVI run (default: 10)")
    parser.add_argument("--routes", metavar="PRESET", help="instead, compare whole fits by the two routes")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    if arguments.routes:
        routes(load_corpus(arguments.corpus), arguments.routes)
        return
    documents = true_documents(load_corpus(arguments.corpus).meetings)
    model = RelationModel(RELATIONS, restarts=1).fit(documents)
    cues = model.posteriors(documents, stage="cue")
    inputs = stage_inputs([cue.analysed for cue in cues], model.features, list(map(model.preset.cues, cues)))
    race(Vocabulary.of(inputs[1]).observe(*inputs), arguments.cap)
    scale(*inputs)


if __name__ == "__main__":
    main()
