"""How much a word looks like decision content, judged without any abstract."""

import math

from relextract.wording.lexicon import VAGUE_WORDS
from relextract.wording.reading import NEARBY, Reading

_NAMING = ("NOUN", "PROPN", "ADJ")
_OTHER_WORDS = 0.7
_ODDS = 0.4
_ECHO = 0.6
_DILUTION = 0.3
_CEILING = 1.4


def saliences(reading: Reading) -> list[float]:
    """For each of `reading.terms`: high for a noun that the document and the talk around it repeat."""
    values = []
    for term in reading.terms:
        grammar, place = reading.grammars[term.utterance], reading.places[term.utterance]
        nearby = reading.mentions.count(term.stem, place - NEARBY, place + NEARBY)
        odds = _ODDS if grammar.tokens[term.index].pos in _NAMING else _ODDS * _OTHER_WORDS
        odds *= (1 + math.log(reading.support[term.stem])) * (1 + _ECHO * math.log(max(nearby, 1)))
        odds /= len(reading.terms) ** _DILUTION
        values.append(
            0.0 if grammar.words[term.index] in VAGUE_WORDS else min(_CEILING * odds / (1 + odds), 1.0)
        )
    return values
