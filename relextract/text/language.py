"""A check that a transcript is English, the only language that the models know."""

import re

from relextract.corpora.meeting import Meeting
from relextract.resources.errors import notice

# Frequent in English speech, and not words of its near neighbours ("in", "is", "we" and "a" are).
_ENGLISH = frozenset(
    "the and that you it this with have what not but they would for are will be to yeah think".split()
)
_FEWEST_WORDS = 12
_LOWEST_SHARE = 0.06
"""English meetings have 0.15 to 0.3."""


def warn_unless_english(meeting: Meeting) -> None:
    if not looks_english(meeting):
        notice(f"{meeting.id} does not look like English, the only language that relextract knows")


def looks_english(meeting: Meeting) -> bool:
    """False if the meeting has enough words to judge, and few of English's commonest."""
    text = " ".join(utterance.text for utterance in meeting.utterances).lower()
    words = re.findall(r"[^\W\d_]+", text)
    letters = "".join(words)
    if sum(letter.isascii() for letter in letters) < len(letters) / 2:
        return False
    return len(words) < _FEWEST_WORDS or sum(word in _ENGLISH for word in words) >= _LOWEST_SHARE * len(words)
