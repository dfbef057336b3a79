"""Figures of what the encoders learn and find. Each function returns a figure; none shows or saves it."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from relextract.community.gold import LinkedMeeting
from relextract.community.metrics import omega_index
from relextract.community.paper.encoder import PaperEncoder
from relextract.community.paper.networks import ContextualEncoder
from relextract.community.paper.words import tokenize
from relextract.community.scoring import Scores
from relextract.corpora.meeting import Meeting
from relextract.resources.errors import InputError, ResourceError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["plot_attention", "plot_communities", "plot_context_sizes", "plot_time_decay"]

_LINE_CHARACTERS = 112


def _figure(columns: int, size: tuple[float, float], **options: Any) -> tuple["Figure", Any]:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ResourceError('plots need matplotlib: pip install ".[plots]"') from error
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(1, columns, squeeze=False, **options).ravel()
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _contextual(encoder: PaperEncoder) -> ContextualEncoder:
    if not isinstance(encoder.network, ContextualEncoder) or not any(encoder.settings.context):
        raise InputError("this plot needs the paper's encoder, trained with some context")
    return encoder.network


def plot_attention(encoder: PaperEncoder, meeting: Meeting, utterance_id: str) -> "Figure":
    """The paper's figure 7: alpha (green), beta (blue) and gamma (red) while encoding one utterance.

    Shades are relative to the strongest token of the same line. Long lines are cut short.
    """
    batch = encoder.batch(meeting, [utterance_id])
    with torch.no_grad():
        _, alpha, beta, gamma = _contextual(encoder).encode(batch.features, batch)
    position, context = meeting.positions[utterance_id], batch.context_tokens
    pre, post = encoder.settings.context
    own = ["PRE"] * bool(pre) + tokenize(meeting.utterances[position].text) + ["POST"] * bool(post)
    lines = {0: (own, gamma, "tab:red")}
    for neighbour, offset in enumerate(context.offset.tolist()):
        words = tokenize(meeting.utterances[position + offset].text)
        lines[offset] = words, alpha[context.neighbour == neighbour], "tab:green"

    figure, (bars, text) = _figure(2, (11, 1 + 0.24 * len(lines)), sharey=True, width_ratios=(1, 8))
    bars.barh(context.offset.numpy(), beta.numpy(), color="tab:blue")
    bars.set(xlabel="β", ylabel="offset from the utterance", yticks=sorted(lines))
    bars.set_ylim(max(lines) + 0.7, min(lines) - 0.7)
    text.set(xlim=(0, _LINE_CHARACTERS + 1), title="α over the context, γ over the utterance")
    text.set_axis_off()
    for offset, (words, weights, colour) in lines.items():
        column = 0
        for word, shade in zip(words, (weights / weights.max()).tolist(), strict=True):
            if column + len(word) > _LINE_CHARACTERS:
                text.text(column, offset, "…", va="center")
                break
            text.barh(offset, len(word) + 0.6, left=column, color=colour, alpha=0.75 * shade)
            text.text(column + 0.3, offset, word, va="center", family="monospace", size=9, parse_math=False)
            column += len(word) + 1
    return figure


def plot_time_decay(encoders: Mapping[str, PaperEncoder]) -> "Figure":
    """The paper's figure 6: each named encoder's normalised beta, beside the values it started from."""
    figure, (panel,) = _figure(1, (7, 3.2))
    for index, (name, encoder) in enumerate(encoders.items()):
        network = _contextual(encoder)
        if not network.time_aware:
            raise InputError(f"{name}: the CA-S and S-S variants have no time decay")
        for side, size, sign in zip(network.sides, encoder.settings.context, (-1, 1), strict=True):
            distance = torch.arange(1.0, size + 1)
            curves = [(side, name, {"color": f"C{index}", "marker": "."})]
            if index == 0:
                curves.append((type(side)(), "before training", {"color": "grey", "linestyle": ":"}))
            for decay, label, style in curves:
                weights = decay(distance).detach()
                panel.plot(sign * distance, weights / weights.sum(), label=label, **style)
    handles = {line.get_label(): line for line in panel.lines}
    panel.legend(handles.values(), handles, frameon=False)
    panel.set(xlabel="offset from the utterance", ylabel="β", ylim=(0, None))
    panel.locator_params(axis="x", integer=True)
    return figure


def plot_context_sizes(scores: Mapping[tuple[int, int], Scores], position: Scores) -> "Figure":
    """The paper's figure 5, from the scores of contexts (C, 0) and (C, C) and of position alone."""
    figure, axes = _figure(2, (9, 3.2))
    for panel, measure, label in zip(axes, ("p_at_v", "omega_v"), ("P@v", "Omega, |Q| = v"), strict=True):
        for name, post in (("(C, 0)", 0), ("(C, C)", 1)):
            sizes = sorted(pre for pre, after in scores if after == pre * post)
            panel.plot(sizes, [scores[size, size * post][measure] for size in sizes], "o-", label=name)
        panel.axhline(position[measure], color="grey", linestyle=":", label="position alone")
        panel.set(xlabel="context size C", ylabel=label, xticks=sorted({pre for pre, _ in scores}))
    axes[0].legend(frameon=False)
    return figure


def plot_communities(linked: LinkedMeeting, found: Mapping[str, Sequence[Collection[str]]]) -> "Figure":
    """A panel for the gold communities and for each named grouping: a row a community, a dot an utterance."""
    gold = [[linked.utterances[index] for index in community] for community in linked.merged]
    panels = {f"gold ({len(gold)})": gold} | {
        f"{name} ({len(groups)}), Omega {100 * omega_index(groups, gold):.0f}": groups
        for name, groups in found.items()
    }
    figure, axes = _figure(len(panels), (3.8 * len(panels), 3.4), sharex=True, sharey=True)
    for panel, (title, groups) in zip(axes, panels.items(), strict=True):
        rows = sorted(sorted(linked.meeting.positions[id] for id in group) for group in groups)
        for row, positions in enumerate(rows, start=1):
            panel.plot(positions, np.full(len(positions), row), ".-", linewidth=0.5)
        panel.set(title=title, xlabel=f"position in {linked.meeting.id}")
    axes[0].set_ylabel("community")
    axes[0].locator_params(axis="y", integer=True)
    return figure
