"""Several systems' ROUGE on the same references, each tested against the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from relextract.metrics.bootstrap import FEW_GROUPS, Difference, difference, p_cell
from relextract.metrics.rouge import METRICS, Rouge
from relextract.metrics.rouge_files import RougeReport, score_systems
from relextract.metrics.scores import RESAMPLES, Scores
from relextract.resources.errors import InputError, check_choice
from relextract.resources.tables import columns


@dataclass(frozen=True)
class RougeComparison:
    """By file name, each system's report. The first is the baseline."""

    reports: Mapping[str, RougeReport] = field(repr=False)

    def difference(self, system: str, metric: str = "rouge-1", *, item_f: bool = False) -> Difference:
        """The system's F, or its mean item F, less the baseline's, with the paired interval and p."""
        check_choice("system", str(system), self.reports)
        base = next(iter(self.reports.values()))
        ours, theirs = (
            [_by_item(report.scores) if item_f else report.scores]
            for report in (self.reports[str(system)], base)
        )
        return difference(ours, theirs, metric, seed=base.seed, resamples=base.resamples)

    def to_json(self, *, per_item: bool = False) -> dict[str, Any]:
        """Each system's report; after the first, with its `differences` from it."""
        (baseline, base), *_ = self.reports.items()
        systems = [
            {
                "system": name,
                **report.to_json(per_item=per_item),
                "differences": None if name == baseline else self._differences(name),
            }
            for name, report in self.reports.items()
        ]
        return {"schema": 1, "signature": base.signature, "baseline": baseline, "systems": systems}

    def to_text(self) -> str:
        """A table in percent, with the signature under it."""
        (baseline, base), *_ = self.reports.items()
        test = ["change", "95% interval", "p"]
        rows = [["", "system", "F", *test, "mean item F", *test]]
        for metric in METRICS:
            for name, report in self.reports.items():
                row = [metric.upper() * (name == baseline), name]
                means = report.scores.mean(metric).f, report.scores.mean_item_f(metric)
                for item_f, mean in zip((False, True), means, strict=True):
                    found = None if name == baseline else self.difference(name, metric, item_f=item_f)
                    row += [f"{100 * mean:.2f}", *_cells(found)]
                rows.append(row)
        notes = ["Changes are from the first system. Intervals and two-sided p come from a paired bootstrap."]
        if (size := len(base.scores.groups)) < FEW_GROUPS:
            notes.append(f"With only {size} to resample, the intervals are too narrow and p is too small.")
        return "\n".join([*columns(rows, left=2), "", *notes, base.signature])

    def _differences(self, name: str) -> dict[str, Any]:
        return {
            metric: {
                "f": self.difference(name, metric)._asdict(),
                "mean_item_f": self.difference(name, metric, item_f=True)._asdict(),
            }
            for metric in METRICS
        }


def compare_files(
    systems: Sequence[str | Path],
    *references: str | Path,
    rouge: Rouge | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> RougeComparison:
    """As `score_files`, for several files of candidates. Each is compared with the first."""
    if isinstance(systems, str | Path) or len(systems) < 2:
        raise InputError("a comparison needs a list of at least two files of candidates")
    names = list(map(str, systems))
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{repeated}: named twice among the systems")
    reports = score_systems(systems, references, rouge or Rouge(), seed, resamples)
    return RougeComparison(dict(zip(names, reports, strict=True)))


def _by_item(scores: Scores) -> Scores:
    """With each item's F as both its precision and recall, their harmonic mean is the mean item F."""
    return replace(scores, sums=scores.sums[..., [2, 2, 2]])


def _cells(found: Difference | None) -> list[str]:
    if found is None:
        return ["-"] * 3
    change, *ends = (f"{round(100 * v, 2) + 0.0:+.2f}" for v in (found.change, *(found.interval or ())))
    return [change, " to ".join(ends) or "-", p_cell(found.p_value)]
