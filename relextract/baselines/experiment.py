"""What every system is given, and what a system is."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from relextract.corpora.meeting import Corpus
from relextract.records.documents import DecisionDocument, Summary

if TYPE_CHECKING:
    from relextract.features import AnalysedDocument
    from relextract.relations import RelationModel


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """`documents` are those of the whole corpus, to learn from. `scored` are the ones to summarize."""

    corpus: Corpus
    documents: Sequence[DecisionDocument] = field(repr=False)
    scored: Sequence[DecisionDocument] = field(repr=False)
    focus: str = "decisions"
    seed: int = 0
    parser: str = "spacy"
    restarts: int = 10
    gre_words: int = 0
    _models: dict[int, "RelationModel"] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def analysed(self) -> list["AnalysedDocument"]:
        """`documents`, cleaned and parsed."""
        from relextract.features import analyse

        return analyse(self.documents, self.parser)

    def relation_model(self, relations: int = 10) -> "RelationModel":
        """The paper's model, fitted to `documents` once for each number of types."""
        from relextract.relations import RelationModel

        if relations not in self._models:
            model = RelationModel(relations, seed=self.seed, restarts=self.restarts, parser=self.parser)
            self._models[relations] = model.fit(self.documents)
        return self._models[relations]


@dataclass(frozen=True)
class System:
    """A row of the comparison.

    `summarize` returns one summary for each of the experiment's `scored` documents; any for its
    other documents are ignored. `trained_on` gives the ids of the meetings whose abstracts the
    system has learned from, so that tables can mark them. `obstacle` says why the system cannot
    run an experiment, if it cannot.
    """

    name: str
    summarize: Callable[[Experiment], Iterable[Summary]]
    _: KW_ONLY
    trained_on: Callable[[], Collection[str]] = frozenset
    obstacle: Callable[[Experiment], str | None] = lambda experiment: None
