"""Words an item: ranks its drafts, writes the best one out, and reads an action's owner and deadline."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from relextract.features.linear import Logistic
from relextract.records.tags import Reading, Tag, Tags, WordTag
from relextract.resources.stored import load_model, save_model
from relextract.text.stems import content_stems, word_stems
from relextract.text.values import values
from relextract.wording.drafts import Draft, drafts
from relextract.wording.facts import fact_chances
from relextract.wording.spans import Run

SHIPPED = Path(__file__).with_name("shipped")
_KIND, _VERSION = "span-ranker", 1
_SURE, _SURE_OF_SUBJECT, _NAMING = 0.5, 0.7, 0.3
_ENOUGH, _PLENTY = 0.75, 0.85
_LOOSE_ENDS = ",.?!;:… "


class Sentence(NamedTuple):
    """`sources` are the utterances that it quotes, and `complete` the probability that it holds the facts."""

    text: str
    sources: frozenset[int]
    complete: float


class Task(NamedTuple):
    """An action's owner and its deadline as spoken, and the utterances that they come from."""

    owner: str | None = None
    due: str | None = None
    sources: frozenset[int] = frozenset()


@dataclass(frozen=True)
class SpanRanker:
    """`facts` tells an item's facts from other words, and `completeness` whether a draft holds them.

    Ranking by that alone would heap up scraps, so `quality` also asks for the words that labels chose.
    """

    quality: Logistic
    completeness: Logistic
    facts: Logistic

    def word(self, reading: Reading, about: str = "") -> Sentence:
        """The spoken words that `about` also has are the likelier to be chosen."""
        facts = fact_chances(reading, self.facts)
        if hinted := set(content_stems(about)):
            facts = (facts / 2 + 0.4 * np.isin(word_stems(reading.tags.spoken), list(hinted))).astype(
                np.float32
            )
        options = sorted(drafts(reading, facts), key=lambda draft: -self.quality.score(draft.features))
        # A subject is clutter, and a guessed one a risk, where the sentence will do without.
        bare = next((d for d in options if not d.subjects), options[0])
        safe = next((d for d in options if all(_is_sure(reading, run) for run in d.subjects)), options[0])
        plainer = [] if hinted else [(bare, _PLENTY), (safe, _ENOUGH)]
        best = next(
            (d for d, least in plainer if self.completeness.probability(d.features) > least), options[0]
        )
        return Sentence(*written(reading, best), self.completeness.probability(best.features))

    def save(self, folder: str | Path) -> None:
        save_model(folder, _KIND, _VERSION, asdict(self), {})

    @classmethod
    def load(cls, folder: str | Path = SHIPPED) -> Self:
        settings, _ = load_model(folder, _KIND, _VERSION)
        return cls(**{name: Logistic(**fitted) for name, fitted in settings.items()})


def written(reading: Reading, draft: Draft) -> tuple[str, frozenset[int]]:
    """The draft as a sentence with its final values, and the utterances that its words come from."""
    tags = reading.tags
    words = [word for run in draft.runs for word in (*_quoted(tags, run), "…")][:-1]
    sources = {
        tags.utterance_of(n) for run in draft.subjects + draft.runs for n in range(run.start, run.stop)
    }
    for later in range(tags.utterance_of(draft.runs[-1].stop - 1) + 1, len(tags.words)):
        if tags.probabilities[later, Tag.CHANGES] > _SURE:
            words = _changed(words, tags.words[later])
            sources.add(later)
    # A changed value may have been a subject too.
    said = set(content_stems(" ".join(words)))
    known: list[str] = []
    guessed: list[str] = []
    for run in draft.subjects:
        if not said.issuperset(content_stems(subject := " ".join(_quoted(tags, run)))):
            (known if _is_sure(reading, run) else guessed).append(subject)
    text = " ".join(words)
    if known:
        text = f"{', '.join(known)}: {text}"
    if guessed:
        text = f"{text} ({', '.join(guessed)}?)"
    # "iPhone" keeps its own case.
    opening = text[:1] if any(map(str.isupper, text.partition(" ")[0])) else text[:1].upper()
    return f"{opening}{text[1:]}.", frozenset(reading.utterances[line] for line in sources)


def _is_sure(reading: Reading, subject: Run) -> bool:
    """Half of the subjects that fail this are wrong, so they are shown as guesses."""
    evidence, naming = reading.tags.probabilities[subject.utterance, [Tag.EVIDENCE, Tag.NAMES_SUBJECT]]
    return bool(reading.grouped[subject.utterance] and evidence > _SURE_OF_SUBJECT and naming > _NAMING)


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


def task(reading: Reading) -> Task:
    """The owner is whoever takes the task on, or else is named for it."""
    tags, speakers, p = reading.tags, reading.speakers, reading.tags.probabilities
    telling = [u for u in range(len(p)) if p[u, [Tag.STATES, Tag.SETTLES]].max() > _SURE / 2]
    own = {u: float(tags.word_logits(u)[:, WordTag.OWN_TASK].mean()) for u in telling if speakers[u]}
    taker = max(own, key=lambda u: own[u] + 2 * p[u, Tag.SETTLES], default=None)
    owner, naming = _tagged_words(tags, WordTag.OWNER)
    if taker is not None and own[taker] > 0:
        owner, naming = speakers[taker], taker
    due, dating = _tagged_words(tags, WordTag.DUE)
    return Task(owner, due, frozenset(reading.utterances[n] for n in (naming, dating) if n is not None))


def _tagged_words(tags: Tags, tag: WordTag) -> tuple[str | None, int | None]:
    """The surest run of words with this tag, if any is likely, and its line."""
    best: tuple[str | None, int | None] = None, None
    least = -0.5
    for line in np.flatnonzero(tags.probabilities[:, Tag.EVIDENCE] > _SURE).tolist():
        pairs = zip(tags.words[line], tags.word_logits(line)[:, tag].tolist(), strict=True)
        # The edges of a phrase are less sure than its core.
        for _, run in groupby(pairs, key=lambda pair: pair[1] > -1.5):
            words, logits = zip(*run, strict=True)
            if max(logits) > least:
                best, least = (" ".join(words).strip(_LOOSE_ENDS), line), max(logits)
    return best
