"""A meeting's items by a language model: asked passage by passage, joined, and checked."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from relextract.corpora.meeting import Meeting
from relextract.llm.answers import Claim, read_passage
from relextract.llm.checks import fault, is_spoken, vote_failed
from relextract.llm.joining import joined
from relextract.llm.negation import is_negative
from relextract.llm.passages import Passage, likely_utterances, to_passages
from relextract.llm.server import LanguageModel
from relextract.records.decisions import Decision
from relextract.records.tags import Tag, Tags
from relextract.resources.errors import notice
from relextract.resources.progress import progress
from relextract.wording.sentences import SpanRanker, task

if TYPE_CHECKING:
    from relextract.detection.focus import Reader

LEAST_CONFIDENCE = 0.5
"""Parts the items that the model calls main from those that it calls minor."""


def passages_of(meeting: Meeting, tags: Tags | None = None) -> list[Passage]:
    """The passages that `tags` point to, or without them the whole meeting."""
    from relextract.detection.passages import cleaned_texts

    texts = [cleaned.text for cleaned in cleaned_texts(meeting)]
    chosen = range(len(texts)) if tags is None else likely_utterances(tags)
    return to_passages(texts, [utterance.speaker for utterance in meeting.utterances], chosen)


def written_items(
    model: LanguageModel,
    meeting: Meeting,
    tags: Tags,
    read: "Reader",
    ranker: SpanRanker,
    min_confidence: float | None = None,
    procedure: bool = False,
) -> list[Decision]:
    """The items in spoken order. A notice counts those that failed a check."""
    passages = passages_of(meeting, None if model.read_all else tags)
    readings = [r for passage in progress(passages, "Asking the model") for r in read_passage(model, passage)]
    least = LEAST_CONFIDENCE if min_confidence is None else min_confidence
    checked = [
        _checked(claim, model.name, meeting, tags, read, ranker)
        for claim in sorted(joined(readings), key=lambda claim: claim.statement.evidence[0])
        if _confidence(claim, tags) >= least and (procedure or claim.weight != "procedure")
    ]
    if faults := Counter(cause for _, cause in checked if cause):
        causes = ", ".join(f"{cause}: {count}" for cause, count in faults.most_common())
        notice(
            f"{meeting.id}: {faults.total()} of {len(checked)} sentences by {model.name} did not match their "
            f"evidence ({causes}), and give way to the spoken words"
        )
    if unfounded := sum(reading.unfounded for reading in readings):
        notice(f"{meeting.id}: left out {unfounded} of the items by {model.name}, which cited no real line")
    # Sentences that differed may have given way to the same words.
    worded = [item for item, _ in checked if any(map(str.isalnum, item.text))]
    return list({(item.section, item.text, item.anchor.id): item for item in worded}.values())


def _confidence(claim: Claim, tags: Tags) -> float:
    """The mean of the model's vote and the tagger's probability. It ranks items, but is not calibrated."""
    tagged = float(tags.probabilities[list(claim.statement.evidence), Tag.EVIDENCE].max())
    return ((claim.weight != "minor") + min(tagged, 0.98)) / 2


def _checked(
    claim: Claim, name: str, meeting: Meeting, tags: Tags, read: "Reader", ranker: SpanRanker
) -> tuple[Decision, str | None]:
    """The item, in our own wording if the model's has a fault; and that fault."""
    text, cited = claim.statement
    evidence, is_action = sorted(cited), claim.kind == "action"
    speakers = [utterance.speaker for utterance in meeting.utterances]
    lines = [" ".join(tags.words[index]) for index in evidence]
    names = [speaker for index in evidence if (speaker := speakers[index])]
    cause = fault(text, lines, names, stands=claim.kind in ("adopted", "action"))
    if claim.kind == "adopted" and not is_negative(text) and vote_failed(lines):
        claim, cause = replace(claim, kind="rejected"), "the vote's result"
    reading = cache(partial(read, evidence, cited[0], is_action))
    who = when = None
    if is_action:
        said = " ".join([*lines, *names])
        who, when = claim.owner, claim.due
        if not all(is_spoken(part, said) for part in (who, when) if part):
            ours = task(reading())
            who = who and (who if is_spoken(who, said) else ours.owner)
            when = when and (when if is_spoken(when, said) else ours.due)
            evidence = sorted({*evidence, *ours.sources})
    if cause:
        text, sources, _ = ranker.word(reading(), about=text)
        evidence = sorted({*evidence, *sources})
    item = Decision(
        text,
        _confidence(claim, tags),
        meeting.utterances[cited[0]],
        tuple(meeting.utterances[index] for index in evidence),
        kind="action" if is_action else "decision",
        outcome=None if is_action else claim.kind,
        owner=who,
        due=when,
        procedure=claim.weight == "procedure",
        written_by=None if cause else name,
    )
    return item, cause
