"""Keeps negations and amounts. ROUGE hardly sees them, so expected gain would drop them."""

from collections.abc import Iterator

from relextract.wording.grammar import Grammar
from relextract.wording.reading import Position, Reading

_REMOVING = frozenset(
    "abandon ax axe cancel cut delete discard ditch drop eliminate exclude forget kick kill lose omit "
    "postpone reject remove rid scrap skip".split()
)
_REPORTING = frozenset("know mean matter mind remember see understand say".split())


def safeguarded(reading: Reading, tokens: frozenset[Position]) -> frozenset[Position]:
    """The tokens, with the phrases that a reader would be misled to miss."""
    tokens |= _amounts(reading, tokens)
    return tokens | _reversals(reading, tokens)


def _amounts(reading: Reading, tokens: frozenset[Position]) -> frozenset[Position]:
    """The phrases with the unwritten numbers of the utterances that `tokens` come from."""
    written = {reading.grammars[utterance].words[index] for utterance, index in tokens} | {"one"}
    return frozenset(
        position
        for utterance in {utterance for utterance, _ in tokens}
        for index, token in enumerate(reading.parses[utterance].tokens)
        if token.dependency == "nummod" and token.text.lower() not in written
        for position in reading.complete(utterance, index)
    )


def _reversals(reading: Reading, tokens: frozenset[Position]) -> frozenset[Position]:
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
                turns = follows and _is_about_what_came_before(grammar, phrase)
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


def _is_about_what_came_before(grammar: Grammar, phrase: frozenset[int]) -> bool:
    """As "that's not possible" and "not too big" are, and "I'm not sure" is not."""
    words = {grammar.words[index] for index in phrase}
    if words & {"it", "that", "them", "those"}:
        return "?" not in grammar.words[max(phrase) : max(phrase) + 2]
    return not words & {"i", "you", "we"} and any(grammar.tokens[index].pos == "ADJ" for index in phrase)
