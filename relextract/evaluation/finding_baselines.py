"""Two ways to pick decision utterances without a model, against which detection is measured."""

import re
from random import Random

from relextract.corpora.meeting import Meeting, Utterance

PICKS = 5
_SPACING = 8
_LEAST_WORDS = 5
_KEYWORDS = {
    r"decid\w+|decisions?|agreed|settled|approved|resolved|consensus|motion|carried": 3,
    r"(go|going|stick) (with|for|ahead)|let's|let us": 2,
    r"we('ll| will| won't|'re going to|'re gonna| are going to| should| need to| have to)": 1,
}
_PATTERNS = [(re.compile(rf"\b({words})\b", re.IGNORECASE), weight) for words, weight in _KEYWORDS.items()]


def keyword_picks(meeting: Meeting) -> list[Utterance]:
    """The five utterances with the most words of deciding, no two of them close together."""
    scored = []
    for index, utterance in enumerate(meeting.utterances):
        text = utterance.text.replace("’", "'")
        score = sum(weight for pattern, weight in _PATTERNS if pattern.search(text))
        if score and len(text.split()) >= _LEAST_WORDS:
            scored.append((score, len(text), index))
    picked: list[int] = []
    for *_, index in sorted(scored, reverse=True):
        if len(picked) < PICKS and all(abs(index - other) >= _SPACING for other in picked):
            picked.append(index)
    return [meeting.utterances[index] for index in sorted(picked)]


def random_picks(meeting: Meeting, seed: int) -> list[Utterance]:
    """Five utterances of at least five words. The draw does not depend on any other meeting."""
    sentences = [index for index, u in enumerate(meeting.utterances) if len(u.text.split()) >= _LEAST_WORDS]
    picked = Random(f"{seed} {meeting.id}").sample(sentences, min(PICKS, len(sentences)))
    return [meeting.utterances[index] for index in sorted(picked)]
