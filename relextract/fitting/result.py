"""What `relextract fit` prints and writes."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relextract.constraints.reports import format_reports
from relextract.metrics.rouge import Rouge
from relextract.metrics.scores import Scores
from relextract.records.documents import Summary
from relextract.relations import RelationModel, relation_types
from relextract.relations.inference import STAGES
from relextract.relations.printing import format_summary, format_types
from relextract.resources.atomic import write_atomically
from relextract.resources.tables import Table, percent

SUMMARIES, COMMUNITY_SUMMARIES, RECORD = "summaries.jsonl", "summaries-community.jsonl", "fit.json"
_SAMPLES = 3


@dataclass(frozen=True)
class Scored:
    """ROUGE on one clustering of some meetings, beside that of the `whole` documents, left unsummarized.

    `scope` is a split, a series, "all" or "unseen". The encoder that made the clusters trained on
    `seen` of these meetings.
    """

    clusters: str
    scope: str
    scores: Scores
    whole: Scores
    seen: int


@dataclass(frozen=True)
class FitResult:
    """A fitted model and what it made of its corpus. Print it for the command's report."""

    corpus: str
    split: str
    clusters: str
    focus: str
    model: RelationModel
    summaries: Sequence[Summary] = field(repr=False)
    community_summaries: Sequence[Summary] = field(repr=False)
    """Of the community encoder's documents, where the model was fitted on true clusters."""
    scored: Sequence[Scored] = field(repr=False)
    """Empty without gold abstracts. Each clustering's first row is its headline."""

    def save(self, folder: str | Path) -> None:
        """Write the model, `summaries.jsonl` and `fit.json`. Nothing else in `folder` is touched."""
        stale = Path(folder) / COMMUNITY_SUMMARIES if _had_community_summaries(Path(folder)) else None
        self.model.save(folder)
        for name, summaries in ((SUMMARIES, self.summaries), (COMMUNITY_SUMMARIES, self.community_summaries)):
            if summaries:
                write_atomically(
                    Path(folder) / name, "".join(json.dumps(s.to_json()) + "\n" for s in summaries)
                )
        if stale and not self.community_summaries:
            with suppress(OSError):
                stale.unlink()
        write_atomically(Path(folder) / RECORD, json.dumps(self.to_json(), indent=2) + "\n")

    def to_json(self) -> dict[str, Any]:
        """The report's figures, unrounded."""
        stages = {name: self.model.stage(name) for name in STAGES}
        return {
            "schema": 1,
            **{key: getattr(self, key) for key in ("corpus", "split", "clusters", "focus")},
            **{
                key: getattr(self.model, key)
                for key in ("relations", "seed", "restarts", "inference", "without")
            },
            "documents": len(self.summaries),
            "community_documents": len(self.community_summaries),
            "stages": {
                name: {
                    "free_energy": stage.objective.free_energy,
                    "penalty": stage.objective.penalty,
                    "constraints": [constraint.to_json() for constraint in stage.reports],
                }
                for name, stage in stages.items()
            },
            "rouge": [
                {
                    "clusters": row.clusters,
                    "scope": row.scope,
                    "meetings": len(row.scores.groups),
                    "meetings_trained_on": row.seen,
                    **row.scores.to_json(seed=self.model.seed),
                }
                for row in self.scored
            ],
        }

    def __str__(self) -> str:
        documents = [summary.document for summary in self.summaries]
        source = "the bundled example corpus" if self.corpus == "example" else self.corpus
        lines = [
            f"Fitted {self.model.relations} relation types to {len(documents)} documents ({self.focus}, "
            f"{self.clusters} clusters) from {len({d.meeting.id for d in documents})} meetings of {source}"
            f"{'' if self.split == 'all' else f', {self.split} only'}."
        ]
        for name in STAGES:
            stage, types = (
                self.model.stage(name),
                relation_types(self.model.posteriors(documents, stage=name), top=3),
            )
            lines += ["", f"Decision {name} relations", "", *format_types(types), ""]
            lines += format_reports(stage.reports).splitlines()
            kept = f", the lowest of {self.model.restarts} restarts" * (self.model.restarts > 1)
            free_energy, penalty = stage.objective.free_energy, stage.objective.penalty
            lines.append(f"Free energy {free_energy:,.0f} plus penalty {penalty:,.0f}{kept}.")
        lines += ["", "Sample summaries"]
        count = len(self.summaries)
        for index in sorted({(2 * n + 1) * count // (2 * _SAMPLES) for n in range(_SAMPLES)}):
            lines += ["", *format_summary(self.summaries[index])]
        if bare := [summary for summary in self.summaries if not summary.relations]:
            kept_whole = sum(bool(summary.text) for summary in bare)
            lines += ["", f"{len(bare)} of {count} documents have no relation instance."]
            lines[-1] += f" {kept_whole} are fragments without any pair, kept whole." * bool(kept_whole)
        lines += ["", *self._rouge().splitlines()]
        # Transcripts must not drive the terminal.
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)

    def _rouge(self) -> str:
        if not self.scored:
            return "No ROUGE: these meetings have no gold abstracts linked to their utterances."
        rows, notes = [], []
        for row in self.scored:
            intervals = row.scores.intervals(seed=self.model.seed)
            rows.append(
                [
                    f"{row.clusters}, {row.scope}{' (seen)' * bool(row.seen)}",
                    str(row.scores.candidates),
                    *map(percent, row.scores.mean()),
                    "-".join(map(percent, intervals["f"])) if intervals else "-",
                    percent(row.scores.mean_item_f()),
                    *(percent(row.scores.mean(metric).f) for metric in ("rouge-2", "rouge-su4")),
                    percent(row.whole.mean().f),
                ]
            )
            if row.seen:
                meetings = len(row.scores.groups)
                notes.append(
                    f"(seen): the community encoder trained on {row.seen} of these {meetings} meetings."
                )
        notes += [
            "F is the harmonic mean of the averaged P and R; item F is the mean of the items' own F; "
            "whole is ROUGE-1 F of the entire documents.",
            Rouge().signature(),
        ]
        header = [
            "clusters, meetings",
            "documents",
            "R-1 P",
            "R-1 R",
            "R-1 F",
            "95% interval",
            "item F",
            "R-2 F",
            "R-SU4 F",
            "whole",
        ]
        headlines = {row.clusters: row for row in reversed(self.scored)}
        last = [
            f"ROUGE-1 F {percent(row.scores.mean().f)} on {row.clusters} clusters, {row.scope} meetings"
            + " (which the encoder trained on)" * bool(row.seen)
            for row in reversed(headlines.values())
        ]
        return "\n".join(
            [Table("ROUGE against the gold abstracts", header, rows, notes).to_text(), "", *last]
        )


def _had_community_summaries(folder: Path) -> bool:
    """Whether an earlier fit wrote the folder's `summaries-community.jsonl`."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(json.loads((folder / RECORD).read_bytes())["community_documents"])
    return False
