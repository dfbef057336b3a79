import random

import pytest

from relextract.corpora import Meeting, Utterance
from relextract.features import Phrase, analyse
from relextract.features.candidates import REACH, pairs_apart
from relextract.records.documents import DecisionDocument
from relextract.syntax.passages import LONGEST_PASSAGE, LONGEST_WHOLE, passages


def analysed(text):
    utterances = (Utterance("u1", None, None, None, text),)
    return analyse([DecisionDocument(Meeting("m", utterances), utterances)])[0]


@pytest.mark.parametrize("tokens", [5, 60, LONGEST_WHOLE, 5 * LONGEST_WHOLE])
def test_pairs_equal_a_plain_loop(tokens):
    rng = random.Random(tokens)

    def phrase(longest):
        start = rng.randrange(tokens)
        return Phrase(rng.randrange(2), start, min(start + rng.randint(1, longest), tokens), start, "NP")

    indicators, arguments = [phrase(1) for _ in range(80)], [phrase(9) for _ in range(80)]
    reach = tokens if tokens <= LONGEST_WHOLE else REACH
    assert pairs_apart(indicators, arguments) == tuple(
        (i, a)
        for i, word in enumerate(indicators)
        for a, span in enumerate(arguments)
        if word.utterance == span.utterance
        and 0 <= max(span.start - word.end, word.start - span.end) <= reach
    )


def test_passages_lose_nothing_and_end_with_sentences():
    rng = random.Random(0)
    for _ in range(20):
        text = "".join(rng.choices(["roof", " ", " ", "-", ". ", ", ", "é", "x" * 120], k=600))
        parts = [text[start:end] for start, end in passages(text)]
        assert len(parts) > 1 and "".join("".join(parts).split()) == "".join(text.split())
    text = "We pay 3.50 a head, and no more. " * 60
    assert all(text[start:end].startswith("We") for start, end in passages(text))


@pytest.mark.parametrize("unit", ["we fix the roof of the hall before winter and ", "case-"])
def test_candidates_grow_linearly(unit):
    small, large = analysed(unit * 150 + "end"), analysed(unit * 600 + "end")
    assert 0 < len(large.pairs) < 5 * len(small.pairs)  # Quadratic growth would give 16.
    assert max(argument.end - argument.start for argument in large.arguments) <= LONGEST_PASSAGE
    (parse,) = large.parses
    assert all(parse.text[token.start : token.end] == token.text for token in parse.tokens)
    assert all(abs(token.head - index) < LONGEST_PASSAGE for index, token in enumerate(parse.tokens))
    assert all(c.start <= c.head < c.end for c in parse.constituents)
