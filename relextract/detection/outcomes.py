"""Whether a decision was adopted, rejected or deferred, from the words that state and settle it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from relextract.features.linear import Logistic
from relextract.records.tags import Tag, Tags
from relextract.text.stems import ascii_words, stem

AGAINST = {"rejected": Tag.REJECTED, "deferred": Tag.DEFERRED}
_TAGGER_SAY, _LEANING = 0.5, 0.5
"""Few labelled matters were not adopted. So the tagger errs often, and mostly where the phrases do not."""


def phrases(stating: Iterable[str], settling: Iterable[str]) -> set[str]:
    """The stems of these utterances and their pairs, each alone and with its utterance's role."""
    found = set()
    for role, texts in (("states", stating), ("settles", settling)):
        for text in texts:
            stems = list(map(stem, ascii_words(text)))
            found |= {f"{r}: {p}" for p in (*stems, *map(" ".join, pairwise(stems))) for r in (role, "any")}
    return found


def outcome(models: Mapping[str, Logistic], tags: Tags, evidence: Sequence[int], anchor: int) -> str:
    """`models` has a regression on `phrases` for each outcome of `AGAINST`."""
    p = tags.probabilities
    said = phrases(
        (" ".join(tags.words[u]) for u in evidence if u == anchor or p[u, Tag.STATES] > 0.5),
        (" ".join(tags.words[u]) for u in evidence if u >= anchor and p[u, Tag.SETTLES] > 0.3),
    )
    scores = {"adopted": 0.0}
    for name, model in models.items():
        scores[name] = model.score({phrase: phrase in said for phrase in model.weights})
        scores[name] += _TAGGER_SAY * float(tags.utterances[anchor, AGAINST[name]]) + _LEANING
    return max(scores, key=scores.__getitem__)
