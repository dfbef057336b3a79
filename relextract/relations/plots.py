"""Figures of a fitted relation model and of studies. Each function returns its figure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from relextract.constraints.reports import ConstraintReport
from relextract.metrics.rouge import Score
from relextract.relations.model import RelationModel
from relextract.relations.posterior import RelationType
from relextract.resources.errors import InputError, ResourceError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = [
    "plot_constraints",
    "plot_convergence",
    "plot_feature_use",
    "plot_mixtures",
    "plot_plate_diagram",
    "plot_relation_types",
    "plot_trials",
]


def _figure(rows: int, columns: int, size: tuple[float, float], **options: Any) -> tuple["Figure", Any]:
    """A figure that pyplot does not manage, and its axes in a flat array."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ResourceError('plots need matplotlib: pip install ".[plots]"') from error
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **options).ravel()
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


class Trial(Protocol):
    """One fit of an ablation."""

    @property
    def rouge(self) -> Score: ...
    @property
    def reports(self) -> Mapping[str, ConstraintReport]: ...
    def achieved(self, constraint: str) -> float: ...


def plot_trials(
    trials: Mapping[str, Sequence[Trial]],
    *,
    constraints: Sequence[str] = ("syntactic", "prevalence", "discourse", "span-occurrence"),
    title: str = "",
) -> "Figure":
    """A row for each setting, a dot for each of its trials: ROUGE-1 F, and what each constraint achieved."""
    if not trials:
        raise InputError("there are no trials to plot")
    figure, axes = _figure(
        1, 1 + len(constraints), (4 + 1.9 * len(constraints), 1.3 + 0.27 * len(trials)), sharey=True
    )
    for row, runs in enumerate(trials.values()):
        axes[0].plot([100 * trial.rouge.f for trial in runs], [row] * len(runs), "o", color="C0", alpha=0.6)
        for panel, name in zip(axes[1:], constraints, strict=True):
            for trial in runs:
                panel.plot(
                    trial.achieved(name), row, "o", color="C2" if trial.reports[name].met else "C1", alpha=0.6
                )
                panel.plot(trial.reports[name].target, row, "k|", markersize=12)
    for panel, name in zip(axes, ("ROUGE-1 F", *constraints), strict=True):
        panel.set_xlabel(name)
        panel.grid(axis="y", alpha=0.3)
    axes[0].set_yticks(range(len(trials)), list(trials))
    axes[0].set_ylim(len(trials) - 0.5, -0.5)
    figure.suptitle(f"{title}\nbar: target; green: met; orange: missed".strip(), fontsize=10)
    return figure


def plot_constraints(reports: Sequence[ConstraintReport]) -> "Figure":
    """For each constraint that sums over the corpus, what every type achieved and the target."""
    shown = [constraint for constraint in reports if not constraint.per_item]
    if not shown:
        raise InputError("none of these constraints sums over the corpus")
    figure, axes = _figure(1, len(shown), (3 * len(shown), 2.6))
    for panel, constraint in zip(axes, shown, strict=True):
        panel.bar(
            range(len(constraint.achieved)), constraint.achieved, color="C2" if constraint.met else "C1"
        )
        panel.axhline(constraint.target, color="k", linestyle="--")
        panel.set(title=f"{constraint.name} {constraint.sense} {constraint.target:g}", xlabel="type")
    return figure


def plot_convergence(model: RelationModel) -> "Figure":
    """Every restart's penalised free energy above the lowest that any reached, for each stage."""
    figure, axes = _figure(1, len(model.preset.stages), (4.5 * len(model.preset.stages), 3.2))
    for panel, name in zip(axes, model.preset.stages, strict=True):
        stage = model.stage(name)
        lowest = min(history[-1].total for history in stage.histories)
        for history in stage.histories:
            kept = history[-1].total == lowest
            above = [step.total - lowest for step in history]
            panel.plot(above, color="C3" if kept else "C7", linewidth=2 if kept else 0.8, zorder=2 + kept)
        panel.set_yscale("symlog", linthresh=100)
        panel.set(title=f"{name} stage (red: kept)", xlabel="iteration", ylabel="nats above the lowest")
        panel.set_ylim(bottom=0)
    return figure


