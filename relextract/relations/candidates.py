"""The outcomes that a relation type chooses among in each document. Constraints read these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from relextract.constraints.layout import Booleans, Integers, Layout
from relextract.corpora.meeting import Utterance
from relextract.features import AnalysedDocument, Phrase
from relextract.relations.observations import NOWHERE

Pair = tuple[Phrase, Phrase]
"""An indicator and an argument."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """One outcome: a `pair` of an analysed document, or "no instance", whose words are empty."""

    analysed: AnalysedDocument = field(repr=False)
    pair: Pair | None

    @property
    def is_instance(self) -> bool:
        return self.pair is not None

    @property
    def indicator(self) -> str:
        """The indicator word."""
        return self.analysed.text(self.pair[0]) if self.pair else ""

    @property
    def argument(self) -> str:
        """The argument's words, without fillers and stutters."""
        return self.analysed.text(self.pair[1]) if self.pair else ""

    @property
    def utterance(self) -> Utterance | None:
        """The utterance that holds the pair, with its speaker and times."""
        return self.analysed.document.utterances[self.pair[1].utterance] if self.pair else None


class DocumentCandidates:
    """One document's pairs, as phrases and as a table of numbers whose last row is "no instance"."""

    def __init__(self, analysed: AnalysedDocument, *, pronouns: bool) -> None:
        self.analysed = analysed
        indicators, arguments = analysed.indicators, analysed.arguments
        self.mentions = len(indicators) + len(arguments)
        allowed = [pronouns or not analysed.is_pronoun(argument) for argument in arguments]
        indices = [(i, a) for i, a in analysed.pairs if allowed[a]]
        self.pairs: tuple[Pair, ...] = tuple((indicators[i], arguments[a]) for i, a in indices)
        words = [analysed.positions(indicator).start for indicator in indicators]
        spans = [(analysed.positions(a), a.utterance, analysed.segment(a)) for a in arguments]
        columns = [(span.start, span.stop, utterance, segment) for span, utterance, segment in spans]
        rows = [
            (i, len(indicators) + a, analysed.pattern(*pair) or 0, words[i], *columns[a])
            for (i, a), pair in zip(indices, self.pairs, strict=True)
        ]
        self.table: Integers = np.array([*rows, (-1, -1, 0, -1, -1, -1, -1, NOWHERE)], dtype=np.int64)


class Candidates:
    """The N outcomes of D documents, end to end: each document's pairs, then its "no instance".

    Iterate for a `Candidate` with its words, or read the arrays [N], which hold -1 for "no instance".
    Tokens are counted from the start of their own document.
    """

    def __init__(self, documents: Sequence[DocumentCandidates]) -> None:
        self.documents = tuple(documents)
        self.layout = Layout([len(document.table) for document in documents])
        columns = np.ascontiguousarray(np.concatenate([document.table for document in documents]).T)
        self.indicator_mention: Integers = columns[0]
        self.argument_mention: Integers = columns[1]
        self.pattern: Integers = columns[2]
        """1, 2 or 3 for the syntactic patterns of section 5.2, else 0."""
        self.indicator_token: Integers = columns[3]
        self.argument_start: Integers = columns[4]
        self.argument_end: Integers = columns[5]
        self.utterance: Integers = columns[6]
        self.segment: Integers = columns[7]
        """The quarter of the document in which the argument ends, from 0; 4 for "no instance"."""
        self.is_instance: Booleans = self.segment != NOWHERE
        self.matches_pattern: Booleans = self.pattern > 0

    @classmethod
    def of(cls, documents: Sequence[AnalysedDocument], *, pronouns: bool) -> "Candidates":
        """The documents' candidates; without `pronouns`, bare pronoun arguments are barred."""
        return cls([DocumentCandidates(analysed, pronouns=pronouns) for analysed in documents])

    def subset(self, documents: Integers) -> "Candidates":
        """The candidates of the documents with these indices."""
        return Candidates([self.documents[index] for index in documents])

    @cached_property
    def _candidates(self) -> list[Candidate]:
        return [Candidate(d.analysed, pair) for d in self.documents for pair in (*d.pairs, None)]

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self._candidates)

    def __len__(self) -> int:
        return self.layout.outcomes
