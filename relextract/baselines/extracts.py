"""Summaries that need no model: one utterance, the whole document, its stems, and the upper bound."""

import math
from collections import Counter
from collections.abc import Sequence

from relextract.metrics.matching import group_by_meeting, match
from relextract.records.documents import DecisionDocument, Summary, whole
from relextract.text.stems import content_stems, content_words, stem


def longest(documents: Sequence[DecisionDocument]) -> list[Summary]:
    """The utterance with the most words, as spoken."""
    return [Summary(d, max((u.text for u in d.utterances), key=lambda t: len(t.split()))) for d in documents]


def prototype(documents: Sequence[DecisionDocument]) -> list[Summary]:
    """The utterance, as spoken, with the largest TF-IDF cosine similarity to its document's centroid."""
    texts = [utterance.text for document in documents for utterance in document.utterances]
    frequency = Counter(term for text in texts for term in set(content_stems(text)))

    def unit_vector(text: str) -> dict[str, float]:
        weights = {
            term: count * (1 + math.log((1 + len(texts)) / (1 + frequency[term])))
            for term, count in Counter(content_stems(text)).items()
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    summaries = []
    for document in documents:
        vectors = [unit_vector(utterance.text) for utterance in document.utterances]
        closeness = [
            sum(weight * other.get(term, 0) for other in vectors for term, weight in vector.items())
            for vector in vectors
        ]
        # Two utterances always tie, and rounding noise must not choose between them: the first wins.
        rounded = [round(value, 9) for value in closeness]
        summaries.append(Summary(document, document.utterances[rounded.index(max(rounded))].text))
    return summaries


def bag(documents: Sequence[DecisionDocument]) -> list[Summary]:
    """Each content stem once, written as its first word, since stemming a stem can change it."""
    summaries = []
    for summary in whole(documents):
        first_words: dict[str, str] = {}
        for word in content_words(summary.text):
            first_words.setdefault(stem(word), word)
        summaries.append(Summary(summary.document, " ".join(first_words.values())))
    return summaries


def upper_bound(documents: Sequence[DecisionDocument], focus: str) -> list[Summary]:
    """The abstract's words that the document holds, in the abstract's order. Empty for an unmatched one."""
    wholes = whole(documents)
    abstracts = {
        id(summary): gold.text
        for group in group_by_meeting(wholes).values()
        for summary, gold in match(group, group[0].document.meeting.linked(focus))
    }
    return [Summary(s.document, _shared_words(s.text, abstracts.get(id(s), ""))) for s in wholes]


def _shared_words(spoken: str, abstract: str) -> str:
    unused: dict[str, list[str]] = {}
    for word in content_words(spoken):
        unused.setdefault(stem(word), []).append(word)
    return " ".join(unused[term].pop(0) for term in content_stems(abstract) if unused.get(term))
