"""Captions in capitals, read as ordinary text."""

import re

from relextract.corpora.meeting import Meeting
from relextract.text.stems import content_stems

DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
MONTHS = "january february march april may june july august september october november december".split()
_ALWAYS_CAPITAL = frozenset({"i", *DAYS, *MONTHS} - {"may", "march"})
_FEWEST_LETTERS = 8


def is_in_capitals(text: str) -> bool:
    """Whether nearly all of a text's letters are capitals, and too many for an abbreviation."""
    capitals = sum(map(str.isupper, text))
    return capitals >= _FEWEST_LETTERS and capitals > 6 * sum(map(str.islower, text))


def readable_texts(meeting: Meeting) -> list[str]:
    """The utterances' texts, with those in capitals in sentence case. Each keeps its length."""
    texts = [utterance.text for utterance in meeting.utterances]
    mostly = is_in_capitals(" ".join(texts))
    parts = {part for u in meeting.utterances for part in (u.speaker or "").lower().split()}
    # A label such as "The Clerk" makes no name of "the".
    names = _ALWAYS_CAPITAL | set(filter(content_stems, parts))
    return [
        _sentence_case(text, names) if is_in_capitals(text) or (mostly and text.isupper()) else text
        for text in texts
    ]


def _sentence_case(text: str, names: frozenset[str]) -> str:
    def recased(word: re.Match[str]) -> str:
        lower = word[0].lower()
        # Codes such as "CA-3" stay, unlike "3RD".
        if len(lower) != len(word[0]) or re.fullmatch(r"[a-z]{1,3}-?\d.*", lower):
            return word[0]
        is_date = lower in MONTHS and re.match(r" \d", text[word.end() :])
        return lower.capitalize() if not word.start() or is_date or lower.split("'")[0] in names else lower

    return re.sub(r"[\w'’-]+", recased, text)
