"""Reads live captions once, though they are written again each time a word is added or corrected."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from relextract.corpora.transcripts.pieces import Piece

_NOT_SPOKEN = re.compile(r"[^\w\s]")
_STOPS = (".", "?", "!")
_LONGEST_WAIT = 30
_OTHERS_BETWEEN = 3
_COMPARED_CHARACTERS = 200
_SIMILAR = 0.7


class Draft(NamedTuple):
    """One state of a caption. `start` is None where the file has no times."""

    speaker: str | None
    start: float | None
    text: str


def new_words(drafts: Sequence[Draft]) -> list[str] | None:
    """What each draft adds, in the words of its caption's last draft. None unless growing is the habit."""
    plain = [" ".join(_NOT_SPOKEN.sub("", draft.text.lower()).split()) for draft in drafts]
    earlier = _earlier_drafts(drafts)
    stopped = [draft.text.endswith(_STOPS) and not draft.text.endswith("..") for draft in drafts]
    extended = [
        (old, new)
        for new, old in earlier.items()
        if plain[old] and plain[new].startswith(plain[old] + " ") and (old == new - 1 or not stopped[old])
    ]
    if not extended or 8 * len(extended) < len(drafts) - 1:
        return None
    # Some recognisers end every draft with a full stop. Elsewhere one ends the caption.
    stops_end = 2 * sum(stopped[old] for old, _ in extended) <= len(extended) or len(extended) < 3
    successors = dict(extended) | {
        old: new
        for new, old in earlier.items()
        if (old == new - 1 and plain[old] == plain[new] and not stopped[old])
        or (not (stopped[old] and stops_end) and _revises(plain[old], plain[new], stopped[old]))
    }
    grown = sum(plain[new].count(" ") > plain[old].count(" ") for old, new in successors.items())
    adjacent = sum(old == new - 1 for new, old in earlier.items())
    fewest = 3 if all(stopped[old] for old in successors) else 2
    if grown < fewest or 2 * len(successors) < adjacent or 4 * len(successors) < len(drafts) - 1:
        return None
    # Once it is the habit, a finished caption that is shown again is a repeat too.
    for new, old in earlier.items():
        if old == new - 1 and drafts[old].text == drafts[new].text and " " in plain[old]:
            successors[old] = new
    return _shared_out([draft.text.split() for draft in drafts], successors)


def without_drafts(pieces: list[Piece]) -> list[Piece]:
    """The pieces of a text, table or JSON file with only their new words."""
    texts = new_words([Draft(piece.speaker, piece.start, piece.text.strip()) for piece in pieces])
    if texts is None or all(piece.listed and piece.speaker is None for piece in pieces):
        return pieces
    return [
        replace(piece, text=text, fresh=piece.fresh and whole, listed=piece.listed and whole)
        for piece, text in zip(pieces, texts, strict=True)
        for whole in [text.split() == piece.text.split()]
    ]


def _earlier_drafts(drafts: Sequence[Draft]) -> dict[int, int]:
    """For each draft, the same speaker's last one, if it came just before."""
    latest: dict[str | None, int] = {}
    earlier = {}
    for index, draft in enumerate(drafts):
        old = latest.get(draft.speaker)
        if old is not None and index - old <= _OTHERS_BETWEEN + 1:
            began = drafts[old].start
            if began is None or draft.start is None or draft.start - began <= _LONGEST_WAIT:
                earlier[index] = old
        latest[draft.speaker] = index
    return earlier


def _revises(old: str, new: str, stopped: bool) -> bool:
    """Whether the new text starts with nearly the old one. A "repeat" may become "repaint"."""
    if not old or len(new) < 0.8 * len(old) or (stopped and " " not in old):
        return False
    first = max(0, len(old) - _COMPARED_CHARACTERS)
    return SequenceMatcher(None, old[first:], new[first : len(old)], autojunk=False).ratio() >= _SIMILAR


def _shared_out(words: list[list[str]], successors: dict[int, int]) -> list[str]:
    """Give each draft as many of the final words as it added, so that they keep the time they were heard."""
    result = [" ".join(draft) for draft in words]
    for first in successors.keys() - successors.values():
        chain = [first]
        while chain[-1] in successors:
            chain.append(successors[chain[-1]])
        final, given = words[chain[-1]], 0
        for index in chain:
            until = max(given, len(words[index]))
            result[index], given = " ".join(final[given:until]), until
    return result
