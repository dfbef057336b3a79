"""Learned types and summaries as lines for a terminal."""

from collections.abc import Iterable, Sequence
from textwrap import shorten

from relextract.records.documents import Summary
from relextract.relations.posterior import RelationType

_WIDTH = 110
_LONGEST_ARGUMENT = 36
_MOST_UTTERANCES = 6
_EXAMPLES = 3


def format_types(types: Sequence[RelationType]) -> list[str]:
    """For each type: its label, its prevalence and its commonest instances, with their counts."""
    lines = ["type  in documents  label, and commonest instances"]
    for kind, examples in zip(types, _examples(types), strict=True):
        lines.append(f"{kind.type:4}  {kind.prevalence:12.0%}  {kind.label or ''}".rstrip())
        lines += _wrapped(" " * 22, examples or ["none"])
    return lines


def format_cues(types: Sequence[RelationType]) -> list[str]:
    """One line for each type that holds cues."""
    lines = ["type  commonest cues"]
    for kind, examples in zip(types, _examples(types), strict=True):
        lines += _wrapped(f"{kind.type:4}  ", examples) if examples else []
    return lines if len(lines) > 1 else ["none"]


def _examples(types: Sequence[RelationType]) -> list[list[str]]:
    """Each type's first instances. A pair of several types is shown under the one that has it most."""
    found = [
        (f"<{indicator}, {shorten(argument, _LONGEST_ARGUMENT, placeholder=' ...')}>", count, row)
        for row, kind in enumerate(types)
        for (indicator, argument), count in kind.instances
    ]
    examples: list[list[str]] = [[] for _ in types]
    shown = set()
    for pair, count, row in sorted(found, key=lambda entry: -entry[1]):
        if pair not in shown and len(examples[row]) < _EXAMPLES:
            shown.add(pair)
            examples[row].append(pair + f" x{count}" * (count > 1))
    return examples


def format_summary(summary: Summary) -> list[str]:
    """A document, its abstract, its relations and its summary, like the paper's Table 6."""
    document = summary.document
    lines = [f"{document.meeting.id}"]
    for utterance in document.utterances[:_MOST_UTTERANCES]:
        lines += _wrapped("  said:      ", f"{utterance.speaker or '?'}: {utterance.text}".split())
    if len(document.utterances) > _MOST_UTTERANCES:
        lines.append(f"             and {len(document.utterances) - _MOST_UTTERANCES} more utterances")
    if document.gold and document.gold.text:
        lines += _wrapped("  abstract:  ", document.gold.text.split())
    pairs = dict.fromkeys(f"<{'not ' * r.negated}{r.indicator}, {r.argument}>" for r in summary.relations)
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
