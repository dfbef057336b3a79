"""Named configurations of the relation model. A saved model records its preset by name."""

from collections.abc import Sequence
from importlib.metadata import entry_points
from typing import Any

from relextract.constraints.constraint import Constraint
from relextract.constraints.families import Thresholds, paper_constraints
from relextract.features import AnalysedDocument, FeatureSet, Phrase, analyse
from relextract.records.documents import DecisionDocument, Summary
from relextract.relations.emissions import Emissions
from relextract.relations.inference import STAGES
from relextract.relations.posterior import Posterior
from relextract.resources.errors import check_choice
from relextract.syntax.parse import Parser


class Preset:
    """The paper's candidates, features, model, constraints and selection. Other presets override some."""

    name = "paper"
    thresholds = Thresholds()
    stages: tuple[str, ...] = STAGES
    emissions = Emissions()
    relations = 10
    """The number of types of the model that uses it."""

    def analyse(self, documents: Sequence[DecisionDocument], parser: str | Parser) -> list[AnalysedDocument]:
        """Parse the documents and find their candidates."""
        return analyse(documents, parser)

    def features(self, names: Sequence[str] | None = None) -> FeatureSet:
        """The features with these names, or all of the preset's."""
        return FeatureSet() if names is None else FeatureSet(tuple(names))

    def constraints(
        self, thresholds: Thresholds, without: Sequence[str], stage: str
    ) -> list[Constraint[Any]]:
        """The constraints of the stage "cue" or "content"."""
        return list(paper_constraints(thresholds, without=without))

    def cues(self, posterior: Posterior) -> list[Phrase]:
        """The indicators of decision cues: first-stage instances such as <think, I> (Table 2)."""
        return [i.indicator for i in posterior.instances() if posterior.analysed.is_pronoun(i.argument)]

    def summary(self, posterior: Posterior) -> Summary:
        """A document's summary from its content posterior."""
        analysed = posterior.analysed
        if not posterior.pairs and (analysed.indicators or analysed.arguments):
            # A fragment such as "No parking." offers no pair to choose, and has nothing to cut.
            return Summary(analysed.document, analysed.render(analysed.words))
        return posterior.summary(posterior.instances())


def find_preset(name: str) -> Preset:
    """The paper's preset, or one that a package offers under the entry point `relextract.presets`."""
    if name == Preset.name:
        return Preset()
    offered = entry_points(group="relextract.presets")
    check_choice("preset", name, (Preset.name, *sorted(offered.names)))
    preset: Preset = offered[name].load()()
    return preset
