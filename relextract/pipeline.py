"""The whole way from a transcript to worded decisions, with shipped weights."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import relextract.report  # noqa: F401  (gives results their renderers)
from relextract.corpora import Meeting, read_transcript
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.records.documents import DecisionDocument
from relextract.records.review import as_reviewed
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError
from relextract.text.language import warn_unless_english

if TYPE_CHECKING:
    from relextract.detection.items import Item
    from relextract.llm import LanguageModel
    from relextract.records.tags import Tags
    from relextract.relations import RelationModel
    from relextract.wording.sentences import SpanRanker

__all__ = ["Decision", "MeetingDecisions", "Summarizer", "summarize"]

_PACKAGES = ("relextract", "relextract.corpora", "relextract.constraints", "relextract.community")
_LEAST_THRESHOLD, _MOST_THRESHOLD = 0.2, 0.4
_MOST_EVIDENCE = 8


class Summarizer:
    """Finds and words the items of one meeting after another. Models load on the first call.

    `model` is a folder that `fit` wrote, in place of the shipped relation model. Items below
    `min_confidence` are left out; by default the threshold fits each meeting. So is procedure, such as
    approving the agenda, unless `procedure` asks for it. With `llm`, that model finds and words the items.
    """

    def __init__(
        self,
        *,
        model: str | Path | None = None,
        min_confidence: float | None = None,
        procedure: bool = False,
        llm: "LanguageModel | None" = None,
    ) -> None:
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise InputError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
        self._model = None if model is None else Path(model)
        self._min_confidence, self._procedure = min_confidence, procedure
        self._llm = llm

    def __call__(self, meeting: Meeting) -> MeetingDecisions:
        from relextract.detection.long_utterances import in_sentences

        warn_unless_english(meeting)
        relation_model, (cut, whole) = self._relation_model, in_sentences(meeting)
        items = [
            replace(
                item,
                anchor=whole[item.anchor.id],
                evidence=meeting.select(whole[part.id].id for part in item.evidence),
            )
            for item in self._items(cut)
        ]
        return MeetingDecisions.of(meeting, with_relations(meeting, items, relation_model))

    def _items(self, meeting: Meeting) -> list[Decision]:
        from relextract.detection.items import shipped_finder

        finder = shipped_finder()
        tags = finder.tagger.tag(meeting)
        if self._llm is not None:
            from relextract.llm.minutes import written_items

            read = finder.focused.reader(meeting, tags)
            return written_items(
                self._llm, meeting, tags, read, self._ranker, self._min_confidence, self._procedure
            )
        least = _LEAST_THRESHOLD if self._min_confidence is None else self._min_confidence
        found = [
            (item, confidence)
            for item, confidence in finder.find(meeting, tags, procedure=self._procedure)
            if confidence >= least
        ]
        items = worded(meeting, tags, found, self._ranker)
        return (
            confident(items) if self._min_confidence is None else [i for i in items if i.confidence >= least]
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the results may: with the settings, the models or the code."""
        folders = [Path(spec.origin).parent for spec in map(find_spec, _PACKAGES) if spec and spec.origin]
        # A saved model's JSON names its weights by their content.
        files = {
            file for folder in folders for kind in ("*.py", "shipped/*.json") for file in folder.rglob(kind)
        }
        if self._model is not None:
            # Loading it now refuses a bad folder before any meeting is started.
            self._load_relation_model()
            files.update(self._model.glob("*.json"))
        return content_key(
            repr((self._min_confidence, self._procedure, self._llm and self._llm.fingerprint)),
            *sorted(content_key(f.read_bytes()) for f in files),
        )

    @cached_property
    def _relation_model(self) -> "RelationModel":
        return self._load_relation_model()

    def _load_relation_model(self) -> "RelationModel":
        from relextract.relations.model import SHIPPED, RelationModel

        return RelationModel.load(self._model or SHIPPED)

    @cached_property
    def _ranker(self) -> "SpanRanker":
        from relextract.wording.sentences import SpanRanker

        return SpanRanker.load()


def worded(
    meeting: Meeting, tags: "Tags", found: Iterable[tuple["Item", float]], ranker: "SpanRanker"
) -> list[Decision]:
    """Each item with its sentence. Its confidence is that of being an item, and of being stated whole."""
    from relextract.records.tags import Tag
    from relextract.wording.sentences import Task, task

    telling = tags.probabilities[:, [Tag.STATES, Tag.SETTLES, Tag.NAMES_SUBJECT, Tag.EVIDENCE]].sum(axis=1)
    # Two readings may come to the same words. The surer one stays.
    decisions: dict[object, Decision] = {}
    for item, confidence in sorted(found, key=lambda pair: -pair[1]):
        sentence = ranker.word(item.reading)
        owner, due, sources = task(item.reading) if item.kind == "action" else Task()
        shown = sorted(item.evidence, key=lambda index: -telling[index])[:_MOST_EVIDENCE]
        evidence = sorted({item.anchor, *sentence.sources, *sources, *shown})
        decision = Decision(
            sentence.text,
            confidence * sentence.complete,
            meeting.utterances[item.anchor],
            tuple(meeting.utterances[index] for index in evidence),
            kind=item.kind,
            outcome=item.outcome,
            owner=owner,
            due=due,
            procedure=item.procedure,
        )
        decisions.setdefault((sentence.text, sentence.sources), decision)
    return sorted(decisions.values(), key=lambda decision: meeting.positions[decision.anchor.id])


def confident(items: Sequence[Decision]) -> list[Decision]:
    """The best threshold for F is half of that F (Lipton et al. 2014), which each kind's items foretell."""

    def threshold(kind: str) -> float:
        likely = [
            i.confidence
            for i in items
            if i.kind == kind and not i.procedure and i.confidence >= _LEAST_THRESHOLD
        ]
        expected = sum(p * p for p in likely) / sum(likely) if likely else 0
        return min(max(expected / 2, _LEAST_THRESHOLD), _MOST_THRESHOLD)

    thresholds = {kind: threshold(kind) for kind in {item.kind for item in items}}
    return [item for item in items if item.confidence >= thresholds[item.kind]]


def with_relations(meeting: Meeting, items: Sequence[Decision], model: "RelationModel") -> list[Decision]:
    """The items with those relations of their evidence whose words are in their sentences."""
    from relextract.text.stems import ascii_words, content_stems

    documents = []
    for item in items:
        said = set(content_stems(item.text))
        quoted = sorted(item.evidence, key=lambda u: -len(said.intersection(content_stems(u.text))))
        documents.append(DecisionDocument(meeting, meeting.select(u.id for u in quoted[:2])))
    typed = []
    for item, found in zip(items, model.extract(documents, typical=True), strict=True):
        words = set(ascii_words(item.text))
        relations = {(r.indicator, r.argument): r for r in found if words.issuperset(ascii_words(r.argument))}
        typed.append(replace(item, relations=tuple(relations.values())))
    return typed


def summarize(
    transcript: str | Path | Meeting,
    *,
    model: str | Path | None = None,
    min_confidence: float | None = None,
    procedure: bool = False,
    detect: bool = False,
    llm: "LanguageModel | None" = None,
) -> MeetingDecisions:
    """The decisions of a transcript file, or of a `Meeting`. The options are those of `Summarizer`.

    A reviewed file is reported as it stands, with no model loaded, unless `detect`.
    """
    summarizer = Summarizer(model=model, min_confidence=min_confidence, procedure=procedure, llm=llm)
    meeting = transcript if isinstance(transcript, Meeting) else read_transcript(transcript)
    return as_reviewed(meeting) if meeting.review and not detect else summarizer(meeting)
