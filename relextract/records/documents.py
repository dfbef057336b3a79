"""Decision documents, and the summaries that systems make of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from relextract.corpora.meeting import Meeting, SummarySentence, Utterance
from relextract.corpora.speech import clean_speech
from relextract.resources.errors import InputError, check_choice

FOCUSES = ("decisions", "actions", "problems")


@dataclass(frozen=True)
class DecisionDocument:
    """The utterances that support one decision, in spoken order. `gold` is set on true clusters."""

    meeting: Meeting
    utterances: tuple[Utterance, ...]
    gold: SummarySentence | None = None


@dataclass(frozen=True)
class Relation:
    """A relation instance: an indicator word and an argument phrase of one utterance.

    The spans are character offsets into the spoken text of the utterance with id `utterance`.
    `label` is a readable name for the `type`, where the model has one.
    """

    indicator: str
    argument: str
    type: int
    probability: float
    negated: bool
    utterance: str
    indicator_span: tuple[int, int]
    argument_span: tuple[int, int]
    label: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "indicator": self.indicator,
            "argument": self.argument,
            "type": self.type,
            "label": self.label,
            "probability": round(self.probability, 4),
            "negated": self.negated,
            "utterance": self.utterance,
            "indicator_span": list(self.indicator_span),
            "argument_span": list(self.argument_span),
        }


@dataclass(frozen=True)
class Summary:
    """What a system wrote for one decision document."""

    document: DecisionDocument = field(repr=False)
    text: str
    relations: tuple[Relation, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """One line of `summaries.jsonl`."""
        return {
            "schema": 1,
            "meeting": self.document.meeting.id,
            "decision": self.document.gold.id if self.document.gold else None,
            "utterances": [utterance.id for utterance in self.document.utterances],
            "summary": self.text,
            "relations": [relation.to_json() for relation in self.relations],
        }


def true_documents(meetings: Iterable[Meeting], focus: str = "decisions") -> list[DecisionDocument]:
    """One document for each linked gold sentence of the summary section `focus`."""
    check_choice("focus", focus, FOCUSES)
    return [
        DecisionDocument(meeting, meeting.select(sentence.utterances), sentence)
        for meeting in meetings
        for sentence in meeting.linked(focus)
    ]


def as_documents(documents: Iterable[DecisionDocument] | Iterable[str]) -> list[DecisionDocument]:
    """The documents as a list. Strings become documents whose utterances are their lines and sentences."""
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise InputError(
            f"documents must be a list of strings or of DecisionDocuments, not {type(documents).__name__}"
        )
    listed: list[Any] = list(documents)
    if listed and all(isinstance(document, str) for document in listed):
        from relextract.corpora.documents import corpus_of_texts

        return true_documents(corpus_of_texts(listed).meetings)
    expected = str if listed and isinstance(listed[0], str) else DecisionDocument
    for number, document in enumerate(listed, 1):
        if not isinstance(document, expected):
            raise InputError(
                "documents must be all strings or all DecisionDocuments, "
                f"but number {number} is of type {type(document).__name__}"
                + "; call true_documents(meetings) first"
                * isinstance(document, Meeting)
            )
    return listed


def whole(documents: Sequence[DecisionDocument]) -> list[Summary]:
    """The entire document, without fillers and stutters."""
    cleaned = ((clean_speech(u.text).text for u in document.utterances) for document in documents)
    return [Summary(d, " ".join(filter(None, texts))) for d, texts in zip(documents, cleaned, strict=True)]
