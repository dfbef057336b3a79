"""Cleans speech for parsers and encoders, keeping a map back to the words as spoken."""

import re
from dataclasses import dataclass, replace

_FILLER = re.compile(r"u+h+m*|u+m+|e+r+m*|a+h+|e+h+|h+m+|m+h*m+|huh|oh|mm-?hmm|uh-huh|hmm-hmm")
_REDUCED_FORMS = {
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
    "kinda": "kind of",
    "sorta": "sort of",
    "outta": "out of",
    "dunno": "don't know",
    "lemme": "let me",
    "gimme": "give me",
    "'cause": "because",
    "cuz": "because",
    "'kay": "okay",
    "'em": "them",
}
_NUMBER_WORDS = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand point".split()
)
# A comma after one of these only set off the filler that follows it.
_UNFINISHED = frozenset(
    "a an the to of for in on at with by from about and or but that is are was were be been have has had "
    "will would should could can do does not just we i you they it my our your their this some".split()
)
_SPELLED_LETTER = re.compile(r"(?<![^\W_])([A-Z])_(?=[A-Z]_|s?\b|$|\W)")
_CLOSING = ",.?!;:…"
_LONGEST_STUTTER = 4


@dataclass(frozen=True, slots=True)
class CleanText:
    """Cleaned `text`. Each word is (start, end) in it, then (start, end) in the spoken text."""

    text: str
    words: tuple[tuple[int, int, int, int], ...]

    def spoken_span(self, start: int, end: int) -> tuple[int, int]:
        """Where the cleaned characters `start` to `end` were spoken. A rewritten word maps as a whole."""
        touched = [word for word in self.words if word[0] < end and word[1] > start]
        if not touched:
            return 0, 0
        first, last = touched[0], touched[-1]
        return (
            first[2] + (max(start - first[0], 0) if first[1] - first[0] == first[3] - first[2] else 0),
            last[3] - (max(last[1] - end, 0) if last[1] - last[0] == last[3] - last[2] else 0),
        )


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    punctuation: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def is_number(self) -> bool:
        return self.key in _NUMBER_WORDS or any(character.isdigit() for character in self.text)


def clean_speech(spoken: str) -> CleanText:
    """Remove fillers, broken-off words and stutters; write out `gonna` and join `L_C_D_`."""
    words = []
    for match in re.finditer(r"\S+", spoken):
        text = match[0].rstrip(_CLOSING)
        words.append(_Word(text, match[0][len(text) :], match.start(), match.start() + len(text)))

    pieces: list[str] = []
    spans: list[tuple[int, int, int, int]] = []
    offset = 0
    for word in _without_stutters(_without_fillers(words)):
        text = _written_form(word)
        if text:
            spans.append((offset, offset + len(text), word.start, word.end))
        pieces.append(text + word.punctuation)
        offset += len(pieces[-1]) + 1
    return CleanText(" ".join(pieces), tuple(spans))


def _without_fillers(words: list[_Word]) -> list[_Word]:
    kept: list[_Word] = []
    index = 0
    while index < len(words):
        length = _filler_length(words, index)
        if not length:
            kept.append(words[index])
        elif kept:
            before, closing = kept[-1], words[index + length - 1].punctuation
            if closing[:1] in (".", "?", "!") and before.punctuation in ("", ","):
                kept[-1] = replace(before, punctuation=closing[0])
            elif before.punctuation == "," and (before.key in _UNFINISHED or words[index].key == "like"):
                kept[-1] = replace(before, punctuation="")
        index += length or 1
    return kept


def _filler_length(words: list[_Word], index: int) -> int:
    """How many words of filler start here."""
    word, before = words[index], words[index - 1] if index else None
    after = words[index + 1] if index + 1 < len(words) else None
    if _FILLER.fullmatch(word.key):
        # "ER" is a name, "5 mm" a length, "nine oh five" a number and "err" a verb.
        measured = (
            word.key in ("mm", "oh") and before is not None and before.is_number and not before.punctuation
        )
        # So are "5 um" and "100 Ah". Whoever writes digits sets a filler off with a comma, in lower case.
        after_digits = before is not None and before.text[-1:].isdigit() and not before.punctuation
        is_unit = after_digits and (word.text == "Ah" or (word.text == "um" and word.punctuation != ","))
        return int(not (word.text.isupper() or measured or is_unit or word.key == "err"))
    if word.text.endswith("-") and word.text[:-1].replace("'", "").isalpha():
        return int(not (len(word.text) > 3 and after is not None and after.key in ("and", "or")))
    if before is None or before.punctuation:
        if word.key == "like" and word.punctuation == ",":
            return 1
        if word.key == "you" and after is not None and after.key == "know" and after.punctuation == ",":
            return 2
    return 0


def _without_stutters(words: list[_Word]) -> list[_Word]:
    """Of a phrase said twice running, keep the second."""
    kept: list[_Word] = []
    for word in words:
        kept.append(word)
        for length in range(1, min(_LONGEST_STUTTER, len(kept) // 2) + 1):
            if kept[-length - 1].key == word.key and _is_stutter(kept[-2 * length : -length], kept[-length:]):
                del kept[-2 * length : -length]
                break
    return kept


def _is_stutter(first: list[_Word], second: list[_Word]) -> bool:
    return (
        all(
            a.key == b.key and a.punctuation in ("", ",", "...", "…")
            for a, b in zip(first, second, strict=True)
        )
        # "twenty twenty" and "Walla Walla" are meant.
        and not all(word.is_number for word in first)
        and not all(word.text.istitle() and word.key.split("'")[0] != "i" for word in second)
    )


def _written_form(word: _Word) -> str:
    if written := _REDUCED_FORMS.get(word.key):
        return written.capitalize() if word.text.istitle() else written
    return _SPELLED_LETTER.sub(r"\1", word.text) if "_" in word.text else word.text
