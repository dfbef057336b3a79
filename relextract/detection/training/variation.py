"""Changes to an utterance that leave its act alone, so that a model cannot lean on what they change."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

from relextract.detection.acts import Act, Role
from relextract.detection.cues import words_of
from relextract.detection.training.talk import EXCHANGES, Example, Talk

_CAPTION_WORDS = 28
_OPENERS = ("So", "Yeah,", "Okay, so", "And", "I mean,", "Well,", "Right,", "Yeah, so", "And then", "Okay,")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_PUNCTUATION = re.compile(r"[,.?!;:…\"“”]+(?=\s|$)")
_PRECEDENCE = (
    Role.STATEMENT,
    Role.PROPOSAL,
    Role.SUPERSEDED,
    Role.REJECTED,
    Role.OPEN,
    Role.CLOSING,
    Role.REJECTION,
    Role.UPTAKE,
    Role.NONE,
    None,
)


def topic_words(talks: Sequence[Talk], general: frozenset[str]) -> list[str]:
    """What `swap_topic` draws from. The exchanges' words, being from many fields, come more often."""
    words = {word for talk in talks for text in talk.texts for word in words_of(text)}
    invented = {w for t in talks if t.domain == EXCHANGES for text in t.texts for w in words_of(text)}
    return sorted(invented - general) * 3 + sorted(words - general)


def swap_topic(text: str, general: Collection[str], topics: Sequence[str], random: Random) -> str:
    """Replace most of the words that belong to one field with words from any other."""

    def swap(match: re.Match[str]) -> str:
        return match[0] if match[0].lower() in general or random.random() < 0.25 else random.choice(topics)

    return _WORD.sub(swap, text)


def with_opener(text: str, random: Random) -> str:
    return f"{random.choice(_OPENERS)} {text}"


def unpunctuated(text: str) -> str:
    """As automatic captions write it."""
    return _PUNCTUATION.sub("", text).lower()


def run_together(examples: Sequence[Example]) -> Example:
    """Several utterances as one, as where captions mark no sentences. The weightiest part labels it."""
    main = min(examples, key=lambda e: (not e.content, _PRECEDENCE.index(e.role), e.act in (None, Act.NONE)))
    return replace(main, text=" ".join(example.text for example in examples))


def as_captions(examples: Sequence[Example], random: Random) -> list[Example]:
    """Without speakers or punctuation, and cut mostly, but not only, where the speaker changed."""
    runs: list[list[Example]] = []
    for example in examples:
        room = bool(runs) and sum(len(part.text.split()) for part in (*runs[-1], example)) <= _CAPTION_WORDS
        if room and random.random() < (0.85 if runs[-1][-1].speaker == example.speaker else 0.2):
            runs[-1].append(example)
        else:
            runs.append([example])
    merged = [run_together(run) for run in runs]
    return [replace(example, text=unpunctuated(example.text), speaker=None) for example in merged]
