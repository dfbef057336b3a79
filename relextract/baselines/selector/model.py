"""The system `best`: it learns from abstracts which spoken words belong in one, and writes their phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

from relextract.baselines.selector.description import as_matrix, describe
from relextract.baselines.selector.trees import Trees
from relextract.records.documents import DecisionDocument, Summary
from relextract.resources.errors import InputError, check_choice
from relextract.resources.stored import load_model, save_model
from relextract.syntax.parse import Parser
from relextract.wording.reading import Reading, read
from relextract.wording.salience import saliences
from relextract.wording.selection import WRITING_IDEAS, extract

SHIPPED = Path(__file__).with_name("shipped")
IDEAS = ("salience-weights", *WRITING_IDEAS)
_KIND, _VERSION = "phrase-selector", 1


@dataclass(frozen=True)
class PhraseSelector:
    """Summarizes any decision document from its meeting's words and speakers. Get one from `load`."""

    features: Sequence[str]
    trees: Trees
    trained_on: frozenset[str]
    """The ids of the meetings whose abstracts it learned from."""

    def summarize(
        self,
        documents: Iterable[DecisionDocument],
        *,
        parser: str | Parser = "spacy",
        without: Iterable[str] = (),
    ) -> list[Summary]:
        """One summary for each document. `without` names any of `IDEAS`."""
        dropped = [without] if isinstance(without, str) else list(without)
        for name in dropped:
            check_choice("idea", name, IDEAS)
        summaries = []
        for reading in read(list(documents), parser):
            weights = self.probabilities(reading)
            if "salience-weights" not in dropped:
                # The trees have seen two fields and salience none, so their errors differ.
                weights = [fmean(pair) for pair in zip(weights, saliences(reading), strict=True)]
            summaries.append(Summary(reading.document, extract(reading, weights, dropped).text))
        return summaries

    def probabilities(self, reading: Reading) -> list[float]:
        """For each of `reading.terms`, the probability that an abstract would hold it."""
        matrix = as_matrix(describe(reading), self.features)
        return [float(probability) for probability in self.trees.predict(matrix)]

    def save(self, folder: str | Path) -> None:
        """Write it as JSON and safetensors. Other files in `folder` are left alone."""
        import torch

        settings = {
            "features": list(self.features),
            "trained_on": sorted(self.trained_on),
        }
        tensors = {name: torch.from_numpy(array) for name, array in vars(self.trees).items()}
        save_model(folder, _KIND, _VERSION, settings, tensors)

    @classmethod
    def load(cls, folder: str | Path | None = None) -> Self:
        """The selector saved in `folder`, or the shipped one."""
        settings, tensors = load_model(folder or SHIPPED, _KIND, _VERSION)
        try:
            trees = Trees(**{name: tensor.numpy() for name, tensor in tensors.items()})
            features = settings["features"]
            if trees.feature.max() >= len(features):
                raise ValueError("the features are not those of the trees")
            return cls(features, trees, frozenset(settings["trained_on"]))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(f"{folder or SHIPPED}: damaged model ({cause})") from error
