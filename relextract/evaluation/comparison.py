"""What `evaluate` returns, and its tables."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from relextract.evaluation.own_outputs import DOCUMENTS, document_records
from relextract.evaluation.paper import PaperRow
from relextract.evaluation.results import Results
from relextract.metrics.bootstrap import p_cell
from relextract.metrics.clustering import ClusteringScores
from relextract.metrics.faithfulness import Measures
from relextract.metrics.rouge import Rouge
from relextract.metrics.scores import RESAMPLES, Scores
from relextract.records.documents import Summary
from relextract.resources.tables import Table, percent

_TRAINED_MARK = "(seen)"


@dataclass(frozen=True)
class Settings:
    corpus: str
    split: str
    clusters: str
    focus: str
    against: str
    parser: str
    restarts: int
    gre_words: int
    seed: int


@dataclass(frozen=True)
class Row:
    """One system's results. `p_values`, by metric, is empty for the other side of the paired test.

    `missing` names the documents that a file of outputs lacks.
    """

    system: str
    scores: Scores
    p_values: Mapping[str, float]
    measures: Measures
    paper: PaperRow | None
    meetings_trained_on: int
    missing: tuple[str, ...] = ()

    def to_json(self, seed: int) -> dict[str, Any]:
        scores = self.scores.to_json(seed=seed)
        return {
            "system": self.system,
            "meetings_trained_on": self.meetings_trained_on,
            "missing": list(self.missing),
            "scores": {
                metric: {**values, "p_value": self.p_values.get(metric)} for metric, values in scores.items()
            },
            **asdict(self.measures),
            "paper": self.paper and {k: round(value / 100, 4) for k, value in self.paper._asdict().items()},
        }


@dataclass(frozen=True)
class Section:
    """Every system's results on one set of meetings: a split, a series, `all` or `unseen`."""

    scope: str
    rows: tuple[Row, ...]
    clustering: ClusteringScores | None

    @property
    def sizes(self) -> dict[str, int]:
        """The numbers of meetings, documents and gold references."""
        scores = self.rows[0].scores
        return {
            "meetings": len(scores.groups),
            "documents": scores.candidates,
            "references": scores.references,
        }


@dataclass(frozen=True, repr=False)
class Comparison(Results):
    """The first section is the headline. There is a second where some meetings were trained on.

    `sources` are the files of the systems that were read from one. `save` also writes `documents.jsonl`,
    each `<system>.jsonl` and, on true clusters, `references.txt`.
    """

    settings: Settings
    sections: tuple[Section, ...]
    summaries: Mapping[str, tuple[Summary, ...]] = field(repr=False)
    sources: Mapping[str, Path] = field(default_factory=dict)

    def __getitem__(self, system: str) -> Row:
        """A system's row of the headline section."""
        return {row.system: row for row in self.sections[0].rows}[system]

    @property
    def signature(self) -> str:
        """One line that states every setting behind the figures."""
        return Rouge().signature(references=1, bootstrap=f"{RESAMPLES}xmeetings", **asdict(self.settings))

    def tables(self) -> list[Table]:
        """For each section: ROUGE, the other measures, and the scores of system clusters."""
        return [table for section in self.sections for table in self._tables(section)]

    def to_json(self) -> dict[str, Any]:
        """Every figure, with scores and shares from 0 to 1."""
        sections = [
            {
                "scope": section.scope,
                **section.sizes,
                "clustering": section.clustering and section.clustering.to_json(),
                "systems": [row.to_json(self.settings.seed) for row in section.rows],
            }
            for section in self.sections
        ]
        return {"schema": 1, "signature": self.signature, **asdict(self.settings), "sections": sections}

    def records(self) -> list[dict[str, Any]]:
        """One flat record for each system and section, as in the CSV."""
        return [
            {"system": row.system, "scope": section.scope, **section.sizes, **_flat(row, self.settings.seed)}
            for section in self.sections
            for row in section.rows
        ]

    def _files(self, folder: Path) -> dict[str, str]:
        """Beside the results: the documents, each system's summaries and the references, line for line."""
        documents = [summary.document for summary in self.summaries[self.settings.against]]
        # A `System` may itself be named "documents"; its summaries then keep that file.
        lines = {DOCUMENTS: document_records(documents)}
        for system, summaries in self.summaries.items():
            source = self.sources.get(system)
            if source is None or source.resolve() != (folder / f"{system}.jsonl").resolve():
                lines[system] = [summary.to_json() for summary in summaries]
        files = {f"{name}.jsonl": "".join(json.dumps(r) + "\n" for r in rows) for name, rows in lines.items()}
        if references := "".join(" ".join(d.gold.text.split()) + "\n" for d in documents if d.gold):
            files["references.txt"] = references
        return files | super()._files(folder)

    def _tables(self, section: Section) -> list[Table]:
        settings, sizes = self.settings, section.sizes
        subject = f"{settings.corpus} ({section.scope}), {settings.clusters} clusters"
        counts = f"{sizes['references']} {settings.focus} in {sizes['meetings']} meetings"
        if section.clustering:
            counts += f", {sizes['documents']} documents"
        tables = [
            self._rouge_table(f"ROUGE on {subject}: {counts}", section),
            _measures_table(f"Beyond ROUGE on {subject}", section),
        ]
        if section.clustering:
            tables.append(_clustering_table(f"Grouping on {subject}", settings.clusters, section.clustering))
        return tables

    def _rouge_table(self, title: str, section: Section) -> Table:
        header = ["System", "R-1 P", "R-1 R", "R-1 F", "Paper", "95% interval", "Item F", "p"]
        header += ["R-2 F", "Paper", "p", "SU4 F", "Paper"]
        rows = [_rouge_cells(row, self.settings.seed) for row in section.rows]
        notes = [
            "F is the harmonic mean of averaged P and R; item F averages each item's own. The interval, of "
            "R-1 F, resamples meetings. Each p is the two-sided paired test of that metric's F against "
            f"{self.settings.against}."
        ]
        if any(row.paper for row in section.rows):
            source = (
                "Table 4"
                if self.settings.clusters == "true"
                else "Table 5 (LDA clusters, matched by an unstated rule)"
            )
            notes.append(f"Paper is Wang and Cardie (2012), {source}, on all meetings.")
        else:
            kept = [column for column, name in enumerate(header) if name != "Paper"]
            header, *rows = ([cells[column] for column in kept] for cells in (header, *rows))
        if seen := max(row.meetings_trained_on for row in section.rows):
            notes.append(
                f"{_TRAINED_MARK}: the system, or the encoder that made its clusters, was trained on up to "
                f"{seen} of these {section.sizes['meetings']} meetings, so the score overstates it."
            )
        notes += [
            f"{row.system} lacks {len(row.missing)} of {row.scores.candidates} documents, which score 0."
            for row in section.rows
            if row.missing
        ]
        return Table(title, header, rows, notes)


