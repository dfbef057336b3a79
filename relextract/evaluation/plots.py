"""The figure of an ablation."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from relextract.metrics.scores import Scores
from relextract.resources.errors import ResourceError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_ablation(variants: Mapping[str, Mapping[str, Scores]]) -> "Figure":
    """Each variant's change in F from the first, which is the full system. Its scores are by corpus."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ResourceError('plots need matplotlib: pip install ".[plots]"') from error
    (title, full), *others = variants.items()
    figure = Figure(figsize=(9, 1.4 + 0.4 * len(others)), layout="constrained")
    rows, height = np.arange(len(others)), 0.8 / len(full)
    for panel, metric in zip(
        figure.subplots(1, 2, sharey=True, squeeze=False)[0], ("rouge-1", "rouge-2"), strict=True
    ):
        for number, (corpus, scores) in enumerate(full.items()):
            changes = [
                100 * (variant[corpus].mean(metric).f - scores.mean(metric).f) for _, variant in others
            ]
            panel.barh(rows + (number + 0.5) * height - 0.4, changes, height, label=corpus)
        panel.axvline(0, color="black", linewidth=0.8)
        panel.set_yticks(rows, [name for name, _ in others])
        panel.set(xlabel=f"change in {metric.upper()} F", ylim=(len(others) - 0.5, -0.5))
        panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False)
    figure.suptitle(title)
    return figure
