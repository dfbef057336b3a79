"""Whether a decision was adopted, rejected or deferred, from the words that state and settle it."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from relextract.features.linear import Logistic
from relextract.records.tags import Reading, Tag
from relextract.text.stems import ascii_words, stem

AGAINST = {"rejected": Tag.REJECTED, "deferred": Tag.DEFERRED}
_LEANING = {"rejected": -0.5, "deferred": -1.5}
"""Chosen on the bodies left out. To list a lost motion as adopted is the worse mistake."""


def phrases(stating: Iterable[str], settling: Iterable[str]) -> set[str]:
    """The stems of these utterances and their pairs, each alone and with its utterance's role."""
    found = set()
    for role, texts in (("states", stating), ("settles", settling)):
        for text in texts:
            stems = list(map(stem, ascii_words(text)))
            found |= {f"{r}: {p}" for p in (*stems, *map(" ".join, pairwise(stems))) for r in (role, "any")}
    return found


def outcome(models: Mapping[str, Logistic], reading: Reading) -> str:
    """`models` has a regression on `phrases` for each outcome of `AGAINST`."""
    tags, anchor, p = reading.tags, reading.focus, reading.tags.probabilities
    evidence = range(len(p))
    said = phrases(
        (" ".join(tags.words[u]) for u in evidence if u == anchor or p[u, Tag.STATES] > 0.5),
        (" ".join(tags.words[u]) for u in evidence if u >= anchor and p[u, Tag.SETTLES] > 0.3),
    )
    # Few labelled matters were not adopted. So both err often, but in other places, and count alike.
    scores, telling = {"adopted": 0.0}, (p[:, Tag.STATES] + p[:, Tag.SETTLES] + 1e-6) ** 2
    for name, model in models.items():
        scores[name] = model.score({phrase: phrase in said for phrase in model.weights}) + _LEANING[name]
        scores[name] += float(np.average(tags.utterances[:, AGAINST[name]], weights=telling))
    return max(scores, key=scores.__getitem__)
