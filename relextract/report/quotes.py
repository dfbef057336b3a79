"""Chooses the words to show beside a decision, and which of them to highlight."""

import re
from itertools import groupby, takewhile
from typing import Literal

from relextract.corpora.meeting import Utterance
from relextract.records.decisions import Decision

Role = Literal["indicator", "argument"]

_MOST_QUOTES = 3
_FEWEST_NEW_WORDS = 2


def quotes(decision: Decision) -> list[Utterance]:
    """The anchor, and the evidence that the decision's other words came from, in spoken order.

    "Let's do that" proves nothing without the proposal that it answers, nor a proposal without the
    answer to it. So an anchor that would stand alone gets the later evidence closest to the decision.
    """
    if decision.quotes or not decision.anchor.id:
        return [utterance for utterance in decision.evidence if utterance.id in decision.quotes]
    chosen = {decision.anchor.id}
    missing = _words(decision.text) - _words(decision.anchor.text)
    while len(chosen) < _MOST_QUOTES:
        alike = sorted(decision.evidence, key=lambda u: -len(_words(decision.text) & _words(u.text)))
        best = max(alike, key=lambda u: len(missing & _words(u.text)), default=decision.anchor)
        if not missing or len(missing & _words(best.text)) < min(_FEWEST_NEW_WORDS, len(missing)):
            break
        chosen.add(best.id)
        missing -= _words(best.text)
    later = list(takewhile(lambda u: u.id != decision.anchor.id, reversed(decision.evidence)))
    if len(chosen) == 1 and later:
        chosen.add(max(later, key=lambda u: len(_words(decision.text) & _words(u.text))).id)
    return [utterance for utterance in decision.evidence if utterance.id in chosen] or [decision.anchor]


def _words(text: str) -> set[str]:
    # Most short words are grammar, which any utterance may share with the decision.
    return {word for word in re.findall(r"\w+", text.casefold()) if len(word) > 3 or word.isdigit()}


def highlighted(decision: Decision, utterance: Utterance) -> list[tuple[str, Role | None]]:
    """The utterance's text in pieces, each with its role in the decision's relations, if any."""
    roles: list[Role | None] = [None] * len(utterance.text)
    relations = [relation for relation in decision.relations if relation.utterance == utterance.id]
    spans: list[tuple[tuple[int, int], Role]] = [(r.argument_span, "argument") for r in relations]
    # Indicators come last, since one relation's indicator may lie inside another's argument.
    spans += [(r.indicator_span, "indicator") for r in relations]
    for (start, end), role in spans:
        roles[start:end] = [role] * len(roles[start:end])
    runs = groupby(zip(utterance.text, roles, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), role) for role, run in runs]
