"""Learned types and summaries as lines for a terminal."""

from collections.abc import Iterable, Sequence
from textwrap import shorten

from relextract.records.documents import Summary
from relextract.relations.posterior import RelationType

_WIDTH = 110
_LONGEST_ARGUMENT = 36
_MOST_UTTERANCES = 6


def format_types(types: Sequence[RelationType]) -> list[str]:
    """One line for each type: its prevalence and its commonest instances, with their counts."""
    lines = ["type  in documents  commonest instances"]
    for kind in types:
        instances = [
            f"<{indicator}, {shorten(argument, _LONGEST_ARGUMENT, placeholder=' ...')}>"
            + f" x{count}" * (count > 1)
            for (indicator, argument), count in kind.instances
        ]
        lines += _wrapped(f"{kind.type:4}  {kind.prevalence:12.0%}  ", instances or ["none"])
    return lines


def format_summary(summary: Summary) -> list[str]:
    """A document, its abstract, its relations and its summary, like the paper's Table 6."""
    document = summary.document
    lines = [f"{document.meeting.id}"]
    for utterance in document.utterances[:_MOST_UTTERANCES]:
        lines += _wrapped("  said:      ", f"{utterance.speaker or '?'}: {utterance.text}".split())
    if len(document.utterances) > _MOST_UTTERANCES:
        lines.append(f"             and {len(document.utterances) - _MOST_UTTERANCES} more utterances")
    if document.gold:
        lines += _wrapped("  abstract:  ", document.gold.text.split())
    pairs = [f"<{'not ' * r.negated}{r.indicator}, {r.argument}>" for r in summary.relations]
    return [
        *lines,
        *_wrapped("  relations: ", pairs or ["none"]),
        *_wrapped("  summary:   ", summary.text.split()),
    ]


def _wrapped(label: str, pieces: Iterable[str]) -> list[str]:
    """Lines that break only between pieces, indented under the label."""
    lines = [label[:-1]]
    for piece in pieces:
        if len(lines[-1]) >= max(len(label), _WIDTH - len(piece)):
            lines.append(" " * (len(label) - 1))
        lines[-1] += f" {piece}"
    return lines
