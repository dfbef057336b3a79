"""`relextract evaluate --end-to-end`: the scores of finding decisions, in `evaluate`'s formats."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relextract.corpora import load_corpus
from relextract.corpora.meeting import Corpus
from relextract.corpora.minutes import is_minutes, read_minutes
from relextract.evaluation.results import Results
from relextract.llm import LanguageModel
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
    corpus: Corpus | str | Path | None = None,
    *,
    split: str | None = None,
    seed: int = 0,
    labels: str | Path | None = None,
    llm: LanguageModel | None = None,
) -> EndToEndResults:
    """Find the items of one split or series from words, speakers and times, and score them.

    Labelled minutes, to which the folder `labels` may add, are scored by their own measure.
    With `llm`, `summarize` is scored with that model too.
    """
    from relextract.evaluation.finding import evaluate_end_to_end

    if isinstance(corpus, str | Path) and (
        labels is not None or (Path(corpus).exists() and is_minutes(corpus))
    ):
        return _minutes_results(Path(corpus), split, seed, labels, llm)
    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus)
    found = evaluate_end_to_end(corpus.subset(split), seed=seed, llm=llm)
    settings = {"corpus": corpus.name, "split": split or "all", "seed": seed}
    header, rows = found.rows()
    return EndToEndResults(settings, header, rows, found.notes, found.to_json())


def _minutes_results(
    path: Path, split: str | None, seed: int, labels: str | Path | None, llm: LanguageModel | None
) -> EndToEndResults:
    from relextract.detection.items import shipped_finder
    from relextract.evaluation.minutes import HEADER, NOTE, list_items, score_minutes, standard_listers

    meetings = read_minutes(path, labels=labels, split=split)
    rows = [
        row
        for name, lister in standard_listers(llm).items()
        for row in score_minutes(name, meetings, list_items(meetings, lister, name), seed)
    ]
    seen = [m.meeting.id for m in meetings if m.meeting.id in shipped_finder().trained_on]
    caution = (
        f"summarize learned from {len(seen)} of these meetings, so its rows overstate it: use --split test."
    )
    figures = {"rows": [dict(zip(HEADER, row, strict=True)) for row in rows], "trained_on": seen}
    settings = {"corpus": path.stem, "split": split or "all", "seed": seed}
    return EndToEndResults(settings, HEADER, rows, [NOTE, *[caution] * bool(seen)], figures)
