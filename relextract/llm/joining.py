"""Joins what the model said of each passage into one list of items."""

from collections.abc import Iterable
from dataclasses import replace

from relextract.llm.answers import Claim, Reading, Statement
from relextract.llm.checks import MOST_WORDS, figures, names
from relextract.llm.negation import is_negative
from relextract.llm.prompts import CHOICES
from relextract.text.casing import DAYS, MONTHS
from relextract.text.stems import content_stems
from relextract.text.values import matter

_LINKED, _ALIKE = 0.5, 0.7
"""The share of words that makes two items one, with and without another sign that they are."""


def joined(readings: Iterable[Reading]) -> list[Claim]:
    """Each matter once, as it stood at the end. The readings are in spoken order."""
    claims: list[Claim] = []
    topic = None
    for reading in readings:
        # The model has told apart the items of one passage, unless it is repeating itself.
        distinct = {(claim.kind, claim.statement.text.lower()): claim for claim in reversed(reading.claims)}
        earlier = dict(enumerate(claims))
        for claim in reversed(distinct.values()):
            if topic and claim.link == "continued":
                claim = _under(topic, claim)
            likeness = {place: _likeness(other, claim) for place, other in reversed(earlier.items())}
            if any(likeness.values()):
                place = max(likeness, key=likeness.__getitem__)
                claims[place] = _merged(earlier.pop(place), claim)
            else:
                claims.append(claim)
        # A matter stays open through a long debate, until another is settled or opened.
        if reading.topic or any(
            c.link == "new" and c.kind != "action" and c.weight == "main" for c in reading.claims
        ):
            topic = reading.topic
    return claims


def _under(topic: Statement, claim: Claim) -> Claim:
    """With the name that its matter was given in an earlier passage."""
    text, evidence = claim.statement
    named = f"{topic.text.rstrip('.:')[:1].upper()}{topic.text.rstrip('.:')[1:]}: {text}"
    adds_nothing = set(content_stems(topic.text)) <= set(content_stems(text))
    if adds_nothing or not topic.evidence or len(named.split()) > MOST_WORDS:
        return claim
    return replace(claim, statement=Statement(named, tuple(dict.fromkeys(evidence + topic.evidence))))


def _differing(first: str, second: str) -> set[str]:
    """The kinds of particular of which each sentence holds one that the other lacks."""

    def kinds(text: str) -> dict[str, set[str]]:
        return {
            "name": set(names(text)) - {*DAYS, *MONTHS},
            "figure": set(figures(text)) | (set(names(text)) & {*MONTHS}),
        }

    ours, theirs = kinds(first), kinds(second)
    return {kind for kind in ours if ours[kind] - theirs[kind] and theirs[kind] - ours[kind]}


def _likeness(earlier: Claim, later: Claim) -> float:
    """Above 0 if both are about one matter."""
    if (earlier.kind == "action") != (later.kind == "action"):
        return 0
    first, second = earlier.statement, later.statement
    differing = _differing(first.text, second.text)
    ours, theirs = matter(first.text.split()), matter(second.text.split())
    if "name" in differing or (earlier.owner and later.owner and earlier.owner != later.owner):
        return 0
    is_same_place = first.evidence[0] in second.evidence or second.evidence[0] in first.evidence
    if later.link == "repeated" or (is_same_place and not differing and later.link != "continued"):
        share, least = len(ours & theirs) / max(min(len(ours), len(theirs)), 1), _LINKED
    else:
        # An amendment and its motion, or two permits, differ in little. So all of both must agree.
        share, least = 0 if differing else len(ours & theirs) / max(len(ours | theirs), 1), _ALIKE
    return share - len(differing) / 10 if share >= least else 0


def _merged(earlier: Claim, later: Claim) -> Claim:
    """The later one's outcome and values stand. A mere recap keeps the fuller sentence."""
    first, second = (claim.statement.text for claim in (earlier, later))
    is_change = earlier.kind != later.kind or bool(_differing(first, second))
    is_change = is_change or is_negative(first) != is_negative(second)
    is_fuller = len(set(content_stems(second))) > len(set(content_stems(first)))
    kept, other = (later, earlier) if is_change or is_fuller else (earlier, later)
    evidence = dict.fromkeys(kept.statement.evidence + (() if is_change else other.statement.evidence))
    return replace(
        kept,
        statement=Statement(kept.statement.text, tuple(evidence)),
        weight=min(earlier.weight, later.weight, key=CHOICES["weight"].index),
        owner=later.owner or earlier.owner,
        due=later.due or earlier.due,
    )
