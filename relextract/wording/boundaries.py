"""Where a clause of speech may start and end without changing what it says."""

import re
from collections.abc import Iterator, Sequence

from relextract.syntax.parse import Token
from relextract.wording.frames import HEDGES, read_cues

STOPS = frozenset(".?!")
PAUSES = frozenset(", : ; … ... — – --".split())
CONDITIONS = frozenset("if unless until once provided providing except assuming when".split())
_SUBJECTS = frozenset("we i you it that they he she there let this".split())
_REASONS = frozenset("because since so which but although though cos".split())
_ASIDES = frozenset("okay ok yeah yes right good great please thanks then well".split())
_SETTINGS = CONDITIONS | set("for from on in after before starting during as instead".split())
_PROCEDURE = re.compile(
    r"\b(?:object\w*|oppos\w*|against|(?:dis)?agree\w*|concerns?|happy|okay|ok|fine|minds?|no ?one|nobody"
    r"|(?:any|every|some)(?:one|body)|case|record|minutes|you (?:like|want|ask)|honest\w*|opinion|view"
    r"|general|summari[sz]e)\b"
)
_DENIALS = frozenset("not no never nobody neither nor doubt against whether hardly".split())
_TAG = re.compile(
    r"(?:^| )(?:, (?:right|good|no|yes|sure|well|so|like|say|sorry|agreed|full stop)"
    rf"|then|please|okay|ok|yeah|though|anyway|{HEDGES}|i (?:think|guess|suppose|mean|reckon)|you know"
    r"|or (?:something|whatever)(?: like that)?|shall we|(?:is|does|do|should|would) not (?:it|we|you))$"
)
_DANGLING = frozenset("the a an and or but of so because if we i my our your their which".split())
_LONGEST = 45
_WORTH_CUTTING = 14
"""A shorter clause is not cut at a plain comma or before a second verb: the rest is likely part of it."""


def starts(tokens: Sequence[Token], words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each token that may open a clause, with the kind of boundary before it."""
    for index, word in enumerate(words):
        if index == 0 or words[index - 1] in STOPS:
            yield index, "sentence"
        elif words[index - 1] in PAUSES:
            yield index, "pause"
        elif (
            word in ("and", "but", "so", "then")
            and words[index + 1 : index + 2]
            and words[index + 1] in _SUBJECTS
        ):
            yield index, "conjunction"
        elif (
            word in ("we", "let", "i", "how", "why")
            and words[index - 1]
            not in CONDITIONS
            | {
                "whether",
                "or",
            }
            and any(cue.frames for cue in read_cues(words, index))
        ):
            yield index, "cue"


def setting(words: Sequence[str], previous: int, start: int) -> range:
    """The condition or scope just before a clause, unless it is about the meeting ("if nobody objects")."""
    first, last = read_cues(words, previous)[0].end, start
    while last > first and (words[last - 1] in PAUSES or words[last - 1] == "then"):
        last -= 1
    if last - first < 2 or words[first] not in _SETTINGS or STOPS & set(words[first:last]):
        return range(0)
    return range(0) if _PROCEDURE.search(" ".join(words[first:last])) else range(first, last)


def is_denied(before: Sequence[str], opening: str) -> bool:
    """Whether a denial in the words `before` reaches over the clause: "It's not that we should..."."""
    if _PROCEDURE.search(" ".join(before)) and (CONDITIONS | {"hearing", "seeing"}).intersection(before):
        return False
    if opening == "cue":
        return bool(_DENIALS.intersection(before[-6:]))
    return "not" in before[-3:] and before[-1] in (
        "not",
        "think",
        "that",
        "to",
        "sure",
        "believe",
        "should",
        "want",
    )


def ends(tokens: Sequence[Token], words: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    """Each place where the clause from `start` may end, with the kind of boundary there."""
    last = next((index for index in range(start, len(words)) if words[index] in STOPS), len(words))
    awaits_main_clause = words[start] in CONDITIONS or words[start] == "as"
    for index in range(start + 1, min(last, start + _LONGEST) + 1):
        closing = "sentence" if index == last else _boundary(tokens, words, index)
        if closing in ("pause", "and-verb") and last - start < _WORTH_CUTTING:
            continue
        if index < last and awaits_main_clause:
            awaits_main_clause = words[index] not in PAUSES and words[index] != "then"
            continue
        awaits_main_clause = index < last and words[index] == "if" and words[index - 1] in _REASONS | {"and"}
        if closing and (end := _trimmed(words, start, index)) > start:
            yield end, closing
            if closing == "reason" and "because" in words[index : index + 2]:
                # Why it was decided is in the evidence.
                return


def _boundary(tokens: Sequence[Token], words: Sequence[str], index: int) -> str | None:
    """The kind of boundary before this token, if the sentence may end there."""
    rest = [word for word in words[index : index + 12] if word not in PAUSES]
    if not rest or words[index - 1] in PAUSES:
        return None
    restricts = CONDITIONS.intersection(rest[:1]) or rest[:2] in (
        ["but", "only"],
        ["but", "not"],
        ["as", "long"],
    )
    if restricts or rest[0] in ("only", "subject"):
        return "procedure" if _PROCEDURE.search(" ".join(rest[:6])) else None
    after_then = rest[2:3] if rest[:2] == ["and", "then"] else rest[1:2] if rest[0] == "then" else []
    if after_then and after_then[0] not in _SUBJECTS | _ASIDES | STOPS:
        # "First the roof, then the floor" is one decision.
        return None
    if rest[0] in _REASONS and words[index - 1] not in ("in", "of", "for", "or", "and"):
        return "reason"
    if rest[0] == "and":
        verb_next = any(token.tag.startswith(("VB", "MD")) for token in tokens[index + 1 : index + 3])
        return "and-clause" if _SUBJECTS.intersection(rest[1:3]) else "and-verb" if verb_next else None
    new_clause = rest[0] in _SUBJECTS and any(
        t.tag.startswith(("VB", "MD")) for t in tokens[index : index + 3]
    )
    if words[index] in PAUSES:
        return "pause-clause" if new_clause else "pause-aside" if rest[0] in _ASIDES else "pause"
    # Speech recognisers may write no punctuation at all.
    unpunctuated = not (STOPS | PAUSES).intersection(words)
    if unpunctuated and tokens[index - 1].pos in ("NOUN", "PROPN", "NUM", "ADV", "PRON", "ADJ"):
        return "run-on" if new_clause or rest[0] in _ASIDES or rest[0] in ("any", "anything") else None
    return None


def opens_clause(tokens: Sequence[Token], words: Sequence[str], index: int) -> bool:
    return words[index] in _SUBJECTS and any(
        t.tag.startswith(("VB", "MD")) for t in tokens[index : index + 2]
    )


def _trimmed(words: Sequence[str], start: int, end: int) -> int:
    while end > start:
        if tag := _TAG.search(" ".join(words[max(start, end - 5) : end])):
            end -= len(tag[0].split())
        elif words[end - 1] in PAUSES or words[end - 1] in _DANGLING:
            end -= 1
        else:
            break
    return end
