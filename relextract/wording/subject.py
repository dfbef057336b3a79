"""The thing that a whole meeting is about, which its speakers stop naming."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from relextract.corpora.meeting import Meeting
from relextract.text.stems import content_words
from relextract.wording.lexicon import VAGUE_WORDS

_POSSESSIVES = frozenset({"our", "your", "my", "their"})
_DETERMINERS = frozenset({"the", "a", "an", "this", "our", "your", "new"})
_HAVING = frozenset("with without have has add put got and or no".split())
_NAMING_NO_SUBJECT = VAGUE_WORDS | frozenset(
    "meeting call agenda slide presentation time week month year end first last problem".split()
)
_WORD = re.compile(r"[^\W\d_]+|[,.?]")
_STRETCHES = 30
_LEAST_STRETCHES = 5
_OPENING = 0.15
_LEAD = math.log(8)
"""A wrong subject misleads, so the best candidate must be far ahead of the second."""

_WEIGHTS = {
    "stretches": 2.0,  # It comes up all through the meeting.
    "owned": 1.5,  # "our X"
    "indefinite": 1.0,  # "an X": it is a countable thing.
    "whole": 1.0,  # "of the X", "on the X": it has parts.
    "kinds": 1.0,  # "a cheap X", "the old X"
    "term": 2.0,  # It opens a fixed term, of which it may be the short form.
    "part": -1.0,  # "with an X", "no X": it is itself a part.
}


@lru_cache(maxsize=4)
def main_subject(meeting: Meeting) -> str | None:
    """The name of a thing that is brought up early and spoken of throughout, if one stands out."""
    text = " . ".join(utterance.text for utterance in meeting.utterances).replace("_", "")
    spoken = [".", ".", *(word for word in _WORD.findall(text) if word.lower() not in ("uh", "um")), "."]
    words = [word.lower() for word in spoken]
    places = defaultdict(list)
    for place, word in enumerate(words):
        places[word].append(place)

    evidence = {
        word: _evidence(words, singular, places.get(f"{word}s", []))
        for word, singular in places.items()
        if _can_name_a_thing(word) and any(words[place - 1] in _DETERMINERS for place in singular)
    }
    scores = {
        word: sum(_WEIGHTS[name] * math.log1p(count) for name, count in counts.items())
        for word, counts in evidence.items()
    }
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    lead = scores.pop(best) - max(scores.values(), default=0.0)
    counts, is_early = evidence[best], places[best][0] <= _OPENING * len(words)
    is_a_thing = counts["indefinite"] and counts["whole"]
    if lead >= _LEAD and is_early and is_a_thing and counts["stretches"] >= _LEAST_STRETCHES:
        return _name(spoken, places[best])
    return None


def _evidence(words: Sequence[str], singular: list[int], plural: list[int]) -> dict[str, int]:
    every = singular + plural
    following = Counter(words[p + 1].removesuffix("s") for p in singular if _is_content(words[p + 1]))
    return {
        "stretches": len({_STRETCHES * place // len(words) for place in every}),
        "owned": sum(words[place - 1] in _POSSESSIVES for place in every),
        "indefinite": sum(words[place - 1] in ("a", "an") for place in singular),
        "whole": sum(words[p - 2] in ("of", "on", "for") and words[p - 1] in _DETERMINERS for p in singular),
        "kinds": len(
            {words[p - 1] for p in every if words[p - 2] in _DETERMINERS and words[p - 1].isalpha()}
        ),
        "term": max(following.values(), default=0),
        "part": sum(words[place - 1] in _HAVING or words[place - 2] in _HAVING for place in every),
    }


def _name(spoken: Sequence[str], places: list[int]) -> str:
    """The word at these places, with the word after it unless it is also used alone."""
    word = Counter(spoken[place] for place in places).most_common(1)[0][0]
    following = Counter(spoken[place + 1] for place in places if _is_content(spoken[place + 1]))
    return word if following.total() < len(places) else f"{word} {following.most_common(1)[0][0]}"


def _can_name_a_thing(word: str) -> bool:
    is_plural = word.endswith("s") and not word.endswith(("ss", "us"))
    return len(word) > 2 and not is_plural and word not in _NAMING_NO_SUBJECT and _is_content(word)


def _is_content(word: str) -> bool:
    return bool(content_words(word))
