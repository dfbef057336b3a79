"""Plots F against the labelled meetings that the tagger has read, on working bodies that it never saw.

python benchmarks/learning_curve.py meetings.zip WORK docs/images/learning-curve.png

WORK is the folder of `python -m relextract.training`. Each of its first rounds reads a further quarter
of the meetings. The later stages stay as they were at the end, and their regressions are fitted anew.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from stages import LABELS, left_out, listed, remember_readings

from relextract.detection.items import ItemFinder, shipped_finder
from relextract.detection.tagger import Tagger
from relextract.evaluation.minutes import score_minutes
from relextract.training.building import UNSEEN, held_back, tag_all, with_decoding
from relextract.training.fit_tagger import ROUNDS_IN_EPOCH

ROUNDS = (1, 2, 4)


def main(corpus: str, work: str, picture: str, meetings: str | None = None) -> None:
    """`meetings` is the number that the first epoch read, if not that of the shipped tagger."""
    unseen = left_out(corpus)
    finder, working = ItemFinder.load(Path(work) / UNSEEN), [m for m in unseen if m.group == "working"]
    total = int(meetings or len(shipped_finder().trained_on - held_back(LABELS.parent)) - len(unseen))
    curves: dict[str, list[float]] = {}
    remember_readings()
    for number in ROUNDS:
        tagged = tag_all(Tagger.load(Path(work) / f"tagger/round-{number}"), working, Path(work))
        for row in score_minutes("", working, listed(tagged, *with_decoding(finder, tagged))):
            curves.setdefault(f"{row[2]}, found", []).append(row[6])
            curves.setdefault(f"{row[2]}, stated", []).append(row[10])
    figure, axes = plt.subplots(figsize=(5.5, 3.2), layout="constrained")
    for name, scores in curves.items():
        print(name, *(f"{score:.2f}" for score in scores))
        style = "o-" if name.endswith("stated") else "o--"
        colour = "C0" if name.startswith("decisions") else "C1"
        axes.plot([total * n // ROUNDS_IN_EPOCH for n in ROUNDS], scores, style, color=colour, label=name)
    axes.set(xlabel="Labelled meetings, each read once", ylabel="F in working meetings", xlim=0, ylim=0)
    axes.legend(frameon=False, fontsize="small")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
