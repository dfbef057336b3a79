"""Whether the model's words say only what their evidence says."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from relextract.llm.negation import negation_agrees
from relextract.llm.numbers import with_digits
from relextract.text.casing import DAYS, MONTHS
from relextract.text.stems import content_stems, stem

MOST_WORDS = 40
_LEAST_SPOKEN = 0.4
"""The share of a sentence's content words that its evidence must hold."""
_DATES = frozenset({*DAYS, *MONTHS, "today", "tonight", "tomorrow", "yesterday"} - {"may", "march"})
_PERIODS = frozenset({"hour", "day", "week", "month", "quarter", "year"})
_DAY_REACH = _LONGEST_RUN = 4
_AFTER_A_SUBJECT = frozenset("will shall should must is was has gets takes wins agreed agrees s".split())
_VERBS_BEFORE_TO = frozenset(
    """add agree aim apply change commit continue decide decline go keep migrate motion move plan post proceed
    refer refuse reply report respond return revert speak stick switch talk try upgrade vote write""".split()
)
_WORD = re.compile(r"[^\W\d_]+")
_PRONOUN_ONE = re.compile(
    r"\b(?:an?|the|this|that|which|no|each|any)(?: [a-z]+)? one\b(?!-| hundred| thousand| million)|\bone of\b"
)
_RESULT = re.compile(
    r"\b(?:motion|amendment|resolution|that|it) (?:(fail(?:s|ed)|is defeated|does not (?:pass|carry))"
    r"|carrie[sd]|passe[sd]|is (?:approved|adopted))\b(?= ?[.,!\d]|$| for lack)"
)


def fault(text: str, lines: Sequence[str], speakers: Iterable[str], *, stands: bool = True) -> str | None:
    """Why the sentence cannot be trusted, if so. One whose matter was rejected or deferred never `stands`."""
    if not _WORD.search(text) or len(text.split()) > MOST_WORDS:
        return "no short sentence"
    said = " ".join([*lines, *speakers])
    if unspoken(text, said):
        return "a name, number or date"
    if not negation_agrees(text, lines, stands=stands):
        return "a negation"
    # The first word is the minute-taker's verb.
    stems, spoken = set(content_stems(text.partition(" ")[2] or text)), set(content_stems(said))
    spoken.update(map(stem, (*names(text), *figures(text))))
    return "other words" if len(stems & spoken) < _LEAST_SPOKEN * len(stems) else None


def unspoken(text: str, said: str) -> list[str]:
    """The names, numbers and dates of `text` that `said` lacks."""
    ours, theirs = with_digits(text), with_digits(said)
    runs = [theirs[n : n + size] for size in range(1, _LONGEST_RUN + 1) for n in range(len(theirs))]
    # "Twenty twenty-four" is 2024, "web RTC" is WebRTC, and a "pull request" is a PR.
    known = {stem("".join(run)) for run in runs} | {stem(word.lower()) for word in _WORD.findall(said)}
    initials = {"".join(word[0] for word in run) for run in runs if len(run) > 1}
    known |= {short.lower() for short in re.findall(r"\b[A-Z]{2,}\b", text)} & initials
    missing = [word for word in (*names(text), *figures(text)) if stem(word) not in known]
    for month, day in pairwise(ours):
        if month in MONTHS and day.isdigit() and len(day) <= 2:
            places = [n for n, word in enumerate(theirs) if word == day]
            # In "March 3 or, better, the 17th" the month is far off, but no other one comes between.
            if not any(month in (_last_month(theirs[:n]), *theirs[n : n + _DAY_REACH]) for n in places):
                missing.append(f"{month} {day}")
    return missing


def is_spoken(phrase: str, said: str) -> bool:
    """For an owner or a deadline, all of which must have been said."""
    words = set(content_stems(" ".join(with_digits(phrase))))
    is_known = words <= set(content_stems(" ".join(with_digits(said))))
    return is_known and not unspoken(f"by {phrase}", said) and (bool(words) or phrase.lower() in said.lower())


def vote_failed(lines: Sequence[str]) -> bool:
    """Whether the lines announce a vote's result, and never one in favour."""
    results = [match[1] for line in lines for match in _RESULT.finditer(line.lower())]
    return bool(results) and all(results)


def _last_month(words: Sequence[str]) -> str | None:
    return next((word for word in reversed(words) if word in MONTHS and word != "may"), "may")


def figures(text: str) -> list[str]:
    """The numbers, as digits, and the words of dates and periods."""
    return [
        word
        for before, word in pairwise(["", *with_digits(_PRONOUN_ONE.sub("", text))])
        if word[0].isdigit()
        or word in _DATES
        or (stem(word) in _PERIODS and (before.isdigit() or before in ("this", "next", "last")))
    ]


def names(text: str) -> list[str]:
    """The capitalised words, in lower case. A sentence's first counts only if it reads as the subject."""
    found = []
    for sentence in re.split(r"(?<=[a-z]{4}\.) |: ", text):
        first, *rest = _WORD.findall(sentence) or [""]
        second = "".join(rest[:1])
        is_subject = second in _AFTER_A_SUBJECT or (second == "to" and first.lower() not in _VERBS_BEFORE_TO)
        is_name = (is_subject and bool(content_stems(first))) or first[1:] != first[1:].lower()
        found += [word.lower() for word in [first] * is_name + rest if word != word.lower()]
    return [word for word in found if word != "i"]
