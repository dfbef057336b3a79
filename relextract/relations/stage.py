"""One of the model's stages, decision cues or decision content: fitted, and applied to documents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Any

import numpy as np
from scipy.special import logsumexp

from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Floats
from relextract.constraints.projection import Projection, project
from relextract.constraints.reports import ConstraintReport, report
from relextract.constraints.system import System
from relextract.features import Phrase
from relextract.metrics.agreement import stability
from relextract.relations.ascent import MAX_ITERATIONS, Objective, Run
from relextract.relations.candidates import Candidates
from relextract.relations.emissions import Emissions
from relextract.relations.inference import Inference
from relextract.relations.kept import KeptProgram
from relextract.relations.labels import type_labels
from relextract.relations.mean_field import PRIOR, Factors
from relextract.relations.observations import NOWHERE, Observations
from relextract.relations.posterior import Posterior
from relextract.relations.vocabulary import Description, Vocabulary
from relextract.resources.errors import InputError, notice

_DOCUMENT_GAP = 1e-4
_FINAL_GAP_PER_DOCUMENT = 1e-3
_MOST_ENTRIES = 300_000_000
"""Of a table [variables, N] or [K, V]. A fit holds about ten of them."""
_ADDED = "added."


@dataclass(frozen=True)
class Stage:
    """What was learned from the restart with the lowest penalised free energy, and how all restarts went."""

    vocabulary: Vocabulary
    concentrations: Factors
    multipliers: Mapping[str, Floats]
    """Of the constraints that sum over the corpus. They stay frozen on new documents."""
    reports: tuple[ConstraintReport, ...]
    histories: tuple[tuple[Objective, ...], ...]
    objective: Objective
    """Minus the Pyro program's ELBO on the documents that were fitted, and the constraints' penalty."""
    labels: tuple[str, ...] = ()
    """A name for each type. Models of format 1 have none."""
    stability: float | None = None
    """The mean adjusted Rand index between the types of the kept restart and of each other one."""
    kept: KeptProgram = field(default_factory=KeptProgram, repr=False, compare=False)

    @classmethod
    def fit(
        cls,
        candidates: Candidates,
        descriptions: Sequence[Description],
        constraints: Sequence[Constraint[Any]],
        relations: int,
        inference: Inference,
    ) -> tuple["Stage", list[Posterior]]:
        """The fitted stage, and the posteriors that `apply` gives the same documents."""
        from relextract.relations.elbo import program_objective

        draws, vocabulary = (
            inference.emissions.draws,
            inference.emissions.vocabulary(candidates, descriptions),
        )
        observations = vocabulary.observe(candidates, descriptions)
        if relations * max(draws * len(candidates), vocabulary.features.outcomes) > _MOST_ENTRIES:
            raise InputError(
                f"{relations} relation types over {len(candidates)} candidate pairs would not fit in memory; "
                "use fewer types or fewer documents"
            )
        system = System(constraints, candidates, candidates.layout.sizes, variables=draws * relations)
        best, histories, steadiness = _restarts(candidates, observations, system, inference)
        kept = KeptProgram(best.program if inference.own_program else None)
        logits = inference.choice_logits(observations, best.concentrations, kept)
        gap = _FINAL_GAP_PER_DOCUMENT * candidates.layout.items
        multipliers = system.corpus_multipliers(
            project(logits, system, start=best.multipliers, gap=gap).multipliers
        )
        projection = _project(logits, system, multipliers)
        program = inference.program(observations, best.concentrations, kept)
        posteriors = _posteriors(candidates, projection.probabilities, draws)
        stage = cls(
            vocabulary,
            best.concentrations,
            multipliers,
            report(system, projection.probabilities, projection.multipliers),
            histories,
            program_objective(program, projection.probabilities, projection.penalty),
            type_labels(posteriors, relations),
            steadiness,
            kept,
        )
        return stage, [replace(posterior, labels=stage.labels) for posterior in posteriors]

    def apply(
        self,
        candidates: Candidates,
        descriptions: Sequence[Description],
        constraints: Sequence[Constraint[Any]],
        inference: Inference,
    ) -> list[Posterior]:
        """Each document's posterior. Only the per-document constraints are solved again."""
        observations = self.vocabulary.observe(candidates, descriptions)
        logits = inference.choice_logits(observations, self.concentrations, self.kept)
        system = System(constraints, candidates, candidates.layout.sizes, variables=len(logits))
        probabilities = _project(logits, system, self.multipliers).probabilities
        return _posteriors(candidates, probabilities, inference.emissions.draws, self.labels)

    def argument_gains(
        self, candidates: Candidates, descriptions: Sequence[Description]
    ) -> Iterator[dict[Phrase, Floats]]:
        """For each document and argument, log p(argument | type) - log p(argument | background): [K]."""
        gains = self.concentrations.argument_gains(self.vocabulary.observe(candidates, descriptions))
        columns = iter(gains.T[[kind == "argument" for kind, _ in descriptions]])
        for document in candidates.documents:
            yield {argument: next(columns) for argument in document.analysed.arguments}

    def argument_scores(self, candidates: Candidates, descriptions: Sequence[Description]) -> Floats:
        """For each argument, log p under an even mixture of the types and the background, less the latter's.

        That mixture is a distribution over arguments for any K, which the model's product of experts is not.
        """
        gains = self.concentrations.argument_gains(self.vocabulary.observe(candidates, descriptions))
        sizes = self.concentrations.location[:, :NOWHERE].sum(1, keepdims=True)
        typed = logsumexp(gains + np.log(sizes / sizes.sum()), axis=0)
        is_argument = np.array([kind == "argument" for kind, _ in descriptions], dtype=bool)
        scores: Floats = np.logaddexp(typed[is_argument], 0) - np.log(2)
        return scores

    def feature_information(self) -> dict[str, dict[str, float]]:
        """By kind of mention and feature, the bits that an instance's value gives about its type.

        They are counted on the training documents, which flatters features with many values.
        """
        counts = np.maximum(self.concentrations.selected - PRIOR, 1e-12)
        tables = iter(np.split(counts, self.vocabulary.features.starts[1:], axis=1))

        def bits(table: Floats) -> float:
            joint = table / table.sum()
            return float((joint * np.log2(joint / np.outer(joint.sum(1), joint.sum(0)))).sum())

        return {
            kind: {name: bits(next(tables)) for name in names}
            for kind, names in self.vocabulary.values.items()
        }

    def to_stored(self) -> tuple[dict[str, Any], dict[str, Floats]]:
        """What goes into JSON, and what into tensors."""
        added = self.kept.state()
        settings = {
            "vocabulary": self.vocabulary.values,
            "multipliers": {name: values.tolist() for name, values in self.multipliers.items()},
            "reports": [constraint.to_json() for constraint in self.reports],
            "histories": [[astuple(objective) for objective in history] for history in self.histories],
            "objective": astuple(self.objective),
            "labels": self.labels,
            "stability": self.stability,
            "added": None if added is None else list(added),
        }
        arrays = vars(self.concentrations) | self.vocabulary.arrays()
        return settings, arrays | {_ADDED + name: values for name, values in (added or {}).items()}

    @classmethod
    def from_stored(
        cls, settings: Mapping[str, Any], arrays: Mapping[str, Floats], relations: int, emissions: Emissions
    ) -> "Stage":
        """The inverse of `to_stored`. Raises a `ValueError` if the two parts do not belong together."""
        histories = tuple(tuple(Objective(*terms) for terms in history) for history in settings["histories"])
        lowest = min((history[-1] for history in histories), key=lambda objective: objective.total)
        labels, added = tuple(map(str, settings.get("labels", ()))), settings.get("added")
        if len(labels) not in (0, relations):
            raise ValueError(f"there are {len(labels)} labels for {relations} types")
        return cls(
            *emissions.restore(settings["vocabulary"], arrays, relations),
            {name: np.array(values, dtype=float) for name, values in settings["multipliers"].items()},
            tuple(ConstraintReport.from_json(constraint) for constraint in settings["reports"]),
            histories,
            Objective(*settings.get("objective", astuple(lowest))),
            labels,
            settings.get("stability"),
            KeptProgram(saved=None if added is None else {name: arrays[_ADDED + name] for name in added}),
        )


