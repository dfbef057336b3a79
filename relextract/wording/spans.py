"""The runs of spoken words that could state an item, widened so that a cut cannot change their meaning."""

from typing import NamedTuple

import numpy as np

from relextract.records.tags import Reading, Tag, Tags, WordTag, sigmoid
from relextract.text.values import bare, values
from relextract.wording.lexicon import PROVISOS, STRICT_NEGATIONS, WANTING_MORE

MOST_WORDS = 40
_LONGEST_RUN = 36
_NEIGHBOURS = 2
"""A run may go on through this many utterances on either side, where captions cut a sentence up."""
_BOUNDARY_SAY, _STOP_COST = 1.5, 4.0
_GENEROSITY, _PAUSE_WORDS = 1.8, 3
_NEGATION_REACH, _PROVISO_REACH, _STEP_REACH = 7, 16, 5
_NO_UNITS = frozenset("so but because just i we you".split())


class Run(NamedTuple):
    """Words `start` to `stop` of a reading, and the line that it was chosen for."""

    start: int
    stop: int
    utterance: int


def likely_runs(reading: Reading, utterance: int) -> list[Run]:
    """The likeliest span that touches this line, and wider ones around it in the same sentence."""
    tags, (first, last) = reading.tags, _neighbours(reading, utterance)
    base, own = tags.offsets[first], range(tags.offsets[utterance], tags.offsets[utterance + 1])
    logits = tags.of_words[base : tags.offsets[last + 1]]  # [word, WordTag]
    # Word tags presume that their utterance holds a span. Only this one is known to.
    holds = tags.probabilities[first : last + 1, [Tag.STATES, Tag.NAMES_SUBJECT]].max(axis=1)
    holds = (holds / holds[utterance - first].clip(1e-3)).clip(max=1)
    holds[utterance - first] = 1
    inside = (
        sigmoid(logits[:, WordTag.IN_SPAN]) * np.repeat(holds, np.diff(tags.offsets[first : last + 2]))
    ).clip(0.05, 0.95)
    sums = np.append(0, np.cumsum(np.log(inside / (1 - inside))))
    opens, closes = (
        -_BOUNDARY_SAY * np.logaddexp(0, -logits[:, tag]) for tag in (WordTag.FIRST, WordTag.LAST)
    )
    # Going on past a full stop is mostly a mistake, though captions put them anywhere.
    stops = np.cumsum([0, *(word[-1] in ".?!" for word in tags.spoken[base : base + len(logits)])])
    firsts, lasts = np.ogrid[: len(logits), : len(logits)]
    scores = (
        opens[firsts]
        + closes[lasts]
        + sums[lasts + 1]
        - sums[firsts]
        - _STOP_COST * (stops[lasts] - stops[firsts])
    )
    possible = (
        (firsts <= lasts)
        & (lasts - firsts < _LONGEST_RUN)
        & (firsts < own.stop - base)
        & (lasts >= own.start - base)
    )
    pauses = np.array([not word[-1].isalnum() for word in tags.spoken[base : base + len(logits)]])
    # What a wider run gains for each word, and for lying between two pauses.
    widening = lasts - firsts + _PAUSE_WORDS * (pauses[lasts] + np.append(1, pauses)[firsts])
    sentences = stops[:-1] + np.repeat(np.arange(last + 1 - first), np.diff(tags.offsets[first : last + 2]))

    def best(among: np.ndarray, generosity: float) -> tuple[int, int]:
        return divmod(int(np.where(among, scores + generosity * widening, -np.inf).argmax()), len(logits))

    start, end = best(possible, 0)
    around = possible & (firsts <= start) & (lasts >= end)
    around &= (sentences[firsts] == sentences[start]) & (sentences[lasts] == sentences[end])
    # What comes before a span is mostly a lead-in, so only the last run may start earlier.
    onward = around & (firsts == start)
    found = [
        (start, end),
        best(onward, _GENEROSITY / 2),
        best(onward, _GENEROSITY),
        best(around, _GENEROSITY),
    ]
    return [_safeguarded(tags, Run(base + a, base + b + 1, utterance)) for a, b in dict.fromkeys(found)]


def _neighbours(reading: Reading, line: int) -> tuple[int, int]:
    """The lines next to it in the same speech, short of any that states another item."""
    is_other = (reading.general.probabilities - reading.tags.probabilities)[:, Tag.STATES] > 0.5

    def reach(step: int) -> int:
        index = line
        while abs(index - line) < _NEIGHBOURS and 0 <= (after := index + step) < len(is_other):
            is_apart = reading.starts[after] - reading.starts[index] != (
                reading.tags.offsets[after] - reading.tags.offsets[index]
            )
            if is_apart or is_other[after] or reading.speakers[after] != reading.speakers[line]:
                break
            index = after
        return index

    return reach(-1), reach(1)


def _safeguarded(tags: Tags, run: Run) -> Run:
    """With the negation that governs it, the provisos of its sentence, whole values and their units."""
    base, end = tags.offsets[tags.utterance_of(run.start)], tags.offsets[tags.utterance_of(run.stop - 1) + 1]
    spoken = tags.spoken[base:end]
    words, start, stop = list(map(bare, spoken)), run.start - base, run.stop - base

    def closes(index: int, marks: str) -> bool:
        is_numbering = words[index] == "no" and any(
            word[:1].isdigit() for word in words[index + 1 : index + 2]
        )
        return spoken[index][-1] in marks and not is_numbering

    for index in range(start - (words[start] != "not"), max(start - _NEGATION_REACH, 0) - 1, -1):
        # Without commas, only the pronoun after it tells that "no" is an answer.
        is_answer = words[index] == "no" and words[index + 1].partition("'")[0] in ("i", "we", "you", "let")
        if is_answer or closes(index, ",.?!;:") or words[index] in ("so", "but", "and", "then"):
            break
        if words[index] in STRICT_NEGATIONS or words[index].endswith("n't"):
            if words[index - 1 : index] != ["why"]:
                # Two words before it are enough for "we will not", and one for "I don't".
                start = max(index - (2 if words[index] == "not" else int(words[index] != "no")), 0)
            break
    for index in range(max(start - _PROVISO_REACH, 0), min(stop + 3, len(words))):
        between = range(index, start) if index < start else range(stop - 1, index)
        is_proviso = any(tuple(words[index : index + len(opening)]) == opening for opening in PROVISOS)
        if is_proviso and not any(closes(n, ".?!") for n in between):
            clause = range(index + 1, min(index + _PROVISO_REACH, len(words)))
            start = min(start, index)
            stop = max(stop, next((n for n in clause if closes(n, ",.?!;")), clause.stop - 1) + 1)
    # A first step, quoted without the short one after it, reads as the whole plan.
    step = stop + (words[stop : stop + 1] == ["and"])
    if words[step : step + 1] == ["then"] and not closes(stop - 1, ".?!"):
        ends = (n for n in range(step, len(words)) if closes(n, ",.?!;") or n == len(words) - 1)
        if 0 < (last := next(ends)) - step <= _STEP_REACH:
            stop = last + 1
    for value in values(spoken):
        if value.start < stop and start < value.stop:
            has_unit = value.kind == "number" and not closes(value.stop - 1, ",.?!;:")
            has_unit &= _NO_UNITS.isdisjoint(words[value.stop : value.stop + 1])
            start, stop = min(start, value.start), max(stop, min(value.stop + has_unit, len(words)))
    while stop < len(words) and words[stop - 1] in WANTING_MORE and not closes(stop - 1, ".?!"):
        stop += 1
    return Run(base + start, base + stop, run.utterance)
