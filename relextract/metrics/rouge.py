"""ROUGE of one candidate against its references, equal to Perl's ROUGE-1.5.5 (Lin, 2004)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from relextract.metrics.sentences import sentences, without_tags
from relextract.metrics.subsequence import common_length
from relextract.resources.errors import InputError
from relextract.resources.version import __version__
from relextract.text.stems import ascii_words, content_words, stem

METRICS = ("rouge-1", "rouge-2", "rouge-l", "rouge-su4")
_SKIP = 4
# ROUGE-L over several sentences takes time by the product of the texts' lengths, and memory by that of
# two sentences'.
MOST_TEXT_WORDS, MOST_SENTENCE_WORDS = 20_000, 10_000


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

    rouge-score matches the n-grams, and the sentences' longest common subsequences. It is given Perl's
    tokens, and SU4, which it lacks, is counted here. `split_sentences` finds sentence ends within lines.
    """

    stemming: bool = True
    remove_stopwords: bool = True
    split_sentences: bool = False

    def tokenize(self, text: str) -> list[str]:
        """The units of `text` that are counted, in order."""
        text = without_tags(text)
        words = content_words(text) if self.remove_stopwords else ascii_words(text)
        return [stem(word) for word in words] if self.stemming else words

    def score(self, candidate: str, references: str | Sequence[str]) -> dict[str, Score]:
        """Each metric's score. Line breaks and tags such as <t> separate sentences, for ROUGE-L.

        Several references are pooled as Perl does by default: all their hits over all their units.
        """
        several = isinstance(references, Iterable) and not isinstance(references, str)
        texts: list[Any] = list(references) if several else [references]
        if not all(isinstance(text, str) for text in (candidate, *texts)):
            raise InputError("ROUGE scores one string against a string or a list of strings")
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
            **({"sentences": "split"} if self.split_sentences else {}),
            **settings,
            "relextract": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def _against(self, candidate: str, reference: str) -> list[tuple[float, float, int]]:
        """Precision, recall and the reference's number of units, in the order of `METRICS`."""
        matched = self._ngrams.score(reference, candidate)
        ours, theirs = self.tokenize(candidate), self.tokenize(reference)
        written, wanted = _skip_units(ours), _skip_units(theirs)
        hits = (written & wanted).total()
        return [
            (matched["rouge1"].precision, matched["rouge1"].recall, len(theirs)),
            (matched["rouge2"].precision, matched["rouge2"].recall, max(len(theirs) - 1, 0)),
            (*self._subsequences(candidate, reference), len(theirs)),
            (hits / max(written.total(), 1), hits / max(wanted.total(), 1), wanted.total()),
        ]

    def _subsequences(self, candidate: str, reference: str) -> tuple[float, float]:
        """ROUGE-L's precision and recall."""
        texts = [sentences(text, split=self.split_sentences) for text in (candidate, reference)]
        ours, theirs = ([tokens for tokens in map(self.tokenize, text) if tokens] for text in texts)
        if not ours or not theirs:
            return 0.0, 0.0
        if len(ours) == len(theirs) == 1:
            common = common_length(ours[0], theirs[0])
            return common / len(ours[0]), common / len(theirs[0])
        for unit, size, most in (("texts", sum, MOST_TEXT_WORDS), ("sentences", max, MOST_SENTENCE_WORDS)):
            first, second = size(map(len, ours)), size(map(len, theirs))
            if first * second > most**2:
                raise InputError(
                    f"too long for ROUGE-L by sentences: {unit} of {first:,} and {second:,} words, where the "
                    f"limit is {most:,} by {most:,}; texts that are not split into sentences have no limit"
                )
        score = self._by_sentence.score("\n".join(texts[1]), "\n".join(texts[0]))["rougeLsum"]
        return score.precision, score.recall

    @cached_property
    def _ngrams(self) -> Any:
        return self._scorer("rouge1", "rouge2")

    @cached_property
    def _by_sentence(self) -> Any:
        return self._scorer("rougeLsum")

    def _scorer(self, *metrics: str) -> Any:
        from rouge_score.rouge_scorer import RougeScorer

        return RougeScorer(list(metrics), tokenizer=self)


def _skip_units(tokens: Sequence[str]) -> Counter[tuple[str, ...]]:
    """Pairs with at most four tokens between them, and unigrams. Like Perl, it omits the last unigram."""
    units: Counter[tuple[str, ...]] = Counter((token,) for token in tokens[:-1])
    for distance in range(1, _SKIP + 2):
        units.update(zip(tokens, tokens[distance:], strict=False))
    return units
