"""How likely each word of a reading is to tell which matter the item is."""

import math

import numpy as np

from relextract.features.linear import Logistic
from relextract.records.tags import Floats, Reading, Tag, WordTag
from relextract.text.stems import word_stems


def stem_features(reading: Reading) -> dict[str, dict[str, float]]:
    """For each stem, what both taggers say wherever it is spoken, and how it is spread over the meeting."""
    own, general = reading.tags, reading.general
    places: dict[str, list[int]] = {}
    for word, stem in enumerate(word_stems(reading.tags.spoken)):
        if stem:
            places.setdefault(stem, []).append(word)

    def described(words: list[int]) -> dict[str, float]:
        lines, spoken = list(map(own.utterance_of, words)), own.spoken[words[0]]
        count, nearby, nearest = reading.spread[words[0]].tolist()
        features = {
            "fact": own.of_words[words, WordTag.FACT].mean(),
            "fact of any item": general.of_words[words, WordTag.FACT].max(),
            "in any span": general.of_words[words, WordTag.IN_SPAN].max(),
            "naming": own.utterances[lines, Tag.NAMES_SUBJECT].max(),
            "any naming": general.utterances[lines, Tag.NAMES_SUBJECT].max(),
            "evidence": own.utterances[lines, Tag.EVIDENCE].max(),
            "stating": own.utterances[lines, Tag.STATES].max(),
            "grouped": any(reading.grouped[line] for line in lines),
            "of another item": reading.foreign[lines].min(),
            "item between": reading.between[lines, Tag.SETTLES].min(),
            "subject between": reading.between[lines, Tag.NAMES_SUBJECT].min(),
            "count": math.log(count),
            "share nearby": nearby / (count + 1),
            "distance": math.log1p(nearest),
            "in focus": reading.focus in lines,
            "number": any(map(str.isdigit, spoken)),
        }
        return {name: float(value) for name, value in features.items()}

    return {stem: described(words) for stem, words in places.items()}


def fact_chances(reading: Reading, model: Logistic) -> Floats:
    """[word]. `model` is a regression on `stem_features`."""
    chances = {stem: model.probability(features) for stem, features in stem_features(reading).items()}
    return np.array([chances.get(stem, 0) for stem in word_stems(reading.tags.spoken)], np.float32)
