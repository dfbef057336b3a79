"""The relation model of Wang and Cardie (2012) as an estimator: documents in, summaries out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from relextract.constraints.constraint import Constraint
from relextract.constraints.families import Thresholds
from relextract.constraints.system import check_constraints
from relextract.features import AnalysedDocument, FeatureSet
from relextract.records.documents import DecisionDocument, Summary
from relextract.relations import storage
from relextract.relations.candidates import Candidates
from relextract.relations.inference import DEFAULT_RESTARTS, STAGES, Inference
from relextract.relations.posterior import Posterior
from relextract.relations.presets import find_preset
from relextract.relations.stage import Stage
from relextract.relations.vocabulary import Description, stage_inputs
from relextract.resources.errors import InputError, check_choice
from relextract.syntax.parse import Parser
from relextract.syntax.parsing import PARSERS

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram


class RelationModel:
    """Learns `relations` types of indicator-argument relation without labels, and summarizes with them.

    It finds decision cues first, and then decision content with the cues as features. The preset's
    constraint families apply to both stages, at `thresholds` and less those named in `without`.
    Your own `constraints` are added to the content stage. `features` names the features to use, if
    not all. `inference` is exact "coordinate" ascent (10 restarts by default) or Pyro's "svi" (one),
    which can run your own subclass of `RelationProgram` as `program`.
    """

    def __init__(
        self,
        relations: int = 10,
        *,
        seed: int = 0,
        restarts: int | None = None,
        parser: str | Parser = "spacy",
        preset: str = "paper",
        thresholds: Thresholds | Mapping[str, float] | None = None,
        without: Iterable[str] = (),
        constraints: Iterable[Constraint[Any]] = (),
        features: Iterable[str] | None = None,
        inference: str = "coordinate",
        program: "type[RelationProgram] | None" = None,
    ) -> None:
        check_choice("inference", inference, DEFAULT_RESTARTS)
        restarts = DEFAULT_RESTARTS[inference] if restarts is None else restarts
        for name, value, least in (("relations", relations, 1), ("restarts", restarts, 1), ("seed", seed, 0)):
            if not isinstance(value, int | np.integer) or value < least:
                raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
        if isinstance(parser, str):
            check_choice("parser", parser, PARSERS)
        if program is not None and inference != "svi":
            raise InputError('a changed program needs inference="svi": coordinate ascent is derived by hand')
        self.relations, self.seed, self.restarts = int(relations), int(seed), int(restarts)
        self.parser, self.inference, self.own_program = parser, inference, program
        self.preset = find_preset(preset)
        changes = asdict(thresholds) if isinstance(thresholds, Thresholds) else dict(thresholds or {})
        for name in changes:
            check_choice("threshold", name, asdict(self.preset.thresholds))
        self.thresholds = replace(self.preset.thresholds, **changes)
        self.without = (without,) if isinstance(without, str) else tuple(dict.fromkeys(without))
        self.own_constraints = tuple(constraints)
        self._wanted_features = self.preset.features(None if features is None else tuple(features))
        if not self._wanted_features.for_cues().names:
            raise InputError("features must name at least one feature of Table 1")
        self.features: FeatureSet = self._wanted_features
        """After `fit`, only those that the documents had."""
        self._stages: dict[str, Stage] = {}
        self._fitted: dict[str, dict[DecisionDocument, Posterior]] = {}
        check_constraints(self.constraints("content"))

    def constraints(self, stage: str = "content") -> list[Constraint[Any]]:
        """All the constraints of the stage "cue" or "content"."""
        check_choice("stage", stage, STAGES)
        families = self.preset.constraints(self.thresholds, self.without, stage)
        return [*families, *self.own_constraints] if stage == "content" else families

    def stage(self, name: str = "content") -> Stage:
        """A fitted stage, with its constraint `reports`, `objective` and `histories`."""
        check_choice("stage", name, STAGES)
        if not self._stages:
            raise InputError("this RelationModel is not fitted yet; call fit(documents) or load a saved one")
        return self._stages[name]

    def fit(self, documents: Iterable[DecisionDocument]) -> Self:
        """Learn both stages from the documents' words and annotations. Gold abstracts are not read."""
        documents = list(documents)
        if not documents:
            raise InputError("there are no documents to fit the relation model on")
        analysed = self.preset.analyse(documents, self.parser)
        if not any(document.pairs for document in analysed):
            raise InputError(
                "no utterance has a noun or verb and a phrase beside it, so there is nothing to fit"
            )
        features = self._wanted_features.available_for(analysed)
        if not features.for_cues().names:
            raise InputError(
                f"the documents have none of the features {', '.join(self._wanted_features.names)}"
            )
        stages, posteriors = {}, dict[str, list[Posterior]]()
        for name in STAGES:
            candidates, descriptions = self._inputs(analysed, features, posteriors.get("cue"))
            stages[name], posteriors[name] = Stage.fit(
                candidates, descriptions, self.constraints(name), self.relations, self._inference(name)
            )
        self.features, self._stages = features, stages
        self._fitted = {name: dict(zip(documents, posteriors[name], strict=True)) for name in STAGES}
        return self

    def posteriors(self, documents: Iterable[DecisionDocument], *, stage: str = "content") -> list[Posterior]:
        """Each document's probability of every candidate under every type, whatever it is batched with."""
        self.stage(stage)
        documents = list(documents)
        known = self._fitted.get(stage, {})
        new = [document for document in documents if document not in known]
        found = dict(zip(new, self._apply(new, stage), strict=True)) if new else {}
        return [found.get(document) or known[document] for document in documents]

    def summarize(self, documents: Iterable[DecisionDocument]) -> list[Summary]:
        """One summary for each document: its instances' words, or all of a fragment without pairs."""
        return [self.preset.summary(posterior) for posterior in self.posteriors(documents)]

    def program(self, documents: Iterable[DecisionDocument]) -> "RelationProgram":
        """The content stage on these documents as a Pyro model and guide, at the fitted parameters."""
        cues = self.posteriors(documents, stage="cue")
        inputs = self._inputs([posterior.analysed for posterior in cues], self.features, cues)
        stage = self.stage("content")
        return self._inference("content").program(stage.vocabulary.observe(*inputs), stage.concentrations)

    def save(self, folder: str | Path) -> None:
        """Write the model as JSON and safetensors. Other files in `folder` are left alone."""
        storage.write(self, {name: self.stage(name) for name in STAGES}, folder)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        constraints: Iterable[Constraint[Any]] = (),
        parser: str | Parser | None = None,
        program: "type[RelationProgram] | None" = None,
    ) -> Self:
        """Read a saved model. Code is never saved: pass your own constraints, parser or program again."""
        model, stages = storage.read(cls, folder, tuple(constraints), parser, program)
        model._stages = stages
        return model

    def _apply(self, documents: Sequence[DecisionDocument], stage: str) -> list[Posterior]:
        analysed = self.preset.analyse(documents, self.parser)
        features = self.features.available_for(analysed)
        cues = self.stage("cue").apply(
            *self._inputs(analysed, features, None), self.constraints("cue"), self._inference("cue")
        )
        if stage == "cue":
            return cues
        return self.stage(stage).apply(
            *self._inputs(analysed, features, cues), self.constraints(stage), self._inference(stage)
        )

    def _inputs(
        self, analysed: Sequence[AnalysedDocument], features: FeatureSet, cues: Sequence[Posterior] | None
    ) -> tuple[Candidates, list[Description]]:
        """The cue stage's candidates and features or, given that stage's posteriors, the content stage's."""
        return stage_inputs(analysed, features, None if cues is None else list(map(self.preset.cues, cues)))

    def _inference(self, stage: str) -> Inference:
        return Inference(self.inference, stage, self.seed, self.restarts, self.own_program)
