"""Whether relation types mean something: the labellings that `metrics.agreement` compares."""

from collections.abc import Iterable, Mapping, Sequence

from relextract.corpora.nxt.entities import Entity
from relextract.records.documents import Relation, Summary
from relextract.resources.sentences import embed_sentences

Argument = tuple[int, str, tuple[int, int]]
"""The number of a document, the id of an utterance, and a span of it."""


def arguments_of(summaries: Iterable[Summary]) -> dict[Argument, Relation]:
    """Each extracted argument with its relation: the likeliest, where it has several."""
    return {
        (number, relation.utterance, relation.argument_span): relation
        for number, summary in enumerate(summaries)
        for relation in sorted(summary.relations, key=lambda relation: relation.probability)
    }


def model_types(arguments: Mapping[Argument, Relation]) -> dict[Argument, int]:
    """The types that the model gave."""
    return {argument: relation.type for argument, relation in arguments.items()}


def kmeans_types(arguments: Mapping[Argument, Relation], types: int, seed: int = 0) -> dict[Argument, int]:
    """The baseline: k-means on MiniLM's embeddings of the same arguments, the best of ten starts."""
    from sklearn.cluster import KMeans

    vectors = embed_sentences([relation.argument for relation in arguments.values()])
    clusters = KMeans(min(types, len(vectors)), n_init=10, random_state=seed).fit_predict(vectors)
    return dict(zip(arguments, clusters.tolist(), strict=True))


def entity_classes(
    arguments: Iterable[Argument], entities: Mapping[str, Sequence[Entity]]
) -> dict[Argument, str]:
    """The class of each argument that overlaps entities of exactly one class."""
    classes = {}
    for argument in arguments:
        _, utterance, (start, end) = argument
        held = {e.kind for e in entities.get(utterance, ()) if e.start < end and start < e.end}
        if len(held) == 1:
            classes[argument] = held.pop()
    return classes
