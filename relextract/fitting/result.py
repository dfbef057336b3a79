"""What `relextract fit` gives and writes."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relextract.fitting.printout import printout
from relextract.metrics.scores import Scores
from relextract.records.documents import Summary
from relextract.relations import RelationModel
from relextract.relations.rows import InstanceRow
from relextract.report.spreadsheet import BYTE_ORDER_MARK, _as_text
from relextract.resources.atomic import write_atomically

SUMMARIES, COMMUNITY_SUMMARIES, RECORD = "summaries.jsonl", "summaries-community.jsonl", "fit.json"
INSTANCES = "instances.csv"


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
    held_out: float | None = None
    """`RelationModel.score` on a fifth of the meetings, by a second fit to the others, if asked for."""

    def save(self, folder: str | Path) -> None:
        """Write the model, `summaries.jsonl`, `instances.csv` and `fit.json`. Other files are left alone."""
        stale = Path(folder) / COMMUNITY_SUMMARIES if _had_community_summaries(Path(folder)) else None
        self.model.save(folder)
        for name, summaries in ((SUMMARIES, self.summaries), (COMMUNITY_SUMMARIES, self.community_summaries)):
            if summaries:
                write_atomically(
                    Path(folder) / name, "".join(json.dumps(s.to_json()) + "\n" for s in summaries)
                )
        write_atomically(Path(folder) / INSTANCES, self._instances_csv())
        if stale and not self.community_summaries:
            with suppress(OSError):
                stale.unlink()
        write_atomically(Path(folder) / RECORD, json.dumps(self.to_json(), indent=2) + "\n")

    def to_json(self) -> dict[str, Any]:
        """The report's figures, unrounded."""
        stages = {name: self.model.stage(name) for name in self.model.preset.stages}
        return {
            "schema": 1,
            **{key: getattr(self, key) for key in ("corpus", "split", "clusters", "focus")},
            **{
                key: getattr(self.model, key)
                for key in ("relations", "seed", "restarts", "inference", "without")
            },
            "preset": self.model.preset.name,
            "held_out": self.held_out,
            "documents": len(self.summaries),
            "community_documents": len(self.community_summaries),
            "stages": {
                name: {
                    "free_energy": stage.objective.free_energy,
                    "penalty": stage.objective.penalty,
                    "labels": stage.labels,
                    "stability": stage.stability,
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
        return printout(self)

    def _instances_csv(self) -> str:
        buffer = io.StringIO()
        writer = csv.writer(buffer)
        writer.writerow(InstanceRow._fields)
        for row in self.model.instances([summary.document for summary in self.summaries]):
            rounded = row._replace(probability=round(row.probability, 4))
            writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in rounded)
        return BYTE_ORDER_MARK + buffer.getvalue()


def _had_community_summaries(folder: Path) -> bool:
    """Whether an earlier fit wrote the folder's `summaries-community.jsonl`."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(json.loads((folder / RECORD).read_bytes())["community_documents"])
    return False