def _label(row: Row) -> str:
    return f"{row.system} {_TRAINED_MARK}" if row.meetings_trained_on else row.system


def _rouge_cells(row: Row, seed: int) -> list[str]:
    def p_value(metric: str) -> str:
        return p_cell(row.p_values.get(metric))

    scores, intervals = row.scores, row.scores.intervals(seed=seed)
    paper_1, paper_2, paper_su4 = (f"{value:.1f}" for value in row.paper[2:]) if row.paper else "---"
    return [
        _label(row),
        *map(percent, scores.mean("rouge-1")),
        paper_1,
        "-".join(map(percent, intervals["f"])) if intervals else "-",
        percent(scores.mean_item_f("rouge-1")),
        p_value("rouge-1"),
        *(percent(scores.mean("rouge-2").f), paper_2, p_value("rouge-2")),
        *(percent(scores.mean("rouge-su4").f), paper_su4),
    ]


def _measures_table(title: str, section: Section) -> Table:
    rows = [
        [_label(row), f"{m.words:.1f}", *map(percent, (m.unspoken, m.polarity, m.negations_kept))]
        for row, m in ((row, row.measures) for row in section.rows)
    ]
    note = (
        "Words is the mean length. In percent: content words that are not in the meeting; summaries that are "
        "negated exactly when their abstract is; and the same among negated abstracts alone."
    )
    return Table(title, ["System", "Words", "Unspoken", "Polarity", "Negations kept"], rows, [note])


def _clustering_table(title: str, clusters: str, scores: ClusteringScores) -> Table:
    header = [
        "Clusters",
        "B-cubed P",
        "B-cubed R",
        "B-cubed F",
        "Pairwise P",
        "Pairwise R",
        "Pairwise F",
        "VI (bits)",
    ]
    cells = [*map(percent, (*scores.b_cubed, *scores.pairwise)), f"{scores.variation_of_information:.2f}"]
    return Table(title, header, [[clusters, *cells]])


def _flat(row: Row, seed: int) -> dict[str, Any]:
    nested = row.to_json(seed)
    flat = {"meetings_trained_on": row.meetings_trained_on}
    for metric, values in nested["scores"].items():
        low, high = (values.pop("intervals") or {"f": (None, None)})["f"]
        columns = {**values, "f_low": low, "f_high": high}
        flat |= {f"{metric.replace('-', '_')}_{name}": value for name, value in columns.items()}
    paper = nested["paper"] or dict.fromkeys(PaperRow._fields)
    flat |= {**asdict(row.measures), **{f"paper_{name}": value for name, value in paper.items()}}
    return {**flat, "missing": len(row.missing)}
