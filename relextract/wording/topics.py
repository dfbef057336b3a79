"""Short noun phrases that may name an item's matter, taken from the talk around it."""

from collections.abc import Iterator

import numpy as np

from relextract.records.tags import Floats, Tags, WordTag
from relextract.syntax import Parse, parse_texts
from relextract.text.stems import content_stems
from relextract.wording.spans import Run

_MOST_TOPICS, _MOST_WORDS, _LEAST_FACT = 6, 6, 0.1
_MODIFIERS = frozenset({"compound", "amod", "nummod", "nmod", "quantmod"})


def topics(tags: Tags, facts: Floats) -> list[Run]:
    """The phrases around the words that `facts` [word] makes likeliest, the likeliest first."""
    telling: dict[tuple[str, ...], int] = {}
    for word in np.lexsort((-tags.of_words[:, WordTag.FACT], -facts)).tolist():
        if facts[word] < _LEAST_FACT or len(telling) == 2 * _MOST_TOPICS:
            break
        if stems := tuple(content_stems(tags.spoken[word])):
            telling.setdefault(stems, word)
    lines = sorted(set(map(tags.utterance_of, telling.values())))
    parses = parse_texts([" ".join(tags.words[line]) for line in lines])
    phrases = [
        Run(tags.offsets[line] + start, tags.offsets[line] + stop, line)
        for line, parse in zip(lines, parses, strict=True)
        for start, stop in _noun_phrases(parse)
        if stop - start <= _MOST_WORDS
    ]
    found = [run for word in telling.values() for run in phrases if run.start <= word < run.stop]
    return list(dict.fromkeys(found))[:_MOST_TOPICS]


def _noun_phrases(parse: Parse) -> Iterator[tuple[int, int]]:
    """Each noun with its modifiers, as a range of the text's words. One that is denied is no topic."""

    def with_modifiers(head: int) -> list[int]:
        children = (n for n in parse.children(head) if parse.tokens[n].dependency in _MODIFIERS)
        return [head, *(n for child in children for n in with_modifiers(child))]

    for index, token in enumerate(parse.tokens):
        is_head = token.pos in ("NOUN", "PROPN", "NUM") and token.dependency not in _MODIFIERS
        if is_head and not any(parse.tokens[n].lemma == "no" for n in parse.children(index)):
            first, *_, last = sorted(with_modifiers(index) * 2)
            start, end = parse.tokens[first].start, parse.tokens[last].end
            yield parse.text.count(" ", 0, start), parse.text.count(" ", 0, end) + 1
