"""Lines up a recogniser's timed words with its running text, which alone may have the punctuation."""

import re
from collections.abc import Iterator

Row = dict[str, str]

_LOOKAHEAD = 30
_ANCHOR_WORDS = 2
# Nearest first. Bounded, so that aligning takes linear time, as difflib's does not.
_SKIPS = [(left, total - left) for total in range(1, _LOOKAHEAD) for left in range(total + 1)]
_MOST_MISSES = 20


def align_words(words: list[Row], tokens: list[str]) -> list[Row]:
    """A row for each token, with the times and speaker of its words. Empty if the two have little in common.

    Where they differ, as "$900" and "nine hundred dollars" do, the tokens share the words between two
    matches. Words that the text lacks altogether are kept.
    """
    if not words or not tokens:
        return []
    heard = [_plain(word.get("text", "")) for word in words]
    rows: list[Row] = []
    matched = 0
    for first, last, begin, end, same in _stretches(heard, [_plain(token) for token in tokens]):
        part, said = words[first:last], tokens[begin:end]
        matched += same
        if not said:
            rows += [word for word in part if _plain(word.get("text", ""))]
        for index, token in enumerate(said):
            low = index * len(part) // len(said)
            mine = part[low : max(low + 1, (index + 1) * len(part) // len(said))]
            row = {key: value for word in reversed(mine) for key, value in word.items()}
            ends = [word["end"] for word in mine if "end" in word]
            rows.append(row | ({"end": ends[-1]} if ends else {}) | {"text": token})
    if 2 * matched >= min(len(words), len(tokens)):
        return rows
    if len(words) == len(tokens):
        return [word | {"text": token} for word, token in zip(words, tokens, strict=True)]
    return []


def _plain(word: str) -> str:
    return re.sub(r"[\W_]", "", word.lower())


def _stretches(heard: list[str], written: list[str]) -> Iterator[tuple[int, int, int, int, bool]]:
    """Ranges of the two lists that belong together, and whether they spell the same."""
    i = j = misses = 0
    while i < len(heard) and j < len(written) and misses < _MOST_MISSES:
        # Whisper times "32" and "-bit" apart.
        after, joined = i + 1, heard[i]
        while (
            after < min(len(heard), i + _LOOKAHEAD) and joined != written[j] and written[j].startswith(joined)
        ):
            after, joined = after + 1, joined + heard[after]
        if joined == written[j]:
            yield i, after, j, j + 1, True
            i, j, misses = after, j + 1, 0
            continue
        skip = next((skip for skip in _SKIPS if _meet(heard, written, i + skip[0], j + skip[1])), None)
        left, right = skip or (1, 1)
        yield i, i + left, j, j + right, False
        i, j, misses = i + left, j + right, misses + (skip is None)
    yield i, len(heard), j, len(written), False


def _meet(heard: list[str], written: list[str], i: int, j: int) -> bool:
    inside = i <= len(heard) and j <= len(written)
    return inside and heard[i : i + _ANCHOR_WORDS] == written[j : j + _ANCHOR_WORDS]
