"""What each stage of `summarize` is worth, and its calibration, on the bodies that are left out.

python benchmarks/stages.py meetings.zip WORK

WORK is the folder of `python -m relextract.training`. It has the models that had not yet seen those bodies.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from relextract.corpora.minutes import Minutes, read_minutes
from relextract.detection import focus, grouping, items
from relextract.evaluation.minutes import score_minutes
from relextract.metrics.minutes import verdicts
from relextract.pipeline import confident, worded
from relextract.records.decisions import Decision
from relextract.records.tags import Tags
from relextract.resources.tables import Table
from relextract.training.building import LEFT_OUT, UNSEEN, held_back, tag_all, with_decoding
from relextract.training.fit_items import Tagged
from relextract.wording import drafts
from relextract.wording.sentences import SpanRanker

LABELS = Path(__file__).resolve().parents[1] / "data" / "minutes"
COLUMNS = (("formal", "decisions"), ("working", "decisions"), ("working", "actions"))
NEAR_WORDS = 50
Listed = list[list[Decision]]


def left_out(corpus: str) -> list[Minutes]:
    """The meetings of the bodies left out, less those held back, which would only add time."""
    bodies = (read_minutes(corpus, labels=LABELS, split=body) for body in sorted(LEFT_OUT))
    return [m for meetings in bodies for m in meetings if m.meeting.id not in held_back(LABELS.parent)]


def listed(meetings: Sequence[Tagged], finder: items.ItemFinder, ranker: SpanRanker) -> Listed:
    def one(minutes, tags: Tags) -> list[Decision]:
        found = [(item, p) for item, p in finder.find(minutes.meeting, tags) if p > 0.1]
        return confident(worded(minutes.meeting, tags, found, ranker))

    return [one(*each) for each in meetings]


def by_nearness(_meeting: object, tags: Tags, _encoder: object) -> list[grouping.Group]:
    chosen = np.array(grouping.tagged(tags), int)
    cuts = np.flatnonzero(np.diff(np.array(tags.offsets)[chosen]) > NEAR_WORDS) + 1
    return [tuple(part.tolist()) for part in np.split(chosen, cuts) if len(part)]


def remember_readings() -> None:
    """Most variants read the same items again."""
    read, kept = focus.FocusedTagger._reading, {}

    def remembered(tagger, talk, tags, *item):
        if (id(tags), item) not in kept:
            kept[id(tags), item] = tags, read(tagger, talk, tags, *item)  # Holding the tags keeps their id.
        return kept[id(tags), item][1]

    focus.FocusedTagger._reading = remembered


def variants(
    meetings: Sequence[Tagged], finder: items.ItemFinder, ranker: SpanRanker
) -> Iterator[tuple[str, Listed]]:
    whole = listed(meetings, finder, ranker)
    yield "Nothing", whole
    yield "Spans: the anchor is quoted whole", [[replace(i, text=i.anchor.text) for i in of] for of in whole]
    for name, change in (
        ("Subjects", patch.multiple(drafts, _MOST_SUBJECTS=0, topics=lambda *_: [])),
        ("Joining repeats", patch.object(items, "_distinct", lambda _, found, *_rest: found)),
        ("The encoder: near utterances are grouped", patch.object(items, "group", by_nearness)),
        (
            "Parting items that differ",
            patch.object(grouping, "_parted", lambda members, _: [members]),
        ),
    ):
        with change:
            yield name, listed(meetings, finder, ranker)


def calibration(meetings: Sequence[Tagged], finder: items.ItemFinder) -> Iterator[list[str]]:
    """Each half of the bodies is listed with the regressions that are fitted on the other half."""
    bodies, judged = sorted(LEFT_OUT), []
    for half in (bodies[::2], bodies[1::2]):
        ours = [each for each in meetings if each.minutes.meeting.series in half]
        others = [each for each in meetings if each.minutes.meeting.series not in half]
        for each, of in zip(ours, listed(ours, *with_decoding(finder, others)), strict=True):
            rights = verdicts(of, each.minutes.items, stated=True)
            judged += [
                (i.confidence, right) for i, right in zip(of, rights, strict=True) if right is not None
            ]
    for low, high in pairwise((0.2, 0.4, 0.6, 0.8, 1.0)):
        part = [pair for pair in judged if low <= pair[0] < high]
        yield [f"{low} to {high}", str(len(part)), *(f"{mean:.2f}" for mean in np.mean(part, axis=0))]


def main(corpus: str, work: str) -> None:
    labelled = left_out(corpus)
    finder, ranker = items.ItemFinder.load(Path(work) / UNSEEN), SpanRanker.load(Path(work) / UNSEEN)
    meetings = tag_all(finder.tagger, labelled, Path(work))
    remember_readings()
    rows = []
    for name, lists in variants(meetings, finder, ranker):
        scores = {(r[1], r[2]): f"{r[6]:.2f} / {r[10]:.2f}" for r in score_minutes(name, labelled, lists)}
        rows.append([name, *(scores[column] for column in COLUMNS)])
    header = ["Removed", *(" ".join(column).capitalize() for column in COLUMNS)]
    print(Table("Found F / stated F", header, rows, []).to_markdown(), end="\n\n")
    header = ["Confidence", "Items", "Mean confidence", "Stated rightly"]
    print(Table("Calibration", header, list(calibration(meetings, finder)), []).to_markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
