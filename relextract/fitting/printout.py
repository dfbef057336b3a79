"""What `relextract fit` prints: what was found first, then how the fit went, then its scores."""

from typing import TYPE_CHECKING

import numpy as np

from relextract.constraints.reports import format_reports
from relextract.metrics.rouge import Rouge
from relextract.relations import relation_types
from relextract.relations.printing import format_cues, format_summary, format_types
from relextract.resources.tables import Table, percent

if TYPE_CHECKING:
    from relextract.fitting.result import FitResult

_SAMPLES = 3
_LISTED = 12
"""Instances to choose each type's examples from, since those already printed are passed over."""


def printout(result: "FitResult") -> str:
    """The whole report."""
    model, documents = result.model, [summary.document for summary in result.summaries]
    source = "the bundled example corpus" if result.corpus == "example" else result.corpus
    lines = [
        f"Fitted {model.relations} relation types to {len(documents)} documents ({result.focus}, "
        f"{result.clusters} clusters) from {len({d.meeting.id for d in documents})} meetings of {source}"
        f"{'' if result.split == 'all' else f', {result.split} only'}.",
        *("", "Decision content relations", ""),
        *format_types(relation_types(model.posteriors(documents), top=_LISTED)),
        *_verdicts(result),
    ]
    if "cue" in model.preset.stages:
        cues = relation_types(model.posteriors(documents, stage="cue"), top=_LISTED, pronouns_only=True)
        lines += ["", "Decision cue relations", "", *format_cues(cues)]
    lines += ["", "Sample summaries", *_samples(result)]
    for name in reversed(model.preset.stages):
        stage = model.stage(name)
        lines += ["", f"Constraints of the {name} stage", "", *format_reports(stage.reports).splitlines()]
        kept = f", the best of {model.restarts} restarts" * (model.restarts > 1)
        lines.append(
            f"ELBO {-stage.objective.free_energy:,.0f}, penalty {stage.objective.penalty:,.0f}{kept}."
        )
    lines += ["", *_rouge(result).splitlines()]
    # Transcripts must not drive the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _verdicts(result: "FitResult") -> list[str]:
    """How far the types can be trusted, a line for each sign."""
    stage, lines = result.model.stage(), []
    if stage.stability is not None:
        lines.append(
            f"Stability across {result.model.restarts} restarts: {stage.stability:.2f} "
            "(adjusted Rand index: 1 is the same types every time, 0 is chance)."
        )
    if result.held_out is not None:
        lines.append(
            f"Held-out score: {result.held_out:.2f} nats an argument (higher is better; 0 is no types)."
        )
    lines += _shortage(result)
    if result.model.preset.name == "paper":
        lines.append("For types that can be named, use --preset semantic.")
    return ["", *lines] if lines else []


def _shortage(result: "FitResult") -> list[str]:
    """Why a bound on every type was missed, where a count of the arguments proves that it had to be."""
    model = result.model
    missed = {r.name: r.target for r in model.stage().reports if not r.met}
    if model.preset.emissions.draws > 1 or "occurrence" in model.without:
        return []
    posteriors = model.posteriors(summary.document for summary in result.summaries)
    for name, kind in (("prevalence", "instances"), ("syntactic", "pattern matches")):
        spans = [
            len({a for i, a in p.pairs if name == "prevalence" or p.analysed.pattern(i, a)})
            for p in posteriors
        ]
        room = np.minimum(model.thresholds.span_uses * np.array(spans), model.relations).mean()
        if room < (asked := missed.get(name, 0) * model.relations):
            return [
                f"The paper's bounds cannot all hold: they ask for {asked:.1f} {kind} a document, "
                f"and there is room for {room:.1f}."
            ]
    return []


def _samples(result: "FitResult") -> list[str]:
    lines, count = [], len(result.summaries)
    for index in sorted({(2 * n + 1) * count // (2 * _SAMPLES) for n in range(_SAMPLES)}):
        lines += ["", *format_summary(result.summaries[index])]
    if bare := sum(not summary.relations for summary in result.summaries):
        lines += ["", f"{bare} of {count} documents have no relation instance."]
    return lines


def _rouge(result: "FitResult") -> str:
    if not result.scored:
        return "No ROUGE: there are no gold abstracts linked to these documents."
    rows, notes = [], []
    for row in result.scored:
        intervals = row.scores.intervals(seed=result.model.seed)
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
            notes.append(f"(seen): the community encoder trained on {row.seen} of these {meetings} meetings.")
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
    headlines = {row.clusters: row for row in reversed(result.scored)}
    last = [
        f"ROUGE-1 F {percent(row.scores.mean().f)} on {row.clusters} clusters, {row.scope} meetings"
        + " (which the encoder trained on)" * bool(row.seen)
        for row in reversed(headlines.values())
    ]
    return "\n".join([Table("ROUGE against the gold abstracts", header, rows, notes).to_text(), "", *last])
