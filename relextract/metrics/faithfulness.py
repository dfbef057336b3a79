"""What ROUGE cannot see: length, words that nobody said, and negation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import clean_speech
from relextract.metrics.matching import group_by_meeting, match
from relextract.records.documents import Summary
from relextract.text.stems import content_stems

# A "no" before punctuation answers somebody and negates nothing.
_NEGATION = re.compile(
    r"\b(?:not|never|neither|nor|none|nothing|nobody|without|cannot)\b|n['’]t\b|\bno[ -]+\w", re.IGNORECASE
)


@dataclass(frozen=True)
class Measures:
    """Shares run from 0 to 1, and are None where there is nothing to count.

    `words` is the mean length of a summary, and `unspoken` the share of the summaries' content
    words whose stem is not in their meeting. Of the summaries that match an abstract, `polarity`
    is the share that hold a negation exactly when it does. Few abstracts do, so `negations_kept`
    gives the same share among those alone.
    """

    words: float
    unspoken: float | None
    polarity: float | None
    negations_kept: float | None


def measure(summaries: Iterable[Summary], meetings: Iterable[Meeting], focus: str = "decisions") -> Measures:
    """Measure the summaries of `meetings`, against the gold sentences of the section `focus`."""
    by_meeting = group_by_meeting(summaries)
    lengths: list[int] = []
    unspoken: list[bool] = []
    negated: list[tuple[bool, bool]] = []
    for meeting in meetings:
        written = by_meeting[meeting.id]
        lengths += [len(summary.text.split()) for summary in written]
        unspoken += [not _is_spoken(stem, meeting) for s in written for stem in content_stems(s.text)]
        negated += [
            (is_negated(s.text), is_negated(g.text)) for s, g in match(written, meeting.linked(focus))
        ]
    return Measures(
        words=_mean(lengths) or 0.0,
        unspoken=_mean(unspoken),
        polarity=_mean([ours == gold for ours, gold in negated]),
        negations_kept=_mean([ours for ours, gold in negated if gold]),
    )


def is_negated(text: str) -> bool:
    """Whether the text holds a negating word. Negation by meaning alone ("dropped") is not seen."""
    return _NEGATION.search(text) is not None


def _is_spoken(stem: str, meeting: Meeting) -> bool:
    return stem in _vocabulary(meeting, cleaned=False) or stem in _vocabulary(meeting, cleaned=True)


@lru_cache(maxsize=512)
def _vocabulary(meeting: Meeting, *, cleaned: bool) -> frozenset[str]:
    """Cleaning respells some words ("L_C_D_"), and both spellings were spoken."""
    texts = {utterance.text for utterance in meeting.utterances}
    return frozenset(content_stems(" ".join(clean_speech(t).text if cleaned else t for t in texts)))


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
