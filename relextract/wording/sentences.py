"""Words an item: ranks its drafts, writes the best one out, and reads an action's owner and deadline."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from relextract.features.linear import Logistic
from relextract.records.tags import Tag, Tags, WordTag
from relextract.resources.stored import load_model, save_model
from relextract.text.values import values
from relextract.wording.drafts import Draft, drafts
from relextract.wording.spans import Run

SHIPPED = Path(__file__).with_name("shipped")
_KIND, _VERSION = "span-ranker", 1
_SURE = 0.5
_LOOSE_ENDS = ",.?!;:… "


class Sentence(NamedTuple):
    """`sources` are the utterances that it quotes, and `complete` the probability that it holds the facts."""

    text: str
    sources: frozenset[int]
    complete: float


@dataclass(frozen=True)
class SpanRanker:
    """`completeness` is the probability that a draft holds its item's facts.

    Ranking by that alone would heap up scraps, so `quality` also asks for the words that labels chose.
    """

    quality: Logistic
    completeness: Logistic

    def word(
        self, tags: Tags, speakers: Sequence[str | None], evidence: Sequence[int], anchor: int
    ) -> Sentence:
        options = drafts(tags, speakers, evidence, anchor)
        best = max(options, key=lambda draft: self.quality.score(draft.features))
        return Sentence(*written(tags, best, evidence), self.completeness.probability(best.features))

    def save(self, folder: str | Path) -> None:
        save_model(folder, _KIND, _VERSION, asdict(self), {})

    @classmethod
    def load(cls, folder: str | Path = SHIPPED) -> Self:
        settings, _ = load_model(folder, _KIND, _VERSION)
        return cls(**{name: Logistic(**fitted) for name, fitted in settings.items()})


def written(tags: Tags, draft: Draft, evidence: Sequence[int]) -> tuple[str, frozenset[int]]:
    """The draft as a sentence with its final values, and the utterances that its words come from."""
    words = [word for run in draft.runs for word in (*_quoted(tags, run), "…")][:-1]
    sources = {
        tags.utterance_of(n) for run in filter(None, (draft.subject, *draft.runs)) for n in range(*run[:2])
    }
    for later in evidence:
        if later > max(sources) and tags.probabilities[later, Tag.CHANGES] > _SURE:
            words = _changed(words, tags.words[later])
            sources.add(later)
    if draft.subject:
        words = [" ".join(_quoted(tags, draft.subject)) + ":", *words]
    text = " ".join(words)
    # "iPhone" keeps its own case.
    opening = text[:1] if any(map(str.isupper, text.partition(" ")[0])) else text[:1].upper()
    return f"{opening}{text[1:]}.", frozenset(sources)


def _quoted(tags: Tags, run: Run) -> list[str]:
    return " ".join(tags.spoken[run.start : run.stop]).strip(_LOOSE_ENDS).split()


def _changed(words: list[str], change: Sequence[str]) -> list[str]:
    """With the new value in place of the old one. Where that is not plain, the change is quoted after it."""
    old = [value for value in values(words) if value.kind != "name"]
    new = [v for v in values(change) if v.kind != "name" and v.key not in {value.key for value in old}]
    if not new:
        return words
    replaced = [value for value in old if value.kind == new[0].kind]
    if len(new) > 1 or len(replaced) != 1:
        return [*words, "…", *" ".join(change).strip(_LOOSE_ENDS).split()]
    value = " ".join(change[new[0].start : new[0].stop]).strip(_LOOSE_ENDS)
    return [*words[: replaced[0].start], value, *words[replaced[0].stop :]]


def owner(tags: Tags, speakers: Sequence[str | None], evidence: Sequence[int]) -> str | None:
    """Whoever takes the task on, or else is named for it."""
    p = tags.probabilities
    telling = [u for u in evidence if p[u, [Tag.STATES, Tag.SETTLES]].max() > _SURE / 2]
    own = {u: float(tags.word_logits(u)[:, WordTag.OWN_TASK].mean()) for u in telling if speakers[u]}
    taker = max(own, key=lambda u: own[u] + 2 * p[u, Tag.SETTLES], default=None)
    if taker is not None and own[taker] > 0:
        return speakers[taker]
    return _tagged_words(tags, evidence, WordTag.OWNER)


def deadline(tags: Tags, evidence: Sequence[int]) -> str | None:
    """As it was spoken."""
    return _tagged_words(tags, evidence, WordTag.DUE)


def _tagged_words(tags: Tags, evidence: Sequence[int], tag: WordTag) -> str | None:
    """The surest run of words with this tag, if any is likely."""
    runs = []
    for utterance in evidence:
        pairs = zip(tags.words[utterance], tags.word_logits(utterance)[:, tag].tolist(), strict=True)
        # The edges of a phrase are less sure than its core.
        runs += [list(run) for kept, run in groupby(pairs, key=lambda pair: pair[1] > -1.5) if kept]
    best = max(runs, key=lambda run: max(logit for _, logit in run), default=[])
    return " ".join(word for word, _ in best).strip(_LOOSE_ENDS) if any(n > -0.5 for _, n in best) else None
