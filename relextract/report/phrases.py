"""The words that every format uses for times, counts and titles."""

import re
from collections.abc import Sequence

from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import Decision, MeetingDecisions

NO_DECISIONS = "No decisions found."
CAUTION = "Listed automatically by relextract, which can miss or misread a decision."
REVIEWED = "Listed by relextract, as its reviewer left it."
DOUBTFUL = "doubtful, not reviewed"
DOUBTFUL_BELOW = 70
"""The confidence, in percent, under which the minutes mark an item that nobody has reviewed."""

CONTROL_CODES = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""What drives a terminal, reverses the text after it, or cannot be encoded."""


def one_line(text: str) -> str:
    """The text with its white space collapsed, and a replacement mark for each control code."""
    return CONTROL_CODES.sub("\ufffd", " ".join(text.split()))


def clock(seconds: float, *, with_hours: bool = False) -> str:
    """`4:07`, or `1:04:07` from the first hour on."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour or with_hours else f"{minute}:{second:02}"


def percent(confidence: float) -> int:
    return round(100 * confidence)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def attribution(utterance: Utterance, meeting: Meeting) -> str:
    """When and by whom it was said. Without a time, it is cited by its line, counted as the page does."""
    if utterance.start is None:
        speaker = one_line(utterance.speaker or "")
        return f"line {meeting.positions[utterance.id] + 1}{speaker and ', '}{speaker}"
    return one_line(f"{clock(utterance.start)} {utterance.speaker or ''}")


def name_of(meeting: Meeting) -> str:
    return one_line(meeting.title or meeting.id)


def particulars(meeting: Meeting) -> list[tuple[str, str]]:
    """What stands under a meeting's name, each with its label."""
    known = {"Date": meeting.date or "", "Attendees": listed(meeting.attendees)}
    return [(label, one_line(value)) for label, value in known.items() if value]


def listed(names: Sequence[str]) -> str:
    # Teams writes "Holloway, Maren".
    return ("; " if any("," in name for name in names) else ", ").join(names)


def remarks(item: Decision) -> list[str]:
    """What a reader must know of an item beside its sentence. Its list gives the outcome and the owner."""
    said = (
        item.due and f"due: {item.due}",
        item.status == "done" and "done",
        item.procedure and "procedure",
        item.written_by and f"written by {item.written_by}",
    )
    return [one_line(remark) for remark in said if remark]


def standing(item: Decision) -> list[str]:
    """How far to trust an item. That one is done is among its remarks."""
    if item.status == "unreviewed":
        return [f"{percent(item.confidence)}% confident"]
    return [] if item.status == "done" else ["confirmed"]


def is_doubtful(item: Decision) -> bool:
    return item.status == "unreviewed" and percent(item.confidence) < DOUBTFUL_BELOW


def footer(results: Sequence[MeetingDecisions]) -> str:
    """The caution, unless a person has been through every item of every meeting."""
    statuses = [{item.status for item in (*result.items, *result.dismissed)} for result in results]
    return REVIEWED if results and all(s and "unreviewed" not in s for s in statuses) else CAUTION


def tally(results: Sequence[MeetingDecisions]) -> str:
    """`3 decisions and 1 action`. To reject or defer a matter is a decision too."""
    actions = sum(len(result.actions) for result in results)
    decisions = counted(sum(len(result.items) for result in results) - actions, "decision")
    return f"{decisions} and {counted(actions, 'action')}" if actions else decisions


def title(results: Sequence[MeetingDecisions]) -> str:
    if len(results) == 1:
        return f"Decisions: {name_of(results[0].meeting)}"
    return f"Decision log: {tally(results)} in {counted(len(results), 'meeting')}"