def _restarts(
    candidates: Candidates, observations: Observations, system: System, inference: Inference
) -> tuple[Run, tuple[tuple[Objective, ...], ...], float | None]:
    """The lowest restart, every restart's history, and how well the others' types agree with the lowest's."""
    best, converged = None, True
    histories, assignments = [], list[dict[tuple[int, Phrase], int]]()
    for run in inference.runs(candidates, observations, system):
        posteriors = enumerate(_posteriors(candidates, run.probabilities, inference.emissions.draws))
        assignments.append({(d, i.argument): i.type for d, each in posteriors for i in each.instances()})
        histories.append(run.history)
        converged &= run.converged
        if best is None or run.history[-1].total < best.history[-1].total:
            best, lowest = run, assignments[-1]
    if not converged:
        notice(
            f"some restarts of the {inference.stage} stage had not converged in {MAX_ITERATIONS} iterations"
        )
    assert best is not None
    scores = [
        s for other in assignments if other is not lowest and (s := stability(lowest, other)) is not None
    ]
    return best, tuple(histories), float(np.mean(scores)) if scores else None


def _project(logits: Floats, system: System, multipliers: Mapping[str, Floats]) -> Projection:
    return project(logits, system, start=system.expand(multipliers), freeze_corpus=True, gap=_DOCUMENT_GAP)


def _posteriors(
    candidates: Candidates, probabilities: Floats, draws: int, labels: tuple[str, ...] = ()
) -> list[Posterior]:
    # A type's draws are alike in everything, and so in their posteriors.
    tables = np.split(probabilities[: len(probabilities) // draws], candidates.layout.starts[1:], axis=1)
    return [
        Posterior(document.analysed, document.pairs, table[:, :-1], table[:, -1], draws, labels)
        for document, table in zip(candidates.documents, tables, strict=True)
    ]
