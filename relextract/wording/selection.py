"""Chooses what to write by expected gain, given how likely each word is to belong in the summary."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from relextract.text.stems import content_stems
from relextract.wording.reading import Position, Reading
from relextract.wording.safeguards import safeguarded
from relextract.wording.writing import write

WRITING_IDEAS = ("subject", "selection", "bigrams", "safeguards")

_LENGTH = 1.2
"""An abstract is expected to have this many content words times the root of the document's number."""
_SUBJECT_PROBABILITY = 0.5
_SIDE_BY_SIDE, _SAME_UTTERANCE, _APART = 0.8, 0.6, 0.3
"""How often two words of an abstract are neighbours there, by how they were spoken."""


@dataclass(frozen=True)
class Extract:
    """A summary's `text`, and the tokens that it was made of."""

    text: str
    tokens: frozenset[Position]


def extract(reading: Reading, probabilities: Sequence[float], without: Collection[str] = ()) -> Extract:
    """Add whole phrases, the best first, for as long as the expected score rises.

    `probabilities` [T] belong to `reading.terms`. `without` names any of `WRITING_IDEAS`.
    """
    subject = None if "subject" in without else reading.subject
    expectation = Expectation(reading, probabilities, subject, bigrams="bigrams" not in without)
    # "We have six" has no content word, and is a decision all the same.
    selects = reading.terms and "selection" not in without
    tokens = _most_gainful(reading, expectation) if selects else _everything(reading)
    if "safeguards" not in without:
        tokens = safeguarded(reading, tokens)
    implied = subject if expectation.implies(_terms_among(reading, tokens)) else None
    return Extract(write(reading, tokens, implied), tokens)


class Expectation:
    """The expected F of unigrams plus that of bigrams, with expected counts in place of counts."""

    def __init__(
        self, reading: Reading, probabilities: Sequence[float], subject: str | None, *, bigrams: bool
    ) -> None:
        self._terms, self._probabilities, self._bigrams = reading.terms, probabilities, bigrams
        self._subject = content_stems(subject or "")
        self._length = _LENGTH * math.sqrt(len(reading.terms))

    def implies(self, terms: Collection[int]) -> bool:
        """Whether these terms leave the subject unsaid."""
        return bool(self._subject) and all(self._terms[n].stem != self._subject[0] for n in terms)

    def score(self, terms: Collection[int]) -> float:
        """Of the summary with these terms, which are numbers into `reading.terms`."""
        ordered, implied = sorted(terms), self.implies(terms)
        # A word or a bigram counts once, however often it is written.
        matches = dict.fromkeys(self._subject[:1], _SUBJECT_PROBABILITY)
        for number in ordered:
            stem = self._terms[number].stem
            matches[stem] = max(matches.get(stem, 0.0), self._probabilities[number])
        length = len(ordered) + implied * len(self._subject) + self._length
        score = 2 * sum(matches.values()) / length
        if not self._bigrams or not ordered:
            return score
        pairs: dict[tuple[str, str], float] = {}
        for first, second in pairwise(ordered):
            stems = self._terms[first].stem, self._terms[second].stem
            pairs[stems] = max(pairs.get(stems, 0.0), self._pair_probability(first, second))
        opening = implied * _SIDE_BY_SIDE * _SUBJECT_PROBABILITY * self._probabilities[ordered[0]]
        return score + 2 * (opening + sum(pairs.values())) / max(length - 2, 1)

    def _pair_probability(self, first: int, second: int) -> float:
        a, b = self._terms[first], self._terms[second]
        p, q = self._probabilities[first], self._probabilities[second]
        if a.utterance != b.utterance:
            return _APART * p * q
        # The words of a compound come and go together.
        return _SIDE_BY_SIDE * min(p, q) if b.index == a.index + 1 else _SAME_UTTERANCE * p * q


def _most_gainful(reading: Reading, expectation: Expectation) -> frozenset[Position]:
    completed = (reading.complete(*position) for position in reading.numbers)
    phrases = {phrase: _terms_among(reading, phrase) for phrase in completed}
    tokens, terms, score = frozenset[Position](), frozenset[int](), -1.0
    while phrases:
        scores = {phrase: expectation.score(terms | own) for phrase, own in phrases.items()}
        best = max(scores, key=scores.__getitem__)
        if scores[best] <= score:
            break
        tokens, terms, score = tokens | best, terms | phrases[best], scores[best]
        phrases = {phrase: own for phrase, own in phrases.items() if not own <= terms}
    return tokens


def _terms_among(reading: Reading, tokens: frozenset[Position]) -> frozenset[int]:
    return frozenset(reading.numbers[token] for token in tokens if token in reading.numbers)


def _everything(reading: Reading) -> frozenset[Position]:
    return frozenset(
        (utterance, index)
        for utterance, grammar in enumerate(reading.grammars)
        for index in range(len(grammar.tokens))
        if index not in grammar.padding and not grammar.is_link(index)
    )
