"""What `ablate` returns, with its tables and its figure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any

from relextract.evaluation.results import Results
from relextract.evaluation.trials import Trial
from relextract.evaluation.variants import FULL
from relextract.metrics.bootstrap import FEW_GROUPS, Difference, difference, f_interval, p_cell
from relextract.metrics.rouge import METRICS, Rouge, Score
from relextract.metrics.scores import RESAMPLES
from relextract.resources.errors import ResourceError, check_choice
from relextract.resources.tables import Table, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Ablation(Results):
    """The full model's `settings`, and by variant its `trials`, one for each seed. The first is "full"."""

    settings: Mapping[str, Any]
    trials: Mapping[str, tuple[Trial, ...]] = field(repr=False)

    @property
    def signature(self) -> str:
        """One line that states the full model's settings."""
        return Rouge().signature(references=1, bootstrap=f"{RESAMPLES}xmeetings,seeds", **self.settings)

    def difference(self, variant: str, against: str = FULL, metric: str = "rouge-1") -> Difference:
        """The change in mean F from `against` to `variant`, with its paired interval and p."""
        for name in (variant, against):
            check_choice("variant", name, self.trials)
        ours, theirs = ([trial.scores for trial in self.trials[name]] for name in (variant, against))
        return difference(ours, theirs, metric, seed=self.settings["seed"])

    def tables(self) -> list[Table]:
        """ROUGE against the full model, and what each constraint achieved."""
        settings, first = self.settings, self.trials[FULL][0]
        title = (
            f"Ablation on {settings['corpus']} ({first.scope}), {settings['clusters']} clusters: "
            f"{first.scores.references} {settings['focus']} in {len(first.scores.groups)} meetings"
        )
        return [self._rouge_table(title), self._constraints_table()]

    def to_json(self) -> dict[str, Any]:
        """Every figure, with scores from 0 to 1, and each fit's own."""
        first = self.trials[FULL][0]
        sizes = {"meetings": len(first.scores.groups), "references": first.scores.references}
        head = {"schema": 1, "signature": self.signature, **self.settings, "scope": first.scope, **sizes}
        return {**head, "variants": self._figures}

    def records(self) -> list[dict[str, Any]]:
        """One flat record for each variant, as in the CSV."""
        records = []
        for variant in self._figures:
            record = {
                "variant": variant["variant"],
                "relations_per_summary": variant["relations_per_summary"],
            }
            for metric, scores in variant["scores"].items():
                for name, value in scores.items():
                    stem = f"{metric}_{name}".removesuffix("_interval")
                    if name.endswith("interval"):
                        record[f"{stem}_low"], record[f"{stem}_high"] = value or (None, None)
                    else:
                        record[stem] = value
            for name in self._constraints:
                figures = variant["constraints"].get(name, {})
                record |= {f"{name}_{key}": figures.get(key) for key in ("achieved", "enforced", "met")}
            records.append({key.replace("-", "_"): value for key, value in record.items()})
        return records

    def plot(self, metric: str = "rouge-1") -> "Figure":
        """Each variant's change from the full model with its interval, in grey unless p is under 0.05."""
        try:
            from matplotlib.figure import Figure
        except ImportError as error:
            raise ResourceError('plots need matplotlib: pip install ".[plots]"') from error
        names = [name for name in self.trials if name != FULL]
        figure = Figure(figsize=(8, 1.2 + 0.3 * len(names)), layout="constrained")
        panel = figure.subplots()
        for row, found in enumerate(self.difference(name, metric=metric) for name in names):
            colour = "C0" if found.significant else "0.6"
            panel.plot(
                [100 * end for end in found.interval or ()], [row, row][: 2 * bool(found.interval)], colour
            )
            panel.plot(100 * found.change, row, "o", color=colour)
        panel.axvline(0, color="black", linewidth=0.8)
        panel.set_yticks(range(len(names)), names, parse_math=False)
        panel.set_ylim(len(names) - 0.5, -0.6)
        panel.set_xlabel(f"change in {metric.upper()} F from the full model, with its 95% interval")
        panel.spines[["top", "right"]].set_visible(False)
        return figure

    @cached_property
    def _constraints(self) -> list[str]:
        return list(dict.fromkeys(name for trials in self.trials.values() for name in trials[0].reports))

    @cached_property
    def _figures(self) -> list[dict[str, Any]]:
        return [
            {
                "variant": name,
                "scores": {metric: self._scores(name, metric) for metric in METRICS},
                "relations_per_summary": fmean(trial.relations for trial in trials),
                "constraints": {
                    constraint: {
                        "sense": report.sense,
                        "target": report.target,
                        "achieved": fmean(trial.achieved(constraint) for trial in trials),
                        "enforced": constraint not in trials[0].dropped,
                        "met": all(trial.reports[constraint].met for trial in trials),
                    }
                    for constraint, report in trials[0].reports.items()
                },
                "fits": [
                    {"seed": trial.seed, **{m: trial.scores.mean(m)._asdict() for m in METRICS}}
                    for trial in trials
                ],
            }
            for name, trials in self.trials.items()
        ]

    def _scores(self, variant: str, metric: str) -> dict[str, Any]:
        runs = [trial.scores for trial in self.trials[variant]]
        means = [run.mean(metric) for run in runs]
        change, interval, p_value = (None,) * 3 if variant == FULL else self.difference(variant, FULL, metric)
        return {
            **Score(*map(fmean, zip(*means, strict=True)))._asdict(),
            "f_interval": f_interval(runs, metric, seed=self.settings["seed"]),
            "f_seed_deviation": stdev(score.f for score in means) if len(runs) > 1 else None,
            "mean_item_f": fmean(run.mean_item_f(metric) for run in runs),
            "change": change,
            "change_interval": interval,
            "p_value": p_value,
        }

    def _rouge_table(self, title: str) -> Table:
        header = ["Variant", "R-1 P", "R-1 R", "R-1 F", "95% interval", "Seed SD"]
        header += ["Change", "95% interval", "p", "R-2 F", "p", "SU4 F"]
        rows = []
        for variant in self._figures:
            one, two, skip = (variant["scores"][metric] for metric in ("rouge-1", "rouge-2", "rouge-su4"))
            rows.append(
                [
                    variant["variant"],
                    *(percent(one[name]) for name in Score._fields),
                    "-".join(map(percent, one["f_interval"] or ())) or "-",
                    percent(one["f_seed_deviation"]),
                    _signed(one["change"]),
                    " to ".join(map(_signed, one["change_interval"] or ())) or "-",
                    *(p_cell(one["p_value"]), percent(two["f"]), p_cell(two["p_value"]), percent(skip["f"])),
                ]
            )
        seeds, meetings = self.settings["seeds"], len(self.trials[FULL][0].scores.groups)
        notes = [
            f"Means over {seeds} seed{'s' * (seeds > 1)} of what `fit` reports. Change is in R-1 F, from the "
            "full model. Intervals and two-sided p come from a paired bootstrap of meetings and seeds, "
            "uncorrected for the number of variants. A change whose interval includes 0 shows nothing."
        ]
        few = [f"{n} {noun}{'s' * (n > 1)}" for n, noun, least in _sizes(seeds, meetings) if n < least]
        if few:
            notes.append(f"With only {' and '.join(few)}, the intervals are too narrow and p is too small.")
        return Table(title, header, rows, notes)

    def _constraints_table(self) -> Table:
        def cell(figures: Mapping[str, Any] | None) -> str:
            if figures is None:
                return "-"
            value = f"{round(figures['achieved'], 2) + 0.0:.2f}"
            return f"({value})" if not figures["enforced"] else value if figures["met"] else f"{value}!"

        full = self._figures[0]["constraints"]
        targets = [
            f"{full[c]['sense']} {full[c]['target']:g}" if c in full else "-" for c in self._constraints
        ]
        rows = [
            [
                variant["variant"],
                *(cell(variant["constraints"].get(name)) for name in self._constraints),
                f"{variant['relations_per_summary']:.1f}",
            ]
            for variant in self._figures
        ]
        note = (
            "Expectations in the content stage: the mean over relation types or, for a bound on each "
            "document, the worst. (Brackets): left out, and only measured. !: some type or document misses "
            "the variant's bound. Relations is the mean number in a summary."
        )
        header = ["Variant", *self._constraints, "Relations"]
        return Table(
            "What the constraints achieved", header, [["full model's bound", *targets, "-"], *rows], [note]
        )


def _sizes(seeds: int, meetings: int) -> list[tuple[int, str, int]]:
    return [(seeds, "seed", 3), (meetings, "meeting", FEW_GROUPS)]


def _signed(change: float | None) -> str:
    return "-" if change is None else f"{round(100 * change, 1) + 0.0:+.1f}"
