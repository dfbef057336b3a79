"""The relation model of Wang and Cardie (2012) as an estimator: documents in, summaries out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from relextract.constraints.constraint import Constraint
from relextract.constraints.families import Thresholds
from relextract.constraints.system import check_constraints
from relextract.features import AnalysedDocument, FeatureSet
from relextract.records.documents import DecisionDocument, Relation, Summary, as_documents
from relextract.relations import storage
from relextract.relations.candidates import Candidates
from relextract.relations.inference import DEFAULT_RESTARTS, Inference
from relextract.relations.posterior import Posterior
from relextract.relations.presets import find_preset
from relextract.relations.rows import InstanceRow, instance_rows
from relextract.relations.schedule import Schedule, check_whole
from relextract.relations.stage import Stage
from relextract.relations.vocabulary import Description, stage_inputs
from relextract.resources.errors import InputError, check_choice
from relextract.syntax.parse import Parser
from relextract.syntax.parsing import PARSERS

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram

SHIPPED = Path(__file__).with_name("shipped")
"""The folder of the semantic model that `summarize` uses."""
MOST_RELATIONS = 10_000

Documents = Iterable[DecisionDocument] | Iterable[str]


class RelationModel:
    """Learns `relations` types of indicator-argument relation without labels, and summarizes with them.

    A document is a `DecisionDocument` or a string. The paper's `preset` finds decision cues first, and
    then decision content with the cues as features; "semantic" has the content stage only. The preset's
    constraint families apply to every stage, at `thresholds` and less those named in `without`.
    Your own `constraints` are added to the content stage. `features` names the features to use, if
    not all. `inference` is exact "coordinate" ascent (10 restarts by default) or Pyro's "svi" (one),
    which can run your own subclass of `RelationProgram` as `program`. SVI takes `steps` steps of
    `batch_size` documents, and its `learning_rate` falls to a tenth along the way.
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
        steps: int | None = None,
        learning_rate: float | None = None,
        batch_size: int | None = None,
    ) -> None:
        check_choice("inference", inference, DEFAULT_RESTARTS)
        restarts = DEFAULT_RESTARTS[inference] if restarts is None else restarts
        for name, value, least in (("relations", relations, 1), ("restarts", restarts, 1), ("seed", seed, 0)):
            check_whole(name, value, least)
        if relations > MOST_RELATIONS:
            raise InputError(f"relations must be at most {MOST_RELATIONS:,}, not {relations:,}; 10 is usual")
        svi: dict[str, Any] = {"steps": steps, "learning_rate": learning_rate, "batch_size": batch_size}
        if (svi := {name: value for name, value in svi.items() if value is not None}) and inference != "svi":
            raise InputError(f'{", ".join(svi)}: only for inference="svi"')
        self.schedule = Schedule(**svi)
        if isinstance(parser, str):
            check_choice("parser", parser, PARSERS)
        if program is not None and inference != "svi":
            raise InputError('a changed program needs inference="svi": coordinate ascent is derived by hand')
        self.relations, self.seed, self.restarts = int(relations), int(seed), int(restarts)
        self.parser, self.inference, self.own_program = parser, inference, program
        self.preset = find_preset(preset)
        self.preset.relations = self.relations
        if program is not None:
            self._check_program(program)
        changes = asdict(thresholds) if isinstance(thresholds, Thresholds) else dict(thresholds or {})
        for name in changes:
            check_choice("threshold", name, asdict(self.preset.thresholds))
        self.thresholds = replace(self.preset.thresholds, **changes)
        self.without = (without,) if isinstance(without, str) else tuple(dict.fromkeys(without))
        self.own_constraints = tuple(constraints)
        self._wanted_features = self.preset.features(None if features is None else tuple(features))
        if not self._wanted_features.for_cues().names:
            raise InputError("features must name at least one feature of Table 1, or of the preset")
        self.features: FeatureSet = self._wanted_features
        """After `fit`, only those that the documents had."""
        self._stages: dict[str, Stage] = {}
        self._fitted: dict[str, dict[DecisionDocument, Posterior]] = {}
        check_constraints(self.constraints("content"))

    def constraints(self, stage: str = "content") -> list[Constraint[Any]]:
        """All the constraints of the stage "cue" or "content"."""
        check_choice("stage", stage, self.preset.stages)
        families = self.preset.constraints(self.thresholds, self.without, stage)
        return [*families, *self.own_constraints] if stage == "content" else families

    def stage(self, name: str = "content") -> Stage:
        """A fitted stage, with its `reports`, `objective`, `histories`, `labels` and `stability`."""
        check_choice("stage", name, self.preset.stages)
        if not self._stages:
            raise InputError("this RelationModel is not fitted yet; call fit(documents) or load a saved one")
        return self._stages[name]

    def fit(self, documents: Documents) -> Self:
        """Learn the stages from the documents' words and annotations. Gold abstracts are not read."""
        documents = as_documents(documents)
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
        for name in self.preset.stages:
            candidates, descriptions = self._inputs(analysed, features, name, posteriors.get("cue"))
            stages[name], posteriors[name] = Stage.fit(
                candidates, descriptions, self.constraints(name), self.relations, self._inference(name)
            )
        self.features, self._stages = features, stages
        self._fitted = {
            name: dict(zip(documents, posteriors[name], strict=True)) for name in self.preset.stages
        }
        return self

    def posteriors(self, documents: Documents, *, stage: str = "content") -> list[Posterior]:
        """Each document's probability of every candidate under every type, whatever it is batched with."""
        self.stage(stage)
        documents = as_documents(documents)
        known = self._fitted.get(stage, {})
        new = [document for document in documents if document not in known]
        found = dict(zip(new, self._apply(new, stage), strict=True)) if new else {}
        return [found.get(document) or known[document] for document in documents]

    def summarize(self, documents: Documents) -> list[Summary]:
        """One summary for each document: its instances' words, or all of a fragment without pairs."""
        return [self.preset.summary(posterior) for posterior in self.posteriors(documents)]

    def extract(self, documents: Documents, *, typical: bool = False) -> list[tuple[Relation, ...]]:
        """Each document's content relations, in spoken order and with their types' labels.

        `typical` keeps only arguments so near their type that its label describes them. It leaves the
        paper's model as it is, since that has no measure of nearness.
        """
        posteriors, least = self.posteriors(documents), self.preset.emissions.typical_gain
        if not (typical and posteriors) or least is None:
            return [posterior.relations() for posterior in posteriors]
        inputs = self._inputs(
            [posterior.analysed for posterior in posteriors], self.features, "content", None
        )
        return [
            posterior.relations(i for i in posterior.instances() if gains[i.argument][i.type] >= least)
            for posterior, gains in zip(posteriors, self.stage().argument_gains(*inputs), strict=True)
        ]

    def rename(self, labels: Sequence[str]) -> Self:
        """Give the content types names of your own, one for each, in place of the learned labels."""
        stage = self.stage()
        names = tuple(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else ()
        if len(names) != self.relations or not all(isinstance(name, str) and name for name in names):
            raise InputError(f"labels must be a list of {self.relations} names, one for each type")
        self._stages["content"] = replace(stage, labels=names)
        known = self._fitted.get("content", {})
        self._fitted["content"] = {document: replace(p, labels=names) for document, p in known.items()}
        return self

    def instances(self, documents: Documents) -> list[InstanceRow]:
        """A named tuple for each instance of each stage, as `pandas.DataFrame` takes them."""
        documents = as_documents(documents)
        posteriors = {stage: self.posteriors(documents, stage=stage) for stage in self.preset.stages}
        return [
            row
            for number in range(len(documents))
            for stage, found in posteriors.items()
            for row in instance_rows(number, stage, found[number])
        ]

    def score(self, documents: Documents) -> float:
        """How much better the types predict the documents' arguments than no types do, in nats an argument.

        On documents that were not fitted, it compares numbers of types within one preset.
        """
        scores = self.stage().argument_scores(*self._content_inputs(documents))
        if not len(scores):
            raise InputError("these documents have no arguments to score")
        return float(scores.mean())

    def program(self, documents: Documents) -> "RelationProgram":
        """The content stage on these documents as a Pyro model and guide, at the fitted parameters."""
        stage = self.stage("content")
        observations = stage.vocabulary.observe(*self._content_inputs(documents))
        return self._inference("content").program(observations, stage.concentrations, stage.kept)

    def save(self, folder: str | Path) -> None:
        """Write the model as JSON and safetensors. Other files in `folder` are left alone."""
        storage.write(self, {name: self.stage(name) for name in self.preset.stages}, folder)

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

    def _apply(self, documents: Sequence[DecisionDocument], last: str) -> list[Posterior]:
        analysed = self.preset.analyse(documents, self.parser)
        features, posteriors = self.features.available_for(analysed), dict[str, list[Posterior]]()
        for name in self.preset.stages[: self.preset.stages.index(last) + 1]:
            inputs = self._inputs(analysed, features, name, posteriors.get("cue"))
            posteriors[name] = self.stage(name).apply(*inputs, self.constraints(name), self._inference(name))
        return posteriors[last]

    def _content_inputs(self, documents: Documents) -> tuple[Candidates, list[Description]]:
        first = self.posteriors(documents, stage=self.preset.stages[0])
        if not first:
            raise InputError("there are no documents")
        cues = first if "cue" in self.preset.stages else None
        return self._inputs([posterior.analysed for posterior in first], self.features, "content", cues)

    def _inputs(
        self,
        analysed: Sequence[AnalysedDocument],
        features: FeatureSet,
        stage: str,
        cues: Sequence[Posterior] | None,
    ) -> tuple[Candidates, list[Description]]:
        """A stage's candidates and features. `cues` are the posteriors of the cue stage, if there is one."""
        indicators = [[] for _ in analysed] if cues is None else list(map(self.preset.cues, cues))
        return stage_inputs(analysed, features, None if stage == "cue" else indicators)

    def _inference(self, stage: str) -> Inference:
        own = self.own_program, self.preset.emissions, self.schedule
        return Inference(self.inference, stage, self.seed, self.restarts, *own)

    def _check_program(self, program: object) -> None:
        base = self.preset.emissions.program()
        if not (isinstance(program, type) and issubclass(program, base) and program._draws == base._draws):
            raise InputError(
                f"with the preset {self.preset.name}, program must be a class that extends "
                f"{base.__name__} and no other preset's, not {program!r}"
            )
