"""Cuts a meeting into the passages that the tagger reads."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import CleanText, clean_speech
from relextract.resources.pretrained import MINILM, model_folder
from relextract.text.casing import readable_texts

TOKENS = 256
_MOST_LINE_TOKENS = 96
_MOST_WORD_TOKENS = 8
_NEW_SPEAKER, _SAME_SPEAKER = "[SEP]", "|"


class Line(NamedTuple):
    """An utterance, or a part of a long one: a mark of the speaker's change, and each word's tokens.

    `first` is the number of its first word in the meeting.
    """

    utterance: int
    first: int
    mark: int
    words: Sequence[Sequence[int]]

    @property
    def size(self) -> int:
        return 1 + sum(map(len, self.words))


def cleaned_texts(meeting: Meeting) -> list[CleanText]:
    """Each utterance without fillers and stutters, and not in capitals."""
    return [clean_speech(text) for text in readable_texts(meeting)]


@cache
def tokenizer() -> Any:
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(str(model_folder(MINILM) / "tokenizer.json"))
    loaded.no_padding()
    # A spoken "[SEP]" is text like any other.
    loaded.encode_special_tokens = True
    return loaded


@lru_cache(maxsize=1 << 17)
def _word_tokens(word: str) -> Sequence[int]:
    ids = tokenizer().encode(word.replace("’", "'"), add_special_tokens=False).ids[:_MOST_WORD_TOKENS]
    return tuple(ids) or (tokenizer().token_to_id("[UNK]"),)


def to_lines(words: Sequence[Sequence[str]], speakers: Sequence[str | None]) -> list[Line]:
    """The lines of utterances that are given as words. One without words has none."""
    marks = [tokenizer().token_to_id(mark) for mark in (_SAME_SPEAKER, _NEW_SPEAKER)]
    lines: list[Line] = []
    first = 0
    for utterance, spoken in enumerate(words):
        is_new = bool(lines) and speakers[utterance] != speakers[lines[-1].utterance]
        tokens = list(map(_word_tokens, spoken))
        for part in _runs(list(map(len, tokens)), _MOST_LINE_TOKENS):
            lines.append(Line(utterance, first + part.start, marks[is_new and not part.start], tokens[part]))
        first += len(spoken)
    return lines


def to_passages(lines: Sequence[Line], first_size: int = TOKENS) -> list[Sequence[Line]]:
    """Runs of whole lines, end to end. A smaller `first_size` shifts where they are cut."""
    return [lines[run] for run in _runs([line.size for line in lines], TOKENS - 1, TOKENS - first_size)]


def _runs(sizes: Sequence[int], most: int, used: int = 0) -> Iterator[slice]:
    start = 0
    for index, size in enumerate(sizes):
        if used + size > most and index > start:
            yield slice(start, index)
            start, used = index, 0
        used += size
    if sizes:
        yield slice(start, len(sizes))
