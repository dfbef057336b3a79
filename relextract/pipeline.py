"""The whole way from a transcript to worded decisions, with shipped weights."""

import math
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
    from relextract.relations import RelationModel
    from relextract.wording.phrasing import Phraser

__all__ = ["Decision", "MeetingDecisions", "Summarizer", "summarize"]

_PACKAGES = ("relextract", "relextract.corpora", "relextract.constraints", "relextract.community")
_DETECTOR_SAY = 3.0
"""How much the detector's doubt about an utterance counts against a well-formed sentence from it."""


class Summarizer:
    """Finds and words the decisions of one meeting after another. Models load on the first call.

    `model` is a folder that `fit` wrote, in place of the shipped relation model. Decisions below
    `min_confidence` are left out; by default the threshold fits each meeting.
    """

    def __init__(
        self, *, model: str | Path | None = None, min_confidence: float | None = None, procedure: bool = False
    ) -> None:
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise InputError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
        self._model = None if model is None else Path(model)
        self._min_confidence, self._procedure = min_confidence, procedure

    def __call__(self, meeting: Meeting) -> MeetingDecisions:
        from relextract.detection import find_decisions

        warn_unless_english(meeting)
        relation_model = self._relation_model
        found = find_decisions(meeting, min_confidence=self._min_confidence)
        documents = [DecisionDocument(meeting, meeting.select(u.id for u in each.content)) for each in found]
        decisions = []
        for each, posterior in zip(found, relation_model.posteriors(documents), strict=True):
            spoken = posterior.analysed.document.utterances
            preferences = [_DETECTOR_SAY * math.log(each.weights[utterance.id]) for utterance in spoken]
            wording = self._phraser.word(posterior, each.anchor, preferences)
            evidence = meeting.select(u.id for u in (*each.document.utterances, wording.source))
            decisions.append(
                Decision(wording.text, each.confidence, each.anchor, evidence, wording.relations)
            )
        return MeetingDecisions(meeting, tuple(decisions))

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
        return content_key(repr(self._min_confidence), *sorted(content_key(f.read_bytes()) for f in files))

    @cached_property
    def _relation_model(self) -> "RelationModel":
        return self._load_relation_model()

    def _load_relation_model(self) -> "RelationModel":
        from relextract.relations import RelationModel
        from relextract.wording.phrasing import SHIPPED

        return RelationModel.load(self._model or SHIPPED)

    @cached_property
    def _phraser(self) -> "Phraser":
        from relextract.wording.phrasing import Phraser

        return Phraser.load()


def summarize(
    transcript: str | Path | Meeting,
    *,
    model: str | Path | None = None,
    min_confidence: float | None = None,
    detect: bool = False,
) -> MeetingDecisions:
    """The decisions of a transcript file, or of a `Meeting`. The options are those of `Summarizer`.

    A reviewed file is reported as it stands, with no model loaded, unless `detect`.
    """
    summarizer = Summarizer(model=model, min_confidence=min_confidence)
    meeting = transcript if isinstance(transcript, Meeting) else read_transcript(transcript)
    return as_reviewed(meeting) if meeting.review and not detect else summarizer(meeting)
