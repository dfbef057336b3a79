"""What each stage of `summarize` is worth, and its calibration, on the bodies that the tagger never saw.

python benchmarks/stages.py meetings.zip WORK

WORK is the folder of `python -m relextract.training --half`. Its tags are used again.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from relextract.corpora.minutes import read_minutes
from relextract.detection import grouping, items
from relextract.evaluation.minutes import score_minutes
from relextract.metrics.minutes import verdicts
from relextract.pipeline import confident, worded
from relextract.records.decisions import Decision
from relextract.records.tags import Tags
from relextract.resources.tables import Table
from relextract.training.building import LEFT_OUT, tag_all
from relextract.training.fit_items import Tagged, fit_decoding
from relextract.wording import drafts
from relextract.wording.sentences import SpanRanker

LABELS = Path(__file__).resolve().parents[1] / "data" / "minutes"
COLUMNS = (("formal", "decisions"), ("working", "decisions"), ("working", "actions"))
NEAR_WORDS = 50
Listed = list[list[Decision]]


def listed(meetings: Sequence[Tagged], finder: items.ItemFinder, ranker: SpanRanker) -> Listed:
    def one(minutes, tags: Tags) -> list[Decision]:
        found = [
            (item, p) for item, p in finder.find(minutes.meeting, tags) if p > 0.1 and not item.procedure
        ]
        return confident(worded(minutes.meeting, tags, found, ranker))

    return [one(*each) for each in meetings]


def by_nearness(_meeting: object, tags: Tags, _encoder: object) -> list[grouping.Group]:
    chosen = np.array(grouping.tagged(tags), int)
    cuts = np.flatnonzero(np.diff(np.array(tags.offsets)[chosen]) > NEAR_WORDS) + 1
    return [tuple(part.tolist()) for part in np.split(chosen, cuts) if len(part)]


def variants(meetings: Sequence[Tagged]) -> Iterator[tuple[str, Listed]]:
    finder, ranker = items.shipped_finder(), SpanRanker.load()
    whole = listed(meetings, finder, ranker)
    yield "Nothing", whole
    yield "Spans: the anchor is quoted whole", [[replace(i, text=i.anchor.text) for i in of] for of in whole]
    for name, change in (
        ("Subjects", patch.object(drafts, "_MOST_SUBJECTS", 0)),
        ("The encoder: near utterances are grouped", patch.object(items, "group", by_nearness)),
        (
            "Parting items whose values differ",
            patch.object(grouping, "_parted", lambda members, _: [members]),
        ),
    ):
        with change:
            yield name, listed(meetings, finder, ranker)


def calibration(meetings: Sequence[Tagged]) -> Iterator[list[str]]:
    """Each half of the bodies is listed with the confidence that is fitted on the other half."""
    finder, judged = items.shipped_finder(), []
    bodies = sorted(LEFT_OUT)
    for half in (bodies[::2], bodies[1::2]):
        ours = [each for each in meetings if each.minutes.meeting.series in half]
        others = [each for each in meetings if each.minutes.meeting.series not in half]
        fitted, ranker = fit_decoding(others, finder.encoder)
        for each, of in zip(ours, listed(ours, replace(finder, calibration=fitted), ranker), strict=True):
            rights = verdicts(of, each.minutes.items, stated=True)
            judged += [
                (i.confidence, right) for i, right in zip(of, rights, strict=True) if right is not None
            ]
    for low, high in pairwise((0.2, 0.4, 0.6, 0.8, 1.0)):
        part = [pair for pair in judged if low <= pair[0] < high]
        yield [f"{low} to {high}", str(len(part)), *(f"{mean:.2f}" for mean in np.mean(part, axis=0))]


def main(corpus: str, work: str) -> None:
    labelled = [m for body in sorted(LEFT_OUT) for m in read_minutes(corpus, labels=LABELS, split=body)]
    meetings = tag_all(items.shipped_finder().tagger, labelled, Path(work), half=True)
    rows = []
    for name, lists in variants(meetings):
        scores = {(r[1], r[2]): f"{r[6]:.2f} / {r[10]:.2f}" for r in score_minutes(name, labelled, lists)}
        rows.append([name, *(scores[column] for column in COLUMNS)])
    header = ["Removed", *(" ".join(column).capitalize() for column in COLUMNS)]
    print(Table("Found F / stated F", header, rows, []).to_markdown(), end="\n\n")
    header = ["Confidence", "Items", "Mean confidence", "Stated rightly"]
    print(Table("Calibration", header, list(calibration(meetings)), []).to_markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
