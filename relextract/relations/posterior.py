"""A document's posterior over its candidates, and the paper's way from there to a summary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from relextract.constraints.layout import Floats
from relextract.features import AnalysedDocument, Phrase
from relextract.records.documents import Summary
from relextract.relations.candidates import Pair


@dataclass(frozen=True)
class Instance:
    """A relation type's choice in one document."""

    indicator: Phrase
    argument: Phrase
    type: int
    probability: float


@dataclass(frozen=True, eq=False)
class Posterior:
    """q(choices) for one document: each of the K types chooses one of the P `pairs`, or no instance."""

    analysed: AnalysedDocument = field(repr=False)
    pairs: tuple[Pair, ...] = field(repr=False)
    probabilities: Floats = field(repr=False)
    """[K, P]"""
    absent: Floats
    """[K]: the probability of no instance."""

    def instances(self) -> list[Instance]:
        """Each type's likeliest pair, unless no instance is likelier; each pair once, in spoken order."""
        best: dict[Pair, Instance] = {}
        # Rounding lets exact ties go to the first pair, whatever noise the solver left.
        for type, row in enumerate(self.probabilities.round(3) if self.pairs else ()):
            pair, probability = self.pairs[row.argmax()], float(row.max())
            if probability > self.absent[type].round(3) and (
                pair not in best or probability > best[pair].probability
            ):
                best[pair] = Instance(pair[0], pair[1], type, probability)
        return sorted(best.values(), key=lambda i: (i.argument.utterance, i.argument.start, i.type))

    def summary(self, instances: Sequence[Instance]) -> Summary:
        """The instances' words in spoken order, each source token once."""
        analysed = self.analysed
        return Summary(
            analysed.document,
            analysed.render_pairs((i.indicator, i.argument) for i in instances),
            tuple(analysed.relation(i.indicator, i.argument, i.type, i.probability) for i in instances),
        )


@dataclass(frozen=True)
class RelationType:
    """A learned type: the share of documents with an instance, and its commonest words with their counts."""

    type: int
    prevalence: float
    instances: tuple[tuple[tuple[str, str], int], ...]
    indicators: tuple[tuple[str, int], ...]


def relation_types(
    posteriors: Iterable[Posterior], *, top: int = 5, pronouns_only: bool = False
) -> list[RelationType]:
    """Describe each type by its `top` commonest (indicator, argument) instances and indicators.

    Words count once however many documents share their utterance. Among equals, instances that match
    a syntactic pattern come first, then the likelier. `pronouns_only` lists just the decision cues.
    """
    documents = list(posteriors)
    found = [(posterior.analysed, instance) for posterior in documents for instance in posterior.instances()]
    found = [(analysed, i) for analysed, i in found if not pronouns_only or analysed.is_pronoun(i.argument)]
    found.sort(key=lambda f: (not f[0].pattern(f[1].indicator, f[1].argument), -f[1].probability))
    spoken: list[dict[object, tuple[str, str]]] = [{} for _ in (documents[0].absent if documents else ())]
    for analysed, instance in found:
        document, indicator, argument = analysed.document, instance.indicator, instance.argument
        place = (
            document.meeting.id,
            document.utterances[argument.utterance].id,
            indicator.start,
            argument.start,
        )
        spoken[instance.type][place] = analysed.render([indicator]).lower(), analysed.text(argument).lower()
    return [
        RelationType(
            type,
            1 - sum(float(posterior.absent[type]) for posterior in documents) / len(documents),
            tuple(Counter(pairs.values()).most_common(top)),
            tuple(Counter(indicator for indicator, _ in pairs.values()).most_common(top)),
        )
        for type, pairs in enumerate(spoken)
    ]
