"""Corpora and exchanges in one form: cleaned utterances with whatever is known about each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import clean_speech
from relextract.detection.acts import Act, Role
from relextract.detection.training.exchanges import Exchange
from relextract.detection.training.labels import MINOR, Label

EXCHANGES = "exchanges"
_ROUGH_SECONDS = 60
_LIKELY_ACTS: dict[str | None, Act] = {
    "sug": Act.PROPOSAL,
    **dict.fromkeys(["inf", "el.inf", "el.ass", "stl", "fra", "bck", "und", "off", "be.pos"], Act.NONE),
}
_CONTENT_ROLES = (Role.PROPOSAL, Role.STATEMENT)


@dataclass(frozen=True, slots=True)
class Example:
    """An utterance and its targets. A target that is None is unknown and adds nothing to a loss."""

    text: str
    speaker: str | None
    content: bool | None = False
    act: Act | None = None
    role: Role | None = None
    revision: bool | None = False
    decision: int | None = None
    likely_act: Act | None = None
    """What the corpus's own dialogue act suggests, which is often but not always so."""
    worth: float | None = None


@dataclass(frozen=True)
class Talk:
    """A meeting of the corpus `domain`, or an exchange, with one example for each utterance."""

    domain: str
    meeting: Meeting
    examples: tuple[Example, ...]

    @property
    def texts(self) -> list[str]:
        return [example.text for example in self.examples]


def talk_from_exchange(exchange: Exchange) -> Talk:
    """A revision is a line that reopens a matter, or the first to state what replaces a decision."""
    examples = []
    awaiting: set[int | None] = set()
    replaced = {line.decision for line in exchange.lines if line.role is Role.SUPERSEDED}
    for line in exchange.lines:
        content = line.role in _CONTENT_ROLES
        # Anything said between a decision and its replacement may be what reopens it.
        revision = None if awaiting or (content and line.decision in replaced) else False
        if line.role is Role.SUPERSEDED:
            awaiting.add(line.decision)
        elif content and line.decision in awaiting:
            awaiting.remove(line.decision)
            revision = True if line.role is Role.STATEMENT else None
        revision = line.reopens or revision
        act = None if line.role is Role.SUPERSEDED or line.reopens else line.role.act
        text = clean_speech(line.text).text
        worth = None if line.role is Role.SUPERSEDED else float(content)
        examples.append(
            Example(text, line.speaker, content, act, line.role, revision, line.decision, worth=worth)
        )
    return Talk(EXCHANGES, exchange.to_meeting(), tuple(examples))


def talk_from_meeting(domain: str, meeting: Meeting, labels: Mapping[str, Label]) -> Talk:
    """Content comes from the corpus's links and from `labels`, the model-labelled utterances.

    Where a corpus lists only a rough time, the labels say which utterances near it hold the decision.
    """
    decisions = [sentence for sentence in meeting.summary if sentence.section == "decisions"]
    linked = {id: number for number, sentence in enumerate(decisions) for id in sentence.utterances}
    times = [s.time for s in decisions if s.time is not None and not s.utterances]
    examples = []
    for utterance in meeting.utterances:
        text, number = clean_speech(utterance.text).text, linked.get(utterance.id)
        example = Example(text, utterance.speaker, number is not None, decision=number)
        if utterance.id not in linked:
            example = replace(example, likely_act=_LIKELY_ACTS.get(utterance.dialogue_act))
        if any(abs(time - (utterance.start or 0)) <= _ROUGH_SECONDS for time in times):
            example = replace(example, content=None)
        if label := labels.get(utterance.id):
            example = replace(example, act=label.role.act, role=label.role, worth=label.worth)
            if utterance.id not in linked:
                content = None if label.worth == MINOR else label.role in _CONTENT_ROLES
                example = replace(example, content=content)
        examples.append(example)
    return Talk(domain, meeting, tuple(examples))
