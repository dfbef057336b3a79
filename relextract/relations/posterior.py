"""A document's posterior over its candidates, and the paper's way from there to a summary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from relextract.constraints.layout import Floats
from relextract.features import AnalysedDocument, Phrase
from relextract.records.documents import Relation, Summary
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
    """q(choices) for one document: each of the K types chooses one of the P `pairs`, or no instance.

    It does so `draws` times, each with these probabilities. `labels` name the types, if they have names.
    """

    analysed: AnalysedDocument = field(repr=False)
    pairs: tuple[Pair, ...] = field(repr=False)
    probabilities: Floats = field(repr=False)
    """[K, P]"""
    absent: Floats
    """[K]: the probability of no instance."""
    draws: int = 1
    labels: tuple[str, ...] = field(default=(), repr=False)

    def instances(self) -> list[Instance]:
        """The likeliest instances, each pair once, in spoken order."""
        found = self._by_type() if self.draws == 1 else self._by_argument()
        return sorted(found, key=lambda i: (i.argument.utterance, i.argument.start, i.type))

    def relations(self, instances: Iterable[Instance] | None = None) -> tuple[Relation, ...]:
        """These instances, or the likeliest, with their spoken words and their types' labels."""
        return tuple(
            replace(
                self.analysed.relation(i.indicator, i.argument, i.type, i.probability),
                label=self.labels[i.type] if self.labels else None,
            )
            for i in (self.instances() if instances is None else instances)
        )

    def summary(self, instances: Sequence[Instance]) -> Summary:
        """The instances' words in spoken order, each source token once."""
        text = self.analysed.render_pairs((i.indicator, i.argument) for i in instances)
        return Summary(self.analysed.document, text, self.relations(instances))

    def _by_type(self) -> Iterable[Instance]:
        """The paper's rule: each type's likeliest pair, unless no instance is likelier."""
        best: dict[Pair, Instance] = {}
        # Rounding lets exact ties go to the first pair, whatever noise the solver left.
        for type, row in enumerate(self.probabilities.round(3) if self.pairs else ()):
            pair, probability = self.pairs[row.argmax()], float(row.max())
            if probability > self.absent[type].round(3) and (
                pair not in best or probability > best[pair].probability
            ):
                best[pair] = Instance(pair[0], pair[1], type, probability)
        return best.values()

    def _by_argument(self) -> Iterable[Instance]:
        """Each argument that is more likely chosen than not, under its likeliest type and indicator."""
        columns = defaultdict(list)
        for column, (_, argument) in enumerate(self.pairs):
            columns[argument].append(column)
        for argument, own in columns.items():
            counts = self.draws * self.probabilities[:, own]  # [K, indicators]
            if counts.sum().round(3) > 0.5:
                by_type = counts.sum(1).round(3)
                type = int(by_type.argmax())
                indicator = self.pairs[own[counts[type].round(3).argmax()]][0]
                yield Instance(indicator, argument, type, min(float(by_type[type]), 1.0))


@dataclass(frozen=True)
class RelationType:
    """A learned type: the share of documents with an instance, and its commonest words with their counts."""

    type: int
    prevalence: float
    instances: tuple[tuple[tuple[str, str], int], ...]
    indicators: tuple[tuple[str, int], ...]
    label: str | None = None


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
            sum(map(_presence, documents, repeat(type))) / len(documents),
            tuple(Counter(pairs.values()).most_common(top)),
            tuple(Counter(indicator for indicator, _ in pairs.values()).most_common(top)),
            documents[0].labels[type] if documents[0].labels else None,
        )
        for type, pairs in enumerate(spoken)
    ]


def _presence(posterior: Posterior, type: int) -> float:
    """The expected number of the type's instances, up to one."""
    return min(posterior.draws * (1 - float(posterior.absent[type])), 1.0)
