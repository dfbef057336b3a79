"""A reviewed meeting's items, as its reviewer left them."""

from dataclasses import replace

from relextract.corpora.meeting import KINDS, Details, Meeting, Review, SummarySentence
from relextract.records.decisions import NO_LINE, Decision, MeetingDecisions
from relextract.records.documents import Relation
from relextract.records.query import search_key


def as_reviewed(meeting: Meeting) -> MeetingDecisions:
    """The decisions and actions of the meeting's summary, in spoken order. No model is needed."""
    review = meeting.review or Review()
    stated = [(sentence, Details()) for sentence in meeting.summary]
    stated += [(sentence, Details(status="dismissed")) for sentence in review.dismissed]
    items = [_item(s, review.details.get(s.id, plain), meeting) for s, plain in stated if s.section in KINDS]
    items.sort(key=lambda item: meeting.positions.get(item.anchor.id, len(meeting.utterances)))
    return MeetingDecisions.of(meeting, items)


def _item(sentence: SummarySentence, details: Details, meeting: Meeting) -> Decision:
    evidence = meeting.select(sentence.utterances) or (replace(NO_LINE, start=sentence.time),)
    words = set(search_key(sentence.text).split())
    anchor = max(evidence, key=lambda u: (u.id == details.anchor, len(words & {*search_key(u.text).split()})))
    action = sentence.section == "actions"
    return Decision(
        sentence.text,
        details.confidence,
        anchor,
        evidence,
        tuple(Relation(**r) for r in details.relations if r["utterance"] in sentence.utterances),
        kind=KINDS[sentence.section],
        outcome=None if action else details.outcome or "adopted",
        owner=details.owner if action else None,
        due=details.due if action else None,
        procedure=details.procedure,
        written_by=details.written_by,
        id=sentence.id,
        status=details.status,
        quotes=details.quotes,
    )


def with_ids(items: tuple[Decision, ...]) -> list[Decision]:
    """Names each item that has no id after its anchor, so that no id depends on what else was found."""
    taken = {item.id for item in items}
    named = []
    for item in items:
        id, number = item.id or f"{item.kind}-{item.anchor.id}", 1
        while not item.id and id in taken:
            number += 1
            id = f"{item.kind}-{item.anchor.id}-{number}"
        taken.add(id)
        named.append(replace(item, id=id))
    return named
