"""Reads the model-written exchanges of data/traps and data/excerpts. The former's README gives the format."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from relextract.corpora.meeting import Meeting, Utterance
from relextract.corpora.minutes import LabelledItem, Minutes, Place
from relextract.resources.errors import InputError

GROUP = "invented"
_IN_SUCCESSION = 4
_ITEM = re.compile(r"=(\d+) (\w+)(?: (minor|procedure))?(?: \| owner: ([^|]+?))?(?: \| due: (.+))?")
_MARK = re.compile(r" \{(\d+)(?: (settles|changes|superseded))?\}")
_SPAN = re.compile(r"(<<?)(\d+) ([^<>]+)>>?")


def read_traps(folder: Path) -> list[Minutes]:
    """The exchanges of every .txt file in `folder`."""
    return [
        _exchange(path, *filter(None, block.split("\n")))
        for path in sorted(folder.glob("*.txt"))
        for block in path.read_text(encoding="utf-8").split("=== ")[1:]
    ]


def in_succession(exchanges: Sequence[Minutes], seed: int = 0) -> list[Minutes]:
    """A few exchanges to a meeting, end to end, so that other subjects and votes lie beside an item."""
    shuffled = Random(seed).sample(exchanges, len(exchanges))
    return [_joined(shuffled[n : n + _IN_SUCCESSION]) for n in range(0, len(shuffled), _IN_SUCCESSION)]


def _joined(exchanges: Sequence[Minutes]) -> Minutes:
    utterances: list[Utterance] = []
    items = []
    for exchange in exchanges:
        items += [_shifted(item, len(utterances)) for item in exchange.items]
        utterances += [replace(u, id=f"{len(utterances)}.{u.id}") for u in exchange.meeting.utterances]
    return Minutes(Meeting(exchanges[0].meeting.id, tuple(utterances)), GROUP, tuple(items))


def _shifted(item: LabelledItem, by: int) -> LabelledItem:
    subject, *spans = ([Place(u + by, at) for u, at in run] for run in (item.subject, *item.spans))
    evidence, settles, changes, superseded = (
        frozenset(u + by for u in lines)
        for lines in (item.evidence, item.settles, item.changes, item.superseded)
    )
    return replace(
        item,
        subject=subject,
        spans=spans,
        evidence=evidence,
        settles=settles,
        changes=changes,
        superseded=superseded,
    )


def _exchange(path: Path, name: str, *lines: str) -> Minutes:
    utterances: list[Utterance] = []
    marked: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    spans: defaultdict[tuple[str, str], list[list[Place]]] = defaultdict(list)
    items = []
    for index, line in enumerate(lines):
        if item := _ITEM.fullmatch(line):
            items.append(item.groups())
            continue
        speaker, _, text = _MARK.sub("", line).partition(": ")
        if not text:
            raise InputError(f"{path}: {name}: neither speech nor an item: {line!r}")
        for number, role in _MARK.findall(line):
            marked[number, role].add(index)
        while span := _SPAN.search(text):
            words = re.finditer(r"[^\W_]+", span[3])
            spans[span[2], span[1]].append([Place(index, span.start() + word.start()) for word in words])
            marked[span[2], ""].add(index)
            text = text[: span.start()] + span[3] + text[span.end() :]
        utterances.append(Utterance(f"u{index}", speaker, None, None, text))
    labelled = tuple(
        LabelledItem(
            kind="action" if outcome == "action" else "decision",
            outcome=None if outcome == "action" else outcome,
            main=not weight,
            procedure=weight == "procedure",
            owner=owner,
            due=due,
            evidence=frozenset(marked[number, ""] | marked[number, "settles"] | marked[number, "changes"]),
            settles=frozenset(marked[number, "settles"]),
            changes=frozenset(marked[number, "changes"]),
            superseded=frozenset(marked[number, "superseded"]),
            subject=next(iter(spans[number, "<<"]), ()),
            spans=spans[number, "<"],
        )
        for number, outcome, weight, owner, due in items
    )
    return Minutes(Meeting(f"{path.stem}--{name}", tuple(utterances)), GROUP, labelled)
