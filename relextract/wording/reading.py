"""A decision document as both systems see it: its content words, their grammar and their meeting."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from relextract.features import AnalysedDocument, analyse
from relextract.records.documents import DecisionDocument
from relextract.syntax.parse import Parser
from relextract.text.stems import content_stems
from relextract.wording.grammar import Grammar
from relextract.wording.mentions import Mentions, mentions_in
from relextract.wording.subject import main_subject

NEARBY = 300
"""Words of the meeting on either side of an utterance: about two minutes of speech."""
_SUBJECT_REACH = 1000

Position = tuple[int, int]
"""The number of an utterance in its document, and of a token in that utterance."""


@dataclass(frozen=True, slots=True)
class Term:
    """A content word: token number `index` of the document's utterance number `utterance`."""

    utterance: int
    index: int
    stem: str


@dataclass(frozen=True, eq=False)
class Reading(AnalysedDocument):
    """It reads words and speakers only, so any transcript will do."""

    @cached_property
    def grammars(self) -> tuple[Grammar, ...]:
        return tuple(Grammar(parse) for parse in self.parses)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The T content words outside padding, in spoken order."""
        return tuple(
            Term(utterance, index, stems[0])
            for utterance, grammar in enumerate(self.grammars)
            for index, stems in enumerate(grammar.stems)
            if stems
        )

    @cached_property
    def numbers(self) -> dict[Position, int]:
        """The index into `terms` of each token that is one."""
        return {(term.utterance, term.index): number for number, term in enumerate(self.terms)}

    def complete(self, utterance: int, index: int) -> frozenset[Position]:
        """The smallest phrase that holds this token and can be read alone."""
        return frozenset((utterance, token) for token in self.grammars[utterance].complete([index]))

    @cached_property
    def support(self) -> Counter[str]:
        """For each stem, the number of the document's utterances that hold it."""
        return Counter(stem for _, stem in {(term.utterance, term.stem) for term in self.terms})

    @cached_property
    def mentions(self) -> Mentions:
        return mentions_in(self.document.meeting)

    @cached_property
    def places(self) -> list[int]:
        """How many words of the meeting precede each utterance."""
        return [self.mentions.starts[utterance.id] for utterance in self.document.utterances]

    @cached_property
    def subject(self) -> str | None:
        """The meeting's main subject, if the talk around this document names it."""
        subject = main_subject(self.document.meeting)
        windows = ((place - _SUBJECT_REACH, place + _SUBJECT_REACH) for place in self.places)
        stems = content_stems(subject or "")
        return (
            subject if stems and any(self.mentions.count(stems[0], *window) for window in windows) else None
        )


def read(documents: Sequence[DecisionDocument], parser: str | Parser = "spacy") -> list[Reading]:
    """Clean and parse the documents."""
    return [Reading(a.document, a.speech, a.parses) for a in analyse(documents, parser)]
