"""`relextract community evaluate`: the paper's table 2 and its ABSTRACT-only task, ours beside theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from relextract.community.encoder import CommunityEncoder
from relextract.community.experiment import Experiment
from relextract.community.gold import linked_meetings
from relextract.community.scoring import Scores
from relextract.community.splits import as_corpus, require_links, with_test_split
from relextract.community.systems import ABSTRACT_ONLY, MEASURES, SYSTEMS, TABLE_2, TASKS, Method
from relextract.community.training import Schedule
from relextract.corpora.meeting import Corpus
from relextract.resources.errors import InputError, check_choice, notice
from relextract.resources.progress import progress
from relextract.resources.tables import columns

_COLUMNS = (*MEASURES, "omega_own")


class Row(NamedTuple):
    """One system on one task: its scores for each seed, and how many scored meetings it trained on."""

    task: str
    system: Method
    runs: tuple[Scores, ...]
    seen: int = 0

    @property
    def scores(self) -> Scores:
        """The mean over seeds."""
        return {name: float(np.mean([run[name] for run in self.runs])) for name in self.runs[0]}

    @property
    def paper(self) -> Scores:
        """What Shang et al. report on AMI's test meetings."""
        return dict(zip(MEASURES[len(MEASURES) - len(self.system.paper) :], self.system.paper, strict=True))


@dataclass(frozen=True)
class CommunityTable:
    """Print it for the tables. `titles` says, for each task, what was scored."""

    rows: tuple[Row, ...]
    titles: dict[str, str]
    notes: tuple[str, ...]

    def scores(self, system: str, task: str = "all") -> Scores:
        """One row's figures by measure, times 100."""
        rows = {row.system.name: row for row in self.rows if row.task == task}
        check_choice("system", system, rows)
        return rows[system].scores

    def to_json(self) -> dict[str, Any]:
        rows = [
            {
                "task": r.task,
                "system": r.system.name,
                **r.scores,
                "paper": r.paper,
                "runs": r.runs,
                "seen": r.seen,
            }
            for r in self.rows
        ]
        return {"schema": 1, "titles": self.titles, "rows": rows, "notes": self.notes}

    def __str__(self) -> str:
        tables = (f"{title}\n\n{self._text(task)}" for task, title in self.titles.items())
        return "\n\n".join([*tables, "\n".join(self.notes)])

    def _text(self, task: str) -> str:
        _, k, count = TASKS[task]
        measures = ["P@v", f"P@{k}", f"R@{k}", f"F1@{k}", "Omega v", f"Omega {count}", "Omega own"]
        lines = [["", "system", "context", "runs", *measures]]
        for row in self.rows:
            if row.task == task:
                system, ours, theirs = row.system, row.scores, row.paper
                name = system.name + (" (seen)" if row.seen else "")
                context = "{},{}".format(*system.context) if system.model else "-"
                cells = [
                    (f"{ours[m]:5.1f}" if m in ours else "    -")
                    + (f" [{theirs[m]:.1f}]" if m in theirs else "")
                    for m in _COLUMNS
                ]
                lines.append([system.row, name, context, str(len(row.runs)), *cells])
        return "\n".join(columns(lines, left=len(lines[0])))


def evaluate_communities(
    corpus: Corpus | str | Path | None = None,
    *,
    systems: Sequence[str] = (),
    tasks: Sequence[str] = tuple(TASKS),
    split: str | None = None,
    seeds: int = 3,
    epochs: int = 30,
    variant_epochs: int = 8,
    patience: int | None = 4,
    seed: int = 0,
    device: str = "cpu",
    word2vec: str | Path | None = None,
    model: str | Path | None = None,
    runs: str | Path | None = None,
) -> CommunityTable:
    """Train and score the named systems, or all. Runs found in `runs`, or in the cache, are not repeated.

    The main model's two (11, 11) rows are run with `seeds` seeds for at most `epochs` epochs; other
    trained rows once, for at most `variant_epochs`. `model` replaces the shipped encoder.
    """
    for name in systems:
        check_choice("system", name, SYSTEMS)
    for task in tasks:
        check_choice("task", task, TASKS)
    if seeds < 1:
        raise InputError("seeds must be at least 1")
    main = Schedule(epochs=epochs, patience=patience, seed=seed, device=device)
    variant = replace(main, epochs=min(epochs, variant_epochs))
    encoder = CommunityEncoder.load(model)
    corpus = as_corpus(corpus)
    require_links(corpus)
    trains = any(system.model for system in TABLE_2 if not systems or system.name in systems)
    if split is None:
        if trains:
            corpus = with_test_split(corpus)
        split = "test" if any(m.split == "test" for m in corpus.meetings) else "all"

    rows, titles = [], {}
    for task in tasks:
        chosen = _systems_of(task, systems, alone=len(tasks) == 1)
        if len(tasks) > 1 and not linked_meetings(corpus.subset(split).meetings, TASKS[task].section):
            notice(f"{corpus.name}: the {task} task is left out, since nothing is linked to that section")
        elif chosen:
            experiment = Experiment(
                corpus, split=split, task=task, word2vec=word2vec, runs=runs, shipped=encoder
            )
            scored = experiment.splits.test
            seen = len({m.meeting.id for m in scored} & set(encoder.trained_on))
            for system in progress(chosen, f"systems ({task})"):
                schedule, count = (main, seeds) if system.repeated else (variant, 1)
                scores = (experiment.score(system, replace(schedule, seed=seed + n)) for n in range(count))
                rows.append(Row(task, system, tuple(scores), seen if system.family == "shipped" else 0))
            total = sum(len(m.communities) for m in linked_meetings(corpus.meetings, TASKS[task].section))
            kind = "ABSTRACT communities only" if task == "abstract" else "All communities"
            titles[task] = (
                f"{kind}: {corpus.name} has {total:,} unique ones; scored on {len(scored)} meetings ({split})"
            )
    return CommunityTable(tuple(rows), titles, _notes(rows, main, variant))


def _systems_of(task: str, names: Sequence[str], *, alone: bool) -> list[Method]:
    if task == "all":
        return [system for system in TABLE_2 if not names or system.name in names]
    reported = {system.name: system for system in ABSTRACT_ONLY}
    wanted = [name for name in dict.fromkeys(names or reported) if alone or name in reported]
    return [reported.get(name) or SYSTEMS[name]._replace(row="", paper=(), repeated=False) for name in wanted]


def _notes(rows: Sequence[Row], main: Schedule, variant: Schedule) -> tuple[str, ...]:
    notes = ["Means over meetings, times 100. Omega v is told the true count; Omega own is told none."]
    if any(row.paper for row in rows):
        notes.append("In brackets: Shang et al. (2020) on AMI's test meetings, means of 10 runs.")
    if any(row.system.family in ("triplet", "siamese", "mlp") for row in rows):
        patience = f"; patience {main.patience}" if main.patience else ""
        notes.append(
            f"At most {main.epochs} epochs for rows a3 and f3, {variant.epochs} for others{patience}."
        )
    if seen := max((row.seen for row in rows), default=0):
        notes.append(f"(seen): the encoder was trained on {seen} of the scored meetings.")
    return tuple(notes)
