"""ROUGE of one candidate against its references, equal to Perl's ROUGE-1.5.5 (Lin, 2004)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from relextract.resources.errors import InputError
from relextract.resources.version import __version__
from relextract.text.stems import ascii_words, content_words, stem

METRICS = ("rouge-1", "rouge-2", "rouge-l", "rouge-su4")
_SKIP = 4


class Score(NamedTuple):
    """Precision, recall and their harmonic mean, each from 0 to 1."""

    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Score":
        """The score with this precision and recall."""
        total = precision + recall
        return cls(precision, recall, 2 * precision * recall / total if total else 0.0)


@dataclass(frozen=True, kw_only=True)
class Rouge:
    """ROUGE-1, -2, -L and -SU4. The defaults are Wang and Cardie's settings, Perl's `-m -s`.

    rouge-score matches the n-grams and the longest common subsequences. It is given Perl's
    tokens, and SU4, which it lacks, is counted here.
    """

    stemming: bool = True
    remove_stopwords: bool = True

    def tokenize(self, text: str) -> list[str]:
        """The units of `text` that are counted, in order."""
        words = content_words(text) if self.remove_stopwords else ascii_words(text)
        return [stem(word) for word in words] if self.stemming else words

    def score(self, candidate: str, references: str | Sequence[str]) -> dict[str, Score]:
        """Each metric's score. Line breaks separate sentences, which matters to ROUGE-L alone.

        Several references are pooled as Perl does by default: all their hits over all their units.
        """
        texts = [references] if isinstance(references, str) else references
        if not texts:
            raise InputError("ROUGE needs at least one reference")
        # Shape: [reference][metric].
        table = [self._against(candidate, reference) for reference in texts]
        scores = {}
        for metric, column in zip(METRICS, zip(*table, strict=True), strict=True):
            precision = sum(precision for precision, _, _ in column) / len(column)
            hits = sum(recall * units for _, recall, units in column)
            scores[metric] = Score.of(precision, hits / max(sum(units for _, _, units in column), 1))
        return scores

    def signature(self, **settings: object) -> str:
        """One line that states these settings, any further ones, and the version."""
        fields = {
            "tokens": "rouge-1.5.5",
            "stemming": "porter+wordnet" if self.stemming else "no",
            "stopwords": "removed" if self.remove_stopwords else "kept",
            **settings,
            "relextract": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def _against(self, candidate: str, reference: str) -> list[tuple[float, float, int]]:
        """Precision, recall and the reference's number of units, in the order of `METRICS`."""
        matched = self._scorer.score(reference, candidate)
        tokens = self.tokenize(reference)
        units = {"rouge1": len(tokens), "rouge2": max(len(tokens) - 1, 0), "rougeLsum": len(tokens)}
        written, wanted = _skip_units(self.tokenize(candidate)), _skip_units(tokens)
        hits = (written & wanted).total()
        return [
            *((matched[name].precision, matched[name].recall, count) for name, count in units.items()),
            (hits / max(written.total(), 1), hits / max(wanted.total(), 1), wanted.total()),
        ]

    @cached_property
    def _scorer(self) -> Any:
        from rouge_score.rouge_scorer import RougeScorer

        return RougeScorer(["rouge1", "rouge2", "rougeLsum"], tokenizer=self)


def _skip_units(tokens: Sequence[str]) -> Counter[tuple[str, ...]]:
    """Pairs with at most four tokens between them, and unigrams. Like Perl, it omits the last unigram."""
    units: Counter[tuple[str, ...]] = Counter((token,) for token in tokens[:-1])
    for distance in range(1, _SKIP + 2):
        units.update(zip(tokens, tokens[distance:], strict=False))
    return units
