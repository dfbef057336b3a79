"""Readable names for learned types, from the words that set each apart."""

from collections import Counter
from collections.abc import Sequence

from relextract.features import AnalysedDocument, Phrase
from relextract.features.shapes import NAME, PLAIN, shape
from relextract.relations.posterior import Posterior
from relextract.text.stems import content_words

_MOST_WORDS = 3
_LEAST_SHARE = 0.2
"""Of the first word's score, for a later word to be shown."""
_LEAST_SHAPE_SHARE = 1 / 3
"""Of a type's instances, for their shape to describe it."""


def type_labels(posteriors: Sequence[Posterior], relations: int) -> tuple[str, ...]:
    """Each type's most distinctive words, such as "rubber / plastic / wood". No two labels are the same.

    A word scores its count in the type times the share of its uses that the type has. Numbers and
    names count as their shape where it is common, so that a hundred different prices come to "money".
    """
    counts = [Counter[str]() for _ in range(relations)]
    shapes = [Counter[str]() for _ in range(relations)]
    for posterior in posteriors:
        for instance in posterior.instances():
            shapes[instance.type][kind := shape(posterior.analysed, instance.argument)] += 1
            if kind in (PLAIN, NAME):
                counts[instance.type].update(_words(posterior.analysed, instance.argument))
    for own, kinds in zip(counts, shapes, strict=True):
        least = _LEAST_SHAPE_SHARE * kinds.total()
        own.update({kind: count for kind, count in kinds.items() if kind != PLAIN and count >= least})
    totals = sum(counts, Counter[str]())
    labels: list[str] = []
    for type, own in enumerate(counts):
        scores = {term: count**2 / totals[term] for term, count in sorted(own.items())}
        ranked = sorted(scores, key=lambda term: -scores[term])[:_MOST_WORDS]
        strong = [term for term in ranked if scores[term] >= _LEAST_SHARE * scores[ranked[0]]]
        choices = (" / ".join(strong), " / ".join(ranked), f"type {type}")
        labels.append(next(label for label in choices if label and label not in labels))
    return tuple(labels)


def _words(analysed: AnalysedDocument, argument: Phrase) -> set[str]:
    lemmas = (token.lemma.lower() for token in analysed.tokens(argument) if token.pos != "ADP")
    return {lemma for lemma in lemmas if lemma.isalpha() and content_words(lemma)}
