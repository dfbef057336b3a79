"""Hachey's generic relation extraction (GRE), over noun pairs as Wang and Cardie adapt it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TypeVar

from relextract.features import AnalysedDocument, Phrase
from relextract.features.topics import topic_mixtures
from relextract.records.documents import Summary
from relextract.syntax.parse import Parse
from relextract.text.stems import stem

MOST_WORDS_BETWEEN = 2

Concept = TypeVar("Concept", bound=Hashable)


@dataclass(frozen=True)
class Instance:
    """Two nouns of one utterance, and p(topic | what connects them) for each topic."""

    first: Phrase
    second: Phrase
    topics: Sequence[float]

    @property
    def topic(self) -> int:
        return self.topics.index(max(self.topics))


def find_instances(documents: Sequence[AnalysedDocument], topics: int, seed: int) -> list[list[Instance]]:
    """Each document's noun pairs, typed by LDA over the connectors of all of them."""
    pairs = [noun_pairs(analysed) for analysed in documents]
    bags = [
        connector(analysed.parses[first.utterance], first.head, second.head)
        for analysed, found in zip(documents, pairs, strict=True)
        for first, second in found
    ]
    # Most connectors recur, so each distinct one is looked up once.
    distinct = list(dict.fromkeys(bags))
    mixtures = dict(zip(distinct, topic_mixtures(bags, distinct, topics, seed).tolist(), strict=True))
    remaining = iter(bags)
    return [
        [
            Instance(*pair, mixtures[bag])
            for pair, bag in zip(found, islice(remaining, len(found)), strict=True)
        ]
        for found in pairs
    ]


def noun_pairs(analysed: AnalysedDocument) -> list[tuple[Phrase, Phrase]]:
    """Nouns of one utterance with at most two words between them, or of which one governs the other."""
    nouns = [word for word in analysed.words if analysed.headword(word).tag.startswith("NN")]
    return [
        (first, second)
        for first, second in combinations(nouns, 2)
        if first.utterance == second.utterance
        and (
            len(_between(analysed.parses[first.utterance], first.head, second.head)) <= MOST_WORDS_BETWEEN
            or analysed.headword(first).head == second.head
            or analysed.headword(second).head == first.head
        )
    ]


def connector(parse: Parse, first: int, second: int) -> tuple[str, ...]:
    """The words between two tokens, and the labels and inner words of the dependency path that joins them."""
    up, down = _ancestry(parse, first), _ancestry(parse, second)
    features = [f"word:{word}" for word in _between(parse, first, second)]
    top = next((index for index in up if index in down), None)
    if top is not None:
        up, down = up[: up.index(top)], down[: down.index(top)]
        features += [f"up:{parse.tokens[index].dependency}" for index in up]
        features += [f"down:{parse.tokens[index].dependency}" for index in down]
        inner = [index for index in (*up, top, *down) if index not in (first, second)]
        features += [f"path:{parse.tokens[index].lemma.lower()}" for index in inner]
    return tuple(features)


def select_utterances(analysed: AnalysedDocument, instances: Sequence[Instance], words: int) -> Summary:
    """Whole utterances, as spoken, until the summary has `words` words; always at least one.

    A concept is two noun stems and their likeliest topic. It weighs that topic's probability,
    summed over the document's instances of it.
    """
    texts = [utterance.text for utterance in analysed.document.utterances]
    lengths = [len(text.split()) for text in texts]
    weights: defaultdict[tuple[str, ...], float] = defaultdict(float)
    covers: list[set[tuple[str, ...]]] = [set() for _ in texts]
    for instance in instances:
        nouns = sorted(stem(analysed.text(noun).lower()) for noun in (instance.first, instance.second))
        concept = (*nouns, str(instance.topic))
        weights[concept] += instance.topics[instance.topic]
        covers[instance.first.utterance].add(concept)
    chosen = greedy_cover(covers, weights, lengths, words)
    return Summary(analysed.document, " ".join(texts[index] for index in sorted(chosen)))


def greedy_cover(
    covers: Sequence[AbstractSet[Concept]],
    weights: Mapping[Concept, float],
    lengths: Sequence[int],
    budget: int,
) -> list[int]:
    """Pick the set that covers the most new weight, the longer of equals, until `budget` is reached."""
    chosen: list[int] = []
    uncovered = dict(weights)
    while not chosen or (uncovered and sum(lengths[index] for index in chosen) < budget):
        gains = {
            index: (sum(weight for concept, weight in uncovered.items() if concept in cover), lengths[index])
            for index, cover in enumerate(covers)
            if index not in chosen
        }
        chosen.append(max(gains, key=gains.__getitem__))
        uncovered = {c: weight for c, weight in uncovered.items() if c not in covers[chosen[-1]]}
    return chosen


def select_instances(analysed: AnalysedDocument, instances: Sequence[Instance]) -> Summary:
    """For each topic, the likeliest of the document's instances of it; each word is written once."""
    best = {i.topic: i for i in sorted(instances, key=lambda instance: max(instance.topics))}
    chosen = [best[topic] for topic in sorted(best)]
    return Summary(
        analysed.document,
        analysed.render(phrase for instance in chosen for phrase in _wording(analysed, instance)),
        tuple(analysed.relation(i.first, i.second, i.topic, max(i.topics)) for i in chosen),
    )


def _wording(analysed: AnalysedDocument, instance: Instance) -> Sequence[Phrase]:
    first, second = instance.first, instance.second
    if len(_between(analysed.parses[first.utterance], first.head, second.head)) > MOST_WORDS_BETWEEN:
        return first, second
    return analysed.words[analysed.positions(first).start : analysed.positions(second).stop]


def _between(parse: Parse, first: int, second: int) -> list[str]:
    return [token.text.lower() for token in parse.tokens[first + 1 : second] if token.pos != "PUNCT"]


def _ancestry(parse: Parse, index: int) -> list[int]:
    """The token, its head, and so on up to its root."""
    chain = [index]
    while parse.tokens[chain[-1]].head not in chain:
        chain.append(parse.tokens[chain[-1]].head)
    return chain
