"""The words that every format uses for times, counts and titles."""

import re
from collections.abc import Sequence

from relextract.corpora.meeting import Utterance
from relextract.records.decisions import MeetingDecisions

NO_DECISIONS = "No decisions found."
CAUTION = "Listed automatically by relextract, which can miss or misread a decision."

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


def attribution(utterance: Utterance) -> str:
    """When and by whom it was said, as far as the transcript tells. May be empty."""
    time = "" if utterance.start is None else clock(utterance.start)
    return one_line(f"{time} {utterance.speaker or ''}")


def title(results: Sequence[MeetingDecisions]) -> str:
    if len(results) == 1:
        return f"Decisions: {one_line(results[0].meeting.id)}"
    decisions = sum(len(result.decisions) for result in results)
    return f"Decision log: {counted(decisions, 'decision')} in {counted(len(results), 'meeting')}"
