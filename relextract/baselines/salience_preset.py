"""The system `best-unsupervised`: a preset of the relation model, which reads no abstract."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from relextract.baselines.wide_candidates import WideReading, membership
from relextract.constraints.constraint import Constraint
from relextract.constraints.families import FAMILIES, Thresholds
from relextract.constraints.layout import Floats
from relextract.constraints.salience import Salience
from relextract.features import AnalysedDocument, analyse
from relextract.records.documents import DecisionDocument, Summary
from relextract.relations.candidates import Candidates
from relextract.relations.model import RelationModel
from relextract.relations.posterior import Posterior
from relextract.relations.presets import Preset
from relextract.resources.errors import check_choice
from relextract.syntax.parse import Parser
from relextract.wording.reading import Reading
from relextract.wording.salience import saliences
from relextract.wording.selection import WRITING_IDEAS, extract

IDEAS = ("candidates", "salience-weights", *WRITING_IDEAS)
_EVEN_SALIENCE = 0.4


class SaliencePreset(Preset):
    """More candidates, the salience constraint, and selection by expected gain. `without` names `IDEAS`."""

    name = "best"

    def __init__(self, without: Collection[str] = ()) -> None:
        for idea in without:
            check_choice("idea", idea, IDEAS)
        self.without = frozenset(without)

    def analyse(self, documents: Sequence[DecisionDocument], parser: str | Parser) -> list[AnalysedDocument]:
        kind = Reading if "candidates" in self.without else WideReading
        return [kind(a.document, a.speech, a.parses) for a in analyse(documents, parser)]

    def constraints(
        self, thresholds: Thresholds, without: Sequence[str], stage: str
    ) -> list[Constraint[Any]]:
        for name in without:
            check_choice("constraint family", name, (*FAMILIES, Salience.name))
        paper = super().constraints(thresholds, [name for name in without if name in FAMILIES], stage)
        return paper if stage == "cue" or Salience.name in without else [*paper, Salience(relative_salience)]

    def summary(self, posterior: Posterior) -> Summary:
        """A word's gain is its salience times the probability that some relation holds it."""
        reading = _reading(posterior.analysed)
        gains = coverage(posterior) * (
            _EVEN_SALIENCE if "salience-weights" in self.without else np.array(saliences(reading))
        )
        written = extract(reading, gains.tolist(), self.without)
        relations = posterior.relations(
            i
            for i in posterior.instances()
            if all((phrase.utterance, phrase.head) in written.tokens for phrase in (i.indicator, i.argument))
        )
        return Summary(reading.document, written.text, relations)


def best_unsupervised(
    *, seed: int = 0, parser: str | Parser = "spacy", without: Collection[str] = ()
) -> RelationModel:
    """The system, not yet fitted. `without` names any of `IDEAS` and of the constraint families."""
    # Long documents need more types than the paper's 10, and restarts do not change the scores.
    families = [name for name in without if name not in IDEAS]
    model = RelationModel(
        20, seed=seed, restarts=1, parser=parser, preset=SaliencePreset.name, without=families
    )
    model.preset = SaliencePreset([name for name in without if name in IDEAS])
    return model


def coverage(posterior: Posterior) -> Floats:
    """[T]: the probability that at least one of the K independent types chooses a pair with the word."""
    by_type = posterior.probabilities @ membership(_reading(posterior.analysed), posterior.pairs)
    covered: Floats = 1 - np.prod(1 - by_type.clip(0, 1), axis=0)
    return covered


def relative_salience(candidates: Candidates) -> Floats:
    """[N]: the mean salience of each pair's content words, over that of its document's best word."""
    values = []
    for document in candidates.documents:
        reading = _reading(document.analysed)
        words, matrix = np.array(saliences(reading)), membership(reading, document.pairs)
        means = matrix @ words / matrix.sum(1).clip(1)
        values += [means / (words.max(initial=0) or 1), np.zeros(1)]
    return np.concatenate(values)


def _reading(analysed: AnalysedDocument) -> Reading:
    assert isinstance(analysed, Reading)
    return analysed
