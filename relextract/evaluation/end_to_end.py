"""`relextract evaluate --end-to-end`: the scores of finding decisions, in `evaluate`'s formats."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relextract.corpora import load_corpus
from relextract.corpora.meeting import Corpus
from relextract.evaluation.results import Results
from relextract.metrics.rouge import Rouge
from relextract.resources.tables import Table


@dataclass(frozen=True, repr=False)
class EndToEndResults(Results):
    """The table and the figures of `finding.evaluate_end_to_end`."""

    settings: dict[str, Any]
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str]
    figures: dict[str, Any]

    @property
    def signature(self) -> str:
        return Rouge().signature(**self.settings)

    def tables(self) -> list[Table]:
        cells = [
            ["-" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
            for row in self.rows
        ]
        title = f"From raw words on {self.settings['corpus']} ({self.settings['split']})"
        return [Table(title, self.header, cells, self.notes)]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def to_json(self) -> dict[str, Any]:
        return {"schema": 1, "signature": self.signature, **self.settings, **self.figures}


def end_to_end_results(
    corpus: Corpus | str | Path | None = None, *, split: str | None = None, seed: int = 0
) -> EndToEndResults:
    """Find the decisions of one split or series from words, speakers and times, and score them."""
    from relextract.evaluation.finding import evaluate_end_to_end

    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus)
    found = evaluate_end_to_end(corpus.subset(split), seed=seed)
    settings = {"corpus": corpus.name, "split": split or "all", "seed": seed}
    header, rows = found.rows()
    return EndToEndResults(settings, header, rows, found.notes, found.to_json())
