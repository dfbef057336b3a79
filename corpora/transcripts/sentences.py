"""Joins and splits pieces of speech so that each utterance is about one sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from relextract.corpora.meeting import Utterance
from relextract.corpora.transcripts.pieces import Piece, in_spoken_order, spans

MAX_WORDS = 60
MAX_UNPUNCTUATED_WORDS = 30
_MIN_WORDS = 5
_INTERJECTION_WORDS = 5

# Seconds of silence.
_PAUSE = 0.6
_HESITATION = 2.0
_SILENCE = 10.0

_WIDE_STOPS = "。！？"
_STOPS = ".?!…؟।" + _WIDE_STOPS
_CLOSERS = "\"'”’»)]」』*_"
_OPENERS = "\"'“‘«([¿¡*_"
_ENDINGS = frozenset(_STOPS + _CLOSERS)
_WORD = re.compile(rf"[^\s{_WIDE_STOPS}]+(?:[{_WIDE_STOPS}]+[」』”]*)?|[{_WIDE_STOPS}]+")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.){1,4}[^\W\d]\.|[A-Z]\.")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TITLES = _words("mr mrs ms mx dr prof rev hon cllr sen rep gov sgt capt lt col mt messrs vs cf e.g i.e")
_ABBREVIATIONS = _words(
    "etc inc ltd co corp jr sr st ave rd blvd dept approx est fig sec vol pp ref jan feb apr aug sep sept "
    "oct nov dec"
)
_CONJUNCTIONS = _words("and but so because then or okay ok well now yeah alright anyway")
_DANGLING = _words(
    "a an the and but or so because if of to for with from in on at by as than that which is are was were be "
    "we i they my our your their will would should could can like um uh"
)
_OPENING_WORDS = _CONJUNCTIONS | _words(
    "i we you he she it they the a an that this there these those what who why how when where which is are "
    "do does did can could shall should would will let any all if yes no not right great good thanks thank "
    "sure fine next agreed our my"
)


class _Word(NamedTuple):
    text: str
    start: float | None
    end: float | None
    piece: int


@dataclass
class _Run:
    """One speaker's words, across cues and the interjections of others."""

    speaker: str | None
    words: list[_Word] = field(default_factory=list)
    heard_until: int = 0


def to_utterances(pieces: list[Piece], name: str) -> tuple[Utterance, ...]:
    """Sentences in spoken order. Every word is kept once, with its speaker."""
    pieces, ordered = in_spoken_order([piece for piece in pieces if piece.text.strip()], name)
    words = _timed_words(pieces)
    splitter = _Splitter(pieces, words)
    sentences = [(run.speaker, part) for run in splitter.runs(words) for part in splitter.split(run.words)]
    # Sorting is stable, so sentences of one piece stay in order.
    sentences.sort(key=lambda item: ((item[1][0].start or 0) if ordered else 0, item[1][0].piece))
    utterances = []
    for number, (speaker, part) in enumerate(sentences, 1):
        start, end = part[0].start, part[-1].end
        if start is None or end is None or pieces[part[-1].piece].end is None:
            end = None
        else:
            end = round(max(start, end), 3)
        start = None if start is None else round(start, 3)
        utterances.append(Utterance(f"u{number}", speaker, start, end, " ".join(word.text for word in part)))
    return tuple(utterances)


def _timed_words(pieces: list[Piece]) -> list[list[_Word]]:
    """Each piece's words, which share its time by their length."""
    result = []
    next_starts: dict[str | None, float] = {}
    for index, span in reversed(list(enumerate(spans(pieces)))):
        piece = pieces[index]
        texts = _WORD.findall(piece.text)
        if span is None:
            result.append([_Word(text, None, None, index) for text in texts])
            continue
        start, end = span
        # Captions often stay on screen after the speaker's next words have begun.
        if start <= next_starts.get(piece.speaker, end) < end:
            end = next_starts[piece.speaker]
        next_starts[piece.speaker] = start
        pace, clock = (end - start) / (sum(map(len, texts)) + len(texts)), start
        words = [
            _Word(text, clock, clock := min(end, clock + pace * (len(text) + 1)), index) for text in texts
        ]
        result.append(words)
    return result[::-1]


def _gap(before: _Word, after: _Word) -> float:
    return 0.0 if before.end is None or after.start is None else after.start - before.end


def _bare(word: _Word) -> str:
    return word.text.strip(_OPENERS + _CLOSERS + _STOPS + ",;:").lower().replace("’", "'")


def _is_lower(word: _Word) -> bool:
    text = word.text.lstrip(_OPENERS)
    return text[:1].islower() and text.islower()


def _is_capital(word: _Word) -> bool:
    """Whether the word's capital suggests a new sentence, which that of "I" does not."""
    return word.text.lstrip(_OPENERS)[:1].isupper() and _bare(word).partition("'")[0] != "i"


def _stop(word: _Word) -> str:
    """The mark that ends the word, with three dots as one ellipsis; empty if there is none."""
    if word.text[-1] not in _ENDINGS:
        return ""
    text = word.text.rstrip(_CLOSERS)
    return "…" if text.endswith("...") else text[-1] if text and text[-1] in _STOPS else ""


def _dangles(word: _Word) -> bool:
    return word.text[-1] in ",;:" or _bare(word) in _DANGLING


