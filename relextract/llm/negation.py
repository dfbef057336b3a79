"""Whether a sentence and its evidence deny the same things."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relextract.text.stems import ascii_words, content_stems, stem
from relextract.wording.lexicon import NEGATIONS, STRICT_NEGATIONS

_NEGATIVE = NEGATIONS | STRICT_NEGATIONS
_REFUSING = frozenset(
    map(
        stem,
        """abandon avoid ban cancel decline denial deny ditch drop eliminate exclude forget nobody none nope
        nothing omit oppose prohibit refuse reject remove rid scrap skip stop unchanged""".split(),
    )
)
_NO_DENIAL = re.compile(
    r"\b(?:why (?:do )?not|or not|if (?:\w+ ){0,2}not|not (?:only|just|sure|know|mind|to exceed)"
    r"|no (?:objections?|opposition|problem|worries|discussion|questions?"
    r"|later than|more than|less than|\d+))\b"
)
_REPORT = re.compile(r"\b(?:(?:has|have|had|did|was|were|does) not|not (?:yet|been|clear))\b")
"""Tells how things are, which is often the reason for an item: "that hasn't been done"."""
_BARE_REFUSAL = re.compile(
    r"(?:no )?(?:let s|we|we will|we ll|we should|we re|we are) not(?: do(?:ing)? (?:that|it))?"
)
_CLAUSE_END = re.compile(r"[,;:.!?](?= |$)|\b(?:but|so|because|and|if|unless|until|since|which)\b")
_SCOPE = 3
"""Content words after a negation that it is taken to deny."""


class _Clause(NamedTuple):
    """Content stems before and after its first negative word, which may be such as "drop" or "without"."""

    affirmed: list[str]
    denied: list[str]
    is_negative: bool
    has_negation: bool
    is_bare_refusal: bool
    """Is such as "let's not", and so about what came before."""
    settles: bool
    """Is neither a question nor a report."""


def negation_agrees(text: str, lines: Sequence[str], *, stands: bool = True) -> bool:
    """False if the sentence adds a negation or, where it `stands`, drops one."""
    ours = list(_clauses(text))
    theirs = [c for said in re.split(r"(?<=[.?!]) ", " ".join(lines)) for c in _clauses(said)]
    if any(clause.has_negation and not _is_denied(clause, theirs) for clause in ours):
        return False
    affirms = stands and not is_negative(text) and "whether" not in ascii_words(text)
    return not (affirms and _ends_denied(text, theirs))


def is_negative(text: str) -> bool:
    return any(clause.is_negative for clause in _clauses(text))


def _clauses(text: str) -> Iterator[_Clause]:
    asserts = not text.endswith("?")
    text = re.sub(r"\bno\. ?(?=\d)", "", text.lower().replace("’", "'"))
    text = _NO_DENIAL.sub("", re.sub(r"\b(?:won|can)'t|n't", " not", text))
    for clause in _CLAUSE_END.split(text):
        if not (words := ascii_words(clause)):
            continue
        cut = next(
            (n for n, word in enumerate(words) if word in _NEGATIVE or stem(word) in _REFUSING), len(words)
        )
        yield _Clause(
            content_stems(" ".join(words[:cut])),
            content_stems(" ".join(words[cut + 1 :])),
            is_negative=cut < len(words),
            has_negation=not STRICT_NEGATIONS.isdisjoint(words),
            is_bare_refusal=bool(_BARE_REFUSAL.fullmatch(" ".join(words))),
            settles=asserts and not _REPORT.search(" ".join(words)),
        )


def _is_denied(ours: _Clause, theirs: Sequence[_Clause]) -> bool:
    """By a negative clause on the same thing, or by a bare one such as "let's not" just after it."""
    about = set(ours.denied or ours.affirmed)
    naming = [bool(about.intersection(clause.affirmed + clause.denied)) for clause in theirs]
    return any(
        clause.is_negative
        and (
            about.intersection(clause.denied[: 2 * _SCOPE] or clause.affirmed)
            or (
                len(clause.denied or clause.affirmed) <= 1 and any(naming[max(place - _SCOPE, 0) : place + 1])
            )
        )
        for place, clause in enumerate(theirs)
    )


def _ends_denied(text: str, theirs: Sequence[_Clause]) -> bool:
    """Whether the evidence denies words of the sentence, and does not affirm them afterwards."""
    stems = set(content_stems(text))
    for place, clause in enumerate(theirs):
        scope = clause.denied[:_SCOPE]
        if clause.is_bare_refusal:
            scope = next((c.affirmed[-_SCOPE:] for c in reversed(theirs[:place]) if c.affirmed), [])
        shared = stems.intersection(scope)
        is_ours = bool(scope) and scope[0] in shared and len(shared) >= min(len(set(scope)), 2)
        is_taken_back = any(later.settles and shared <= set(later.affirmed) for later in theirs[place + 1 :])
        if clause.settles and is_ours and not is_taken_back:
            return True
    return False
