"""`relextract rouge` as a function: files of candidates and references, scored item by item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relextract.metrics.rouge import METRICS, Rouge, Score
from relextract.metrics.rouge_items import Item, read_aligned
from relextract.metrics.scores import RESAMPLES, Scores
from relextract.metrics.sentences import sentences
from relextract.resources.errors import InputError, notice
from relextract.resources.progress import progress
from relextract.resources.tables import columns
from relextract.text.stems import ascii_words


@dataclass(frozen=True)
class RougeReport:
    """The scores of a file of candidates: `items` line by line, and `scores` over all of them."""

    scores: Scores
    items: tuple[dict[str, Score], ...] = field(repr=False)
    signature: str
    seed: int
    resamples: int

    def to_json(self, *, per_item: bool = False) -> dict[str, Any]:
        """Scores run from 0 to 1."""
        report = {
            "schema": 1,
            "signature": self.signature,
            "items": len(self.items),
            "scores": self.scores.to_json(seed=self.seed, resamples=self.resamples),
        }
        if per_item:
            report["per_item"] = [{m: score._asdict() for m, score in item.items()} for item in self.items]
        return report

    def to_text(self) -> str:
        """A table in percent, with the signature under it."""
        rows = [["", "P", "R", "F", "95% interval of F", "mean item F"]]
        for metric in METRICS:
            intervals = self.scores.intervals(metric, seed=self.seed, resamples=self.resamples)
            interval = " to ".join(f"{100 * end:.2f}" for end in intervals["f"]) if intervals else "-"
            *means, item_f = (
                f"{100 * v:.2f}" for v in (*self.scores.mean(metric), self.scores.mean_item_f(metric))
            )
            rows.append([metric.upper(), *means, interval, item_f])
        return "\n".join([*columns(rows), "", self.signature])


def score_files(
    candidates: str | Path,
    *references: str | Path,
    rouge: Rouge | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> RougeReport:
    """Score item n of `candidates` against item n of every reference file. "-" is standard input.

    Files are lines of text, JSON Lines, JSON arrays, CSV or TSV. Intervals resample meetings if every
    candidate names one, else items.
    """
    return score_systems([candidates], references, rouge or Rouge(), seed, resamples)[0]


def score_systems(
    candidates: Sequence[str | Path],
    references: Sequence[str | Path],
    rouge: Rouge,
    seed: int,
    resamples: int,
) -> list[RougeReport]:
    """A report for each file of candidates, all with their items grouped alike."""
    if not references:
        raise InputError("ROUGE needs at least one file of references")
    systems, wanted = read_aligned(candidates, references)
    scored = [
        tuple(
            _score(rouge, *pair) for pair in progress(zip(items, wanted, strict=True), "scoring", len(items))
        )
        for items in systems
    ]
    if blank := sum(not any(rouge.tokenize(text) for text in texts) for texts in wanted):
        notice(f"{blank} of {len(wanted)} items score 0 because no word of their references is counted")
    if not rouge.split_sentences:
        _notice_unsplit(
            [[*texts, *(items[n].texts[0] for items in systems)] for n, texts in enumerate(wanted)]
        )

    named = next((items for items in systems if all("meeting" in item.names for item in items)), None)
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for number in range(len(wanted)):
        groups[named[number].names["meeting"] if named else str(number)].append(number)
    counts = {len(texts) for texts in wanted}
    signature = rouge.signature(
        references=counts.pop() if len(counts) == 1 else "varying",
        items=len(wanted),
        bootstrap=f"{resamples}x{'meetings' if named else 'items'}",
        seed=seed,
    )
    sizes = [(len(group), len(group)) for group in groups.values()]
    return [
        RougeReport(
            Scores.collect(list(groups), ([items[n] for n in group] for group in groups.values()), sizes),
            items,
            signature,
            seed,
            resamples,
        )
        for items in scored
    ]


def _score(rouge: Rouge, candidate: Item, references: Sequence[str]) -> dict[str, Score]:
    try:
        return rouge.score(candidate.texts[0], references)
    except InputError as error:
        raise InputError(f"{candidate.place}: {error}") from None


def _notice_unsplit(items: Sequence[Sequence[str]]) -> None:
    def count(text: str, *, split: bool) -> int:
        return sum(bool(ascii_words(sentence)) for sentence in sentences(text, split=split))

    # A text with tags or line breaks has been split by its author.
    if unsplit := sum(
        any(count(text, split=False) == 1 < count(text, split=True) for text in texts) for texts in items
    ):
        notice(
            f"{unsplit} of {len(items)} items have several sentences on one line, which ROUGE-L takes as "
            "one; most papers split them, as --split-sentences does"
        )