class _Splitter:
    """Finds sentence ends, trusting punctuation and capitals as far as this transcript uses them."""

    def __init__(self, pieces: list[Piece], words: list[list[_Word]]) -> None:
        self.pieces = pieces
        spoken = [word for piece in words for word in piece]
        after_stops = [after for word, after in pairwise(spoken) if word.text[-1] in _ENDINGS and _stop(word)]
        self.punctuated = (len(after_stops) + bool(spoken and _stop(spoken[-1]))) * MAX_WORDS >= len(spoken)
        self.cased = 2 * sum(map(_is_lower, after_stops)) <= len(after_stops) and not all(
            map(_is_lower, spoken)
        )

    def runs(self, words: list[list[_Word]]) -> list[_Run]:
        """Group the pieces by speaker, letting an unfinished sentence run on past an interruption."""
        runs: list[_Run] = []
        latest: dict[str | None, _Run] = {}
        heard = 0
        for piece, spoken in zip(self.pieces, words, strict=True):
            run = latest.get(piece.speaker)
            if run is None or not self._resumes(run.words[-1], spoken[0], heard - run.heard_until):
                run = latest[piece.speaker] = _Run(piece.speaker)
                runs.append(run)
            run.words += spoken
            run.heard_until = heard = heard + len(spoken)
        return runs

    def _resumes(self, last: _Word, first: _Word, words_between: int) -> bool:
        if not words_between:
            return True
        gap = _gap(last, first)
        talked_over = self.pieces[last.piece].end is not None and gap < _PAUSE
        if (words_between > _INTERJECTION_WORDS and not talked_over) or _stop(last) not in ("", "…"):
            return False
        if not (self.punctuated and self.cased):
            return talked_over or _dangles(last)
        return _is_lower(first) or (_dangles(last) and (not _stop(last) or not _is_capital(first)))

    def split(self, words: list[_Word]) -> Iterator[list[_Word]]:
        """The sentences of one run."""
        first = 0
        for index, (word, after) in enumerate(pairwise(words), 1):
            may_end = word.text[-1] in _ENDINGS or word.piece != after.piece
            if may_end and self._ends(words[index - 2] if index - first > 1 else None, word, after):
                yield from _shorten(words[first:index])
                first = index
        yield from _shorten(words[first:])

    def _ends(self, before: _Word | None, word: _Word, after: _Word) -> bool:
        gap, stop = _gap(word, after), _stop(word)
        new_piece = word.piece != after.piece
        fresh = new_piece and self.pieces[after.piece].fresh
        runs_on = self.cased and _is_lower(after)
        if (
            abs(gap) > _SILENCE
            or (stop and stop in _WIDE_STOPS)
            or (new_piece and self.pieces[after.piece].listed)
        ):
            return True
        if fresh and not (self.punctuated and runs_on and not stop):
            return bool(stop) or not _dangles(word)
        if not stop and not self.punctuated:
            return gap >= (_HESITATION if _dangles(word) else _PAUSE)
        if stop in ("", "…"):
            trails_off = gap >= _HESITATION or (new_piece and bool(stop) and not _dangles(word))
            return trails_off and _is_capital(after) and (bool(stop) or not _dangles(word))
        if runs_on and (word.text[-1] != stop or (new_piece and stop == ".")):
            # A quotation may end mid-sentence, and recognisers put a full stop where a cue ends.
            return gap >= _HESITATION
        return stop != "." or not _is_abbreviation(before, word, after)


def _is_abbreviation(before: _Word | None, word: _Word, after: _Word) -> bool:
    bare = _bare(word)
    if bare in _TITLES:
        return not (word.text == "ms." and before is not None and before.text[-1].isdigit())
    if bare == "no":
        return before is not None and word.text == "No." and after.text[0].isdigit()
    if bare in _ABBREVIATIONS or _INITIALS.fullmatch(word.text):
        return _bare(after).partition("'")[0] not in _OPENING_WORDS or _is_lower(after)
    return False


def _shorten(words: list[_Word]) -> Iterator[list[_Word]]:
    """Cut what is too long for a sentence at its likeliest clause ends."""
    limit = MAX_WORDS
    if len(words) > MAX_UNPUNCTUATED_WORDS:
        marks = sum(word.text[-1] in ",;:" or word.text[-1] in _STOPS for word in words)
        limit = MAX_WORDS if marks * MAX_WORDS >= len(words) else MAX_UNPUNCTUATED_WORDS
    first = 0
    while len(words) - first > limit:
        places = range(first + _MIN_WORDS, min(first + limit, len(words) - _MIN_WORDS) + 1)
        middle = first + min(limit * 2 // 3, (len(words) - first) // 2)
        cut = max(places, key=lambda at: _clause_end(words[at - 1], words[at]) - 2 * abs(at - middle) / limit)
        yield words[first:cut]
        first = cut
    yield words[first:]


def _clause_end(word: _Word, after: _Word) -> float:
    return (
        min(max(_gap(word, after), 0), 1) * 2
        + (2 if _stop(word) == "." else 1 if word.text[-1] in ",;:…" else 0)
        + (_bare(after) in _CONJUNCTIONS)
        + (word.piece != after.piece) / 4
        - 2 * (_bare(word) in _DANGLING)
    )
