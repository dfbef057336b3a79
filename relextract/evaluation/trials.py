"""One fit of an ablation: what is measured of it, and how that is kept so that a run can resume."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from relextract.constraints.constraint import Constraint
from relextract.constraints.reports import ConstraintReport, report
from relextract.constraints.system import System
from relextract.fitting.result import FitResult
from relextract.metrics.rouge import METRICS, Score
from relextract.metrics.scores import Scores
from relextract.relations import Candidates
from relextract.resources.atomic import write_atomically
from relextract.resources.errors import check_choice


@dataclass(frozen=True)
class Trial:
    """One fit: the headline scores of `fit`, and a report on every constraint of its content stage.

    `dropped` names the full model's constraints that were only measured. `relations` is the mean
    number of relation instances in a summary.
    """

    seed: int
    clusters: str
    scope: str
    scores: Scores = field(repr=False)
    reports: Mapping[str, ConstraintReport] = field(repr=False)
    dropped: tuple[str, ...]
    relations: float

    @property
    def rouge(self) -> Score:
        """ROUGE-1."""
        return self.scores.mean()

    def achieved(self, constraint: str) -> float:
        """The mean over relation types; for a per-document constraint, the worst expectation."""
        check_choice("constraint", constraint, self.reports)
        return float(np.mean(self.reports[constraint].achieved))


def measure(result: FitResult, constraints: Sequence[Constraint[Any]]) -> Trial:
    """The trial of a fit, which also reports on those of `constraints` that it did not enforce."""
    model, headline = result.model, result.scored[0]
    reports = {constraint.name: constraint for constraint in model.stage("content").reports}
    dropped = [constraint for constraint in constraints if constraint.name not in reports]
    if dropped:
        posteriors = model.posteriors(summary.document for summary in result.summaries)
        candidates = Candidates.of([posterior.analysed for posterior in posteriors], pronouns=False)
        tables = [np.tile(np.column_stack([p.probabilities, p.absent]), (p.draws, 1)) for p in posteriors]
        probabilities = np.hstack(tables)
        system = System(dropped, candidates, candidates.layout.sizes, variables=len(probabilities))
        reports |= {r.name: r for r in report(system, probabilities, np.zeros_like(system.bounds))}
    relations = float(np.mean([len(summary.relations) for summary in result.summaries]))
    names = tuple(constraint.name for constraint in dropped)
    return Trial(model.seed, headline.clusters, headline.scope, headline.scores, reports, names, relations)


def save_trial(trial: Trial, path: Path) -> None:
    """Write a trial as JSON, with the sums of each meeting that the paired test needs."""
    scores = trial.scores
    stored = {
        "schema": 1,
        **{key: getattr(trial, key) for key in ("seed", "clusters", "scope", "dropped", "relations")},
        "meetings": scores.groups,
        "sums": scores.sums.tolist(),
        "counts": scores.counts.tolist(),
        "constraints": [constraint.to_json() for constraint in trial.reports.values()],
    }
    write_atomically(path, json.dumps(stored) + "\n")


def load_trial(path: Path) -> Trial | None:
    """A saved trial; None if it is absent or damaged, since it can be fitted again."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        stored = json.loads(path.read_bytes())
        meetings = tuple(stored["meetings"])
        sums = np.array(stored["sums"], float).reshape(len(meetings), len(METRICS), 3)
        scores = Scores(meetings, sums, np.array(stored["counts"], float).reshape(len(meetings), 2))
        reports = {r.name: r for r in map(ConstraintReport.from_json, stored["constraints"])}
        rest = reports, tuple(stored["dropped"]), float(stored["relations"])
        return Trial(stored["seed"], stored["clusters"], stored["scope"], scores, *rest)
    return None
