"""Turns chosen tokens into a sentence."""

from collections.abc import Collection, Sequence
from itertools import dropwhile

from relextract.wording.grammar import Grammar
from relextract.wording.lexicon import WRITTEN_OUT
from relextract.wording.reading import Position, Reading

_CONTINUING = frozenset("which who with without to for because".split())
_CANNOT_CLOSE = frozenset({"CC", "TO", "PRP$", "WDT", ",", "HYPH"})
_WANTING_MORE = frozenset("a an the of because if so like we they".split())


def write(reading: Reading, tokens: Collection[Position], subject: str | None) -> str:
    """The tokens in spoken order, opening with the implied `subject` if there is one."""
    phrases = [
        _join(grammar, run, reading.mentions.as_written) + "?" * grammar.is_question(run[0])
        for utterance, grammar in enumerate(reading.grammars)
        for run in _runs(grammar, {index for u, index in tokens if u == utterance})
    ]
    if not phrases:
        return ""
    text = phrases[0]
    for phrase in phrases[1:]:
        if text.endswith("?"):
            text += f" {_capitalised(phrase)}"
        else:
            text += f", {phrase}" if phrase.split()[0] in _CONTINUING else f"; {phrase}"
    if subject:
        text = f"For the {subject}, {text}"
    return _capitalised(text) + ("" if text[-1] in ".?" else ".")


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _runs(grammar: Grammar, chosen: Collection[int]) -> list[list[int]]:
    """The tokens that hang together, phrase by phrase."""
    runs: list[list[int]] = []
    tops = {index: _top(grammar, index, chosen) for index in sorted(chosen)}
    ends, reach = {top: index for index, top in tops.items()}, -1
    for index, top in tops.items():
        # A phrase that another interrupts is kept in one piece with it.
        if index <= reach:
            runs[-1] += [*_links(grammar, runs[-1][-1], index), index]
        else:
            runs.append([index])
        reach = max(reach, ends[top])
    return [trimmed for run in runs if (trimmed := _trimmed(grammar, run))]


def _top(grammar: Grammar, index: int, chosen: Collection[int]) -> int:
    top = index
    for head in grammar.ancestors(index):
        if head not in chosen and head not in grammar.padding:
            break
        top = head
    return top


def _links(grammar: Grammar, before: int, after: int) -> list[int]:
    """The conjunctions and comma that were spoken just ahead of `after`."""
    links: list[int] = []
    for index in range(after - 1, before, -1):
        if index in grammar.padding:
            continue
        if not grammar.is_link(index):
            break
        word = grammar.words[index]
        if word.isalpha():
            links.insert(0, index)
        elif word in (",", ":") and not any(grammar.words[i] == "," for i in links):
            beside_padding = index - 1 in grammar.padding or index + 1 in grammar.padding
            if not beside_padding or grammar.tokens[before].pos in ("NOUN", "PROPN", "ADJ", "NUM"):
                links.insert(0, index)
    return links


def _trimmed(grammar: Grammar, run: list[int]) -> list[int]:
    """Without the function words left at either end by a cut, or by a speaker who broke off."""

    def cannot_open(index: int) -> bool:
        token, word = grammar.tokens[index], grammar.words[index]
        return (
            grammar.is_link(index)
            or token.pos == "PUNCT"
            or word == "so"
            or (word, token.tag) == ("that", "IN")
        )

    def cannot_close(index: int) -> bool:
        token = grammar.tokens[index]
        # The case tells "a" from the letter in "plan A".
        return (
            token.tag in _CANNOT_CLOSE
            or token.text in _WANTING_MORE
            or (token.text, token.tag) == ("I", "PRP")
        )

    opened = list(dropwhile(cannot_open, run))
    return list(dropwhile(cannot_close, reversed(opened)))[::-1]


def _join(grammar: Grammar, run: Sequence[int], as_written: Collection[str]) -> str:
    text = ""
    for place, index in enumerate(run):
        token, word = grammar.tokens[index], grammar.words[index]
        follows = place > 0 and run[place - 1] == index - 1
        attached = follows and grammar.tokens[index - 1].end == token.start
        if place and not follows and word == grammar.words[run[place - 1]] and token.pos != "NUM":
            continue
        if _can_be_written_out(grammar, index):
            text += f" {WRITTEN_OUT[word]}"
        elif word == "'s" and not follows and token.tag != "POS":
            text += " is"
        elif attached or word in (",", ":"):
            text += token.text
        else:
            opens = index == 0 or grammar.words[index - 1] in ".?!" or token.pos in ("DET", "PRON", "ADP")
            common = (
                opens
                and token.text.istitle()
                and (token.pos != "PROPN" or word in as_written)
                and word != "i"
                and (len(word) > 1 or index == 0)
            )
            text += f" {token.text.lower() if common else token.text}"
    return text.strip()


def _can_be_written_out(grammar: Grammar, index: int) -> bool:
    """Whether the token is part of a contraction, other than "ain't" or a question's "can't we"."""
    word = grammar.words[index]
    if word not in WRITTEN_OUT or word.startswith("'"):
        return word in WRITTEN_OUT
    negation = index if word == "n't" else index + 1
    if grammar.words[negation : negation + 1] != ["n't"] or grammar.words[negation - 1] in ("ai", "sha"):
        return False
    following = grammar.tokens[negation + 1 : negation + 2]
    return not any(token.dependency == "nsubj" and token.pos == "PRON" for token in following)