def plot_relation_types(types: Sequence[RelationType], *, instances: bool = False) -> "Figure":
    """Each type's commonest indicators or, with `instances`, its commonest indicator-argument pairs."""
    if not types:
        raise InputError("there are no relation types to plot")
    columns = min(5, len(types))
    rows = -(-len(types) // columns)
    figure, axes = _figure(rows, columns, (2.4 * columns, 2 * rows))
    for panel, kind in zip(axes, types, strict=False):
        counts = {f"{i}, {a[:24]}": n for (i, a), n in kind.instances} if instances else dict(kind.indicators)
        panel.barh(range(len(counts)), list(counts.values()))
        panel.set_yticks(range(len(counts)), list(counts), parse_math=False)
        title = f"type {kind.type}, in {kind.prevalence:.0%}\n{kind.label or ''}".strip()
        panel.set_title(title, fontsize=9, parse_math=False)
        panel.invert_yaxis()
    for panel in axes[len(types) :]:
        panel.set_visible(False)
    return figure


def plot_feature_use(model: RelationModel, *, stage: str = "content") -> "Figure":
    """What tells the types apart: the mutual information between an instance's type and each feature."""
    fitted = model.stage(stage)
    information = {kind: bits for kind, bits in fitted.feature_information().items() if bits}
    figure, axes = _figure(1, len(information), (9, 4.2), sharex=True)
    for panel, (kind, bits) in zip(axes, information.items(), strict=True):
        names = sorted(bits, key=bits.__getitem__)
        panel.barh(names, [bits[name] for name in names])
        panel.set(title=f"{stage} {kind}s", xlabel="bits about the type")
    return figure


def plot_mixtures(points: Any, assignments: Mapping[str, Any]) -> "Figure":
    """Points [D, 2] coloured by their likeliest component, for each named table of probabilities [D, K]."""
    figure, axes = _figure(1, len(assignments), (3.6 * len(assignments), 3.4), sharex=True, sharey=True)
    for panel, (name, table) in zip(axes, assignments.items(), strict=True):
        probabilities = np.asarray(table)
        panel.scatter(*np.asarray(points).T, c=[f"C{k}" for k in probabilities.argmax(1)], s=10)
        panel.set_title(f"{name}\nshares {', '.join(f'{share:.2f}' for share in probabilities.mean(0))}")
    return figure


def plot_plate_diagram() -> "Figure":
    """The graphical model of `RelationProgram`. Shaded nodes are observed."""
    figure, (panel,) = _figure(1, 1, (7.5, 4.4))
    from matplotlib.patches import Circle, Rectangle

    nodes = {
        "λ": (1, 4.6),
        r"$θ^i$": (3.3, 4.6),
        r"$θ^{bi}$": (4.5, 4.6),
        r"$θ^a$": (6.6, 4.6),
        r"$θ^{ba}$": (7.8, 4.6),
        "choice": (1, 2.4),
        r"$φ^i(w)$": (3.9, 0.6),
        r"$φ^a(x)$": (7.2, 0.6),
    }
    names = list(nodes)
    for name, centre in nodes.items():
        panel.add_patch(
            Circle(centre, 0.45, facecolor="0.8" if "φ" in name else "w", edgecolor="k", zorder=3)
        )
        panel.text(*centre, name, ha="center", va="center", zorder=4)
    for source, target in ((0, 5), (1, 6), (2, 6), (3, 7), (4, 7), (5, 6), (5, 7)):
        start, end = np.array(nodes[names[source]]), np.array(nodes[names[target]])
        tip = end - 0.45 * (end - start) / np.linalg.norm(end - start)
        panel.annotate("", tip, start, arrowprops={"arrowstyle": "-|>", "color": "k"}, zorder=2)
    plates = {
        "relation types K": (0, 1.7, 9, 4),
        "documents D": (-0.3, -0.8, 9.6, 4.1),
        "indicator features": (2.6, 3.95, 2.6, 1.55),
        "argument features": (5.9, 3.95, 2.6, 1.55),
        "words W × features": (2.6, -0.3, 2.6, 1.6),
        "phrases X × features": (5.9, -0.3, 2.6, 1.6),
    }
    for label, (x, y, width, height) in plates.items():
        panel.add_patch(Rectangle((x, y), width, height, fill=False, edgecolor="0.4"))
        # Each label keeps clear of the arrows, which run downwards.
        label_y = y + height - 0.3 if y > nodes["choice"][1] else y + 0.1
        panel.text(x + width - 0.1, label_y, label, ha="right", fontsize=8)
    panel.set(xlim=(-0.5, 9.5), ylim=(-1, 5.9), aspect="equal")
    panel.set_axis_off()
    return figure
