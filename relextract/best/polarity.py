"""Keeps the words that turn a decision round. ROUGE cannot see them, so expected gain would drop them."""

from collections.abc import Iterator

from relextract.best.grammar import Grammar
from relextract.best.reading import Position, Reading

_REMOVING = frozenset(
    "abandon ax axe cancel cut delete discard ditch drop eliminate exclude forget kick kill lose omit "
    "postpone reject remove rid scrap skip".split()
)
_REPORTING = frozenset("know mean matter mind remember see understand say".split())


def reversals(reading: Reading, tokens: frozenset[Position]) -> frozenset[Position]:
    """The unwritten clauses that deny or remove something after `tokens` last named it."""
    last_named = {
        term.stem: position
        for position, term in zip(reading.numbers, reading.terms, strict=True)
        if position in tokens
    }
    written = {
        stem
        for utterance, grammar in enumerate(reading.grammars)
        for index in _turning_words(grammar)
        if (utterance, index) in tokens
        for stem in _nouns(grammar, grammar.complete([index]))
    }
    found: set[Position] = set()
    for utterance, grammar in enumerate(reading.grammars):
        for index in _turning_words(grammar):
            phrase = grammar.complete([index])
            nouns = _nouns(grammar, phrase)
            if nouns:
                turns = any(
                    last_named.get(stem, (utterance, index)) < (utterance, index) for stem in nouns - written
                )
            else:
                # "Kick it out" is about whatever came just before.
                follows = any(utterance - 1 <= u and (u, i) < (utterance, index) for u, i in tokens)
                turns = follows and _acts_on_a_pronoun(grammar, phrase)
            if turns:
                found.update((utterance, token) for token in phrase)
                written |= nouns
    return frozenset(found)


def _turning_words(grammar: Grammar) -> Iterator[int]:
    for index, token in enumerate(grammar.tokens):
        denies = token.dependency == "neg" or (grammar.words[index], token.dependency) == ("no", "det")
        if index in grammar.padding or any(map(grammar.is_conditional, (index, *grammar.ancestors(index)))):
            continue
        if (denies and grammar.tokens[token.head].lemma not in _REPORTING) or (
            token.lemma in _REMOVING and token.pos == "VERB"
        ):
            yield index


def _nouns(grammar: Grammar, phrase: frozenset[int]) -> set[str]:
    return {stem for i in phrase if grammar.tokens[i].pos in ("NOUN", "PROPN") for stem in grammar.stems[i]}


def _acts_on_a_pronoun(grammar: Grammar, phrase: frozenset[int]) -> bool:
    return any(
        grammar.words[i] in ("it", "that", "them", "those")
        and grammar.tokens[i].dependency in ("obj", "pobj")
        for i in phrase
    )
