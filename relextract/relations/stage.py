"""One of the model's two stages, decision cues or decision content: fitted, and applied to documents."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from relextract.constraints.constraint import Constraint
from relextract.constraints.layout import Floats
from relextract.constraints.projection import Projection, project
from relextract.constraints.reports import ConstraintReport, report
from relextract.constraints.system import System
from relextract.relations.ascent import Objective
from relextract.relations.candidates import Candidates
from relextract.relations.inference import Inference
from relextract.relations.mean_field import PRIOR, Concentrations
from relextract.relations.observations import LOCATIONS
from relextract.relations.posterior import Posterior
from relextract.relations.vocabulary import Description, Vocabulary

_DOCUMENT_GAP = 1e-4
_FINAL_GAP_PER_DOCUMENT = 1e-3


@dataclass(frozen=True)
class Stage:
    """What was learned from the restart with the lowest penalised free energy, and how all restarts went."""

    vocabulary: Vocabulary
    concentrations: Concentrations
    multipliers: Mapping[str, Floats]
    """Of the constraints that sum over the corpus. They stay frozen on new documents."""
    reports: tuple[ConstraintReport, ...]
    histories: tuple[tuple[Objective, ...], ...]

    @property
    def objective(self) -> Objective:
        """Where the restart that was kept ended."""
        return min((history[-1] for history in self.histories), key=lambda objective: objective.total)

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
        vocabulary = Vocabulary.of(descriptions)
        observations = vocabulary.observe(candidates, descriptions)
        system = System(constraints, candidates, candidates.layout.sizes, variables=relations)
        runs = inference.runs(candidates, observations, system)
        best = min(runs, key=lambda run: run.history[-1].total)
        logits = inference.choice_logits(observations, best.concentrations)
        gap = _FINAL_GAP_PER_DOCUMENT * candidates.layout.items
        multipliers = system.corpus_multipliers(
            project(logits, system, start=best.multipliers, gap=gap).multipliers
        )
        stage = cls(vocabulary, best.concentrations, multipliers, (), tuple(run.history for run in runs))
        projection = stage._project(logits, system)
        reports = report(system, projection.probabilities, projection.multipliers)
        return replace(stage, reports=reports), _posteriors(candidates, projection)

    def apply(
        self,
        candidates: Candidates,
        descriptions: Sequence[Description],
        constraints: Sequence[Constraint[Any]],
        inference: Inference,
    ) -> list[Posterior]:
        """Each document's posterior. Only the per-document constraints are solved again."""
        logits = inference.choice_logits(
            self.vocabulary.observe(candidates, descriptions), self.concentrations
        )
        system = System(constraints, candidates, candidates.layout.sizes, variables=len(logits))
        return _posteriors(candidates, self._project(logits, system))

    def _project(self, logits: Floats, system: System) -> Projection:
        start = system.expand(self.multipliers)
        return project(logits, system, start=start, freeze_corpus=True, gap=_DOCUMENT_GAP)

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
        settings = {
            "vocabulary": self.vocabulary.values,
            "multipliers": {name: values.tolist() for name, values in self.multipliers.items()},
            "reports": [constraint.to_json() for constraint in self.reports],
            "histories": [[astuple(objective) for objective in history] for history in self.histories],
        }
        return settings, vars(self.concentrations)

    @classmethod
    def from_stored(
        cls, settings: Mapping[str, Any], arrays: Mapping[str, Floats], relations: int
    ) -> "Stage":
        """The inverse of `to_stored`. Raises a `ValueError` if the two parts do not belong together."""
        vocabulary = Vocabulary(settings["vocabulary"])
        for name, values in arrays.items():
            expected = (relations, LOCATIONS if name == "location" else vocabulary.features.outcomes)
            if values.shape != expected:
                raise ValueError(f"{name} has shape {values.shape}, but the settings call for {expected}")
        return cls(
            vocabulary,
            Concentrations(**arrays),
            {name: np.array(values, dtype=float) for name, values in settings["multipliers"].items()},
            tuple(ConstraintReport.from_json(constraint) for constraint in settings["reports"]),
            tuple(tuple(Objective(*terms) for terms in history) for history in settings["histories"]),
        )


def _posteriors(candidates: Candidates, projection: Projection) -> list[Posterior]:
    tables = np.split(projection.probabilities, candidates.layout.starts[1:], axis=1)
    return [
        Posterior(document.analysed, document.pairs, table[:, :-1], table[:, -1])
        for document, table in zip(candidates.documents, tables, strict=True)
    ]
