"""Short arguments that name one thing each, with the words that govern them.

The paper's arguments nest, and a long one mixes several things: "a rubber case for twelve Euros".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from relextract.features.candidates import AnalysedDocument, Phrase
from relextract.features.shapes import is_number, shape
from relextract.syntax.parse import Parse
from relextract.text.stems import content_words

_NOUNS = frozenset({"NOUN", "PROPN"})
_HEADS = _NOUNS | {"ADJ", "NUM"}
_MODIFYING = frozenset({"amod", "compound", "nummod", "det", "quantmod"})
_LONGEST = 8
_NEIGHBOURS = 2


@dataclass(frozen=True, eq=False)
class ChunkedDocument(AnalysedDocument):
    """Arguments are base noun phrases with their prepositions, and adjectives and numbers on their own.

    No two overlap. An argument's `sibling` is the noun or verb that governs it.
    """

    @cached_property
    def arguments(self) -> tuple[Phrase, ...]:
        chunks = (chunk for utterance, parse in enumerate(self.parses) for chunk in _chunks(utterance, parse))
        return tuple(sorted(chunk for chunk in chunks if self.key_words(chunk)))

    @cached_property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """Each argument with its governor and the nearest indicators. In a fragment, with its own head."""
        numbers = {(word.utterance, word.head): number for number, word in enumerate(self.indicators)}
        pairs = []
        for a, argument in enumerate(self.arguments):
            before = range(argument.start - 1, argument.start - _LONGEST, -1)
            around = (*before, *range(argument.end, argument.end + _LONGEST))
            nearest = [index for index in around if (argument.utterance, index) in numbers][:_NEIGHBOURS]
            governor = [] if argument.sibling is None else [argument.sibling]
            places = [
                (argument.utterance, i) for i in dict.fromkeys([*governor, *nearest] or [argument.head])
            ]
            pairs += [(numbers[place], a) for place in places if place in numbers]
        return tuple(pairs)

    def pattern(self, indicator: Phrase, argument: Phrase) -> int | None:
        """The paper's three patterns, for an indicator that governs the argument."""
        if (indicator.utterance, indicator.head) != (argument.utterance, argument.sibling):
            return None
        if indicator.label == "VP":
            return 2 if argument.label == "PP" else 1
        return 3 if argument.label == "PP" else None

    def key_words(self, argument: Phrase) -> list[str]:
        """The words that say what the argument is, in lower case. Its shape stands for its numerals."""
        tokens = self.tokens(argument)
        # On its own, "one" is a pronoun.
        counts = any(is_number(t) and (t.text.lower() != "one" or t.dependency == "nummod") for t in tokens)
        words = [
            t.text.lower() for t in tokens if not is_number(t) and t.pos != "ADP" and content_words(t.text)
        ]
        return [shape(self, argument), *words] if counts else words


def _chunks(utterance: int, parse: Parse) -> Iterator[Phrase]:
    """From the right, since English heads come last."""
    tokens, end = parse.tokens, len(parse.tokens)
    while end > 0:
        start = last = end - 1
        if tokens[last].pos in _HEADS:
            # A number after a noun can belong to it: "March 17", "ordinance 12".
            trails = tokens[last].pos == "NUM" and tokens[last].head == last - 1
            start = head = last - (trails and tokens[last - 1].pos in _NOUNS)
            while start > 0 and end - start < _LONGEST and _modifies(parse, start - 1, end):
                start -= 1
            label = "other" if tokens[head].pos == "ADJ" else "NP"
            if start > 0 and tokens[start - 1].pos == "ADP" and tokens[start - 1].tag != "RP":
                start, label = start - 1, "PP"
            yield Phrase(utterance, start, end, head, label, _governor(parse, head, range(start, end)))
        end = start


def _modifies(parse: Parse, index: int, end: int) -> bool:
    """Whether the token is part of the chunk that follows it and stops at `end`."""
    token, following = parse.tokens[index : index + 2]
    if "HYPH" in (token.tag, following.tag):
        return token.end == following.start
    can_modify = token.pos in _HEADS or token.dependency in _MODIFYING or token.tag in ("PRP$", "$")
    return can_modify and index < token.head < end


def _governor(parse: Parse, head: int, span: range) -> int | None:
    """The nearest noun or verb above the chunk. Conjuncts share theirs."""
    index = head
    for _ in parse.tokens:
        token = parse.tokens[index]
        index, above = token.head, parse.tokens[token.head].tag
        governs = above.startswith("NN") and token.dependency not in ("conj", "appos")
        if index not in span and (governs or above.startswith(("VB", "MD"))):
            return index
    return None
