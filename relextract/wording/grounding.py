"""The grounding rule: a decision's wording has no content word that the meeting lacks."""

import re
from functools import lru_cache

from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import clean_speech
from relextract.text.porter import porter_stem
from relextract.text.stems import stem

FRAME_WORDS = frozenset("a am an and are be can do for have is not of the to will with would".split())
"""The only words that wording may add. None of them says anything about a subject."""

_WORD = re.compile(r"[^\W_]+")


def ungrounded_words(text: str, meeting: Meeting) -> list[str]:
    """The words of `text` that are no frame words and were not spoken, in any inflection."""
    spoken = _spoken_forms(meeting)
    words = _WORD.findall(text.lower())
    return [word for word in words if word not in FRAME_WORDS and spoken.isdisjoint(_forms(word))]


@lru_cache(maxsize=4)
def _spoken_forms(meeting: Meeting) -> frozenset[str]:
    # Cleaning writes "gonna" and "L_C_D_" out.
    text = " ".join(f"{u.text} {clean_speech(u.text).text}" for u in meeting.utterances)
    return frozenset(form for word in set(_WORD.findall(text.lower())) for form in _forms(word))


def _forms(word: str) -> tuple[str, ...]:
    # ROUGE leaves words of three letters unstemmed, so "use" would not meet "using".
    return (word, stem(word), porter_stem(word)) if word.isalpha() else (word,)
