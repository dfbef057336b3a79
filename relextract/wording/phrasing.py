"""From a decision's utterances to its one sentence and the relations in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from relextract.corpora.meeting import Utterance
from relextract.corpora.speech import clean_speech
from relextract.records.documents import Relation
from relextract.relations.posterior import Posterior
from relextract.resources.stored import load_model, save_model
from relextract.wording.clauses import as_sentence
from relextract.wording.drafts import Draft, drafts, pairs_within
from relextract.wording.grounding import ungrounded_words

SHIPPED = Path(__file__).with_name("shipped")
"""Holds the ranker, and the relation model that `summarize` uses by default."""
_KIND, _VERSION = "wording-ranker", 1
_MOST_RELATIONS = 4


@dataclass(frozen=True)
class Wording:
    """A decision's sentence, the utterance that it was cut from, and the relation instances in it."""

    text: str
    source: Utterance
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Phraser:
    """Ranks a decision's drafts by a weighted sum of their features."""

    weights: Mapping[str, float]

    @classmethod
    def load(cls, folder: str | Path = SHIPPED) -> Self:
        settings, tensors = load_model(folder, _KIND, _VERSION)
        return cls(dict(zip(settings["features"], tensors["weights"].tolist(), strict=True)))

    def save(self, folder: str | Path) -> None:
        import torch

        weights = torch.tensor(list(self.weights.values()))
        save_model(folder, _KIND, _VERSION, {"features": list(self.weights)}, {"weights": weights})

    def score(self, draft: Draft) -> float:
        return sum(self.weights.get(name, 0.0) * value for name, value in draft.features.items())

    def word(
        self, posterior: Posterior, anchor: Utterance, preferences: Sequence[float] | None = None
    ) -> Wording:
        """The best grounded draft, or the cleaned `anchor` where there is none.

        `preferences` are added to the scores of each of the document's utterances.
        """
        document = posterior.analysed.document
        bonus = preferences or [0.0] * len(document.utterances)
        for draft in sorted(drafts(posterior), key=lambda draft: -self.score(draft) - bonus[draft.utterance]):
            if not ungrounded_words(draft.text, document.meeting):
                return Wording(draft.text, document.utterances[draft.utterance], _relations(draft, posterior))
        text = as_sentence(clean_speech(anchor.text).text or anchor.text)
        relations = posterior.summary(posterior.instances()).relations
        return Wording(
            text, anchor, tuple(r for r in relations if r.utterance == anchor.id)[:_MOST_RELATIONS]
        )


def _relations(draft: Draft, posterior: Posterior) -> tuple[Relation, ...]:
    """The clause's likeliest instances whose arguments do not overlap, each under its likeliest type."""
    analysed, clause = posterior.analysed, draft.clause
    # The probability that at least one type chooses the pair, [P].
    chosen = 1 - (1 - posterior.probabilities).prod(axis=0)
    inside = pairs_within(clause, draft.utterance, posterior)
    well_formed = [index for index in inside if analysed.pattern(*posterior.pairs[index])]
    relations, covered = [], set[int]()
    for index in sorted(well_formed or inside, key=lambda index: -round(chosen[index], 3)):
        indicator, argument = posterior.pairs[index]
        if covered.isdisjoint(analysed.positions(argument)):
            covered.update(analysed.positions(argument))
            type = int(posterior.probabilities[:, index].round(3).argmax())
            relation = analysed.relation(indicator, argument, type, float(chosen[index]))
            negation = analysed.negation(indicator, argument)
            if clause.cue.leads_to_action and (negation is None or negation.start < clause.start):
                # The cue knows better than the parse: "I don't think we should", "why don't we".
                governed = indicator.start == clause.start or negation is not None
                relation = replace(relation, negated=governed and bool(clause.cue.negations))
            relations.append(relation)
    return tuple(sorted(relations[:_MOST_RELATIONS], key=lambda relation: relation.argument_span))
