"""Finding in the model-written test meetings, and how true the confidence is in real ones.

python benchmarks/finding.py [CORPUS ...]

Of each corpus, only the meetings that the shipped detector has never seen are scored.
"""

import sys
from itertools import pairwise
from pathlib import Path

from relextract.corpora import Corpus, load_corpus
from relextract.detection import Detector, find_decisions
from relextract.detection.training.exchanges import read_exchanges
from relextract.evaluation.end_to_end import end_to_end_results
from relextract.metrics.anchors import match_anchors

EXCHANGES = Path(__file__).resolve().parents[1] / "data" / "exchanges" / "test"
BINS = (0.1, 0.2, 0.4, 0.7, 1.0)


def print_calibration(sources: list[str]) -> None:
    detector, outcomes = Detector.load(), []
    for meeting in (meeting for source in sources for meeting in load_corpus(source).meetings):
        if meeting.labelled and meeting.id not in detector.trained_on:
            found = find_decisions(meeting.unannotated(), min_confidence=BINS[0], detector=detector)
            found.sort(key=lambda decision: -decision.confidence)
            right = match_anchors(meeting, [decision.anchor for decision in found])
            outcomes += zip((decision.confidence for decision in found), right, strict=True)
    print("| Confidence | Decisions | Mean confidence | Right |\n| --- | ---: | ---: | ---: |")
    for low, high in pairwise(BINS):
        if inside := [(confidence, hit) for confidence, hit in outcomes if low <= confidence < high]:
            mean, share = (sum(column) / len(inside) for column in zip(*inside, strict=True))
            print(f"| {low} to {high} | {len(inside)} | {mean:.2f} | {share:.2f} |")


if __name__ == "__main__":
    meetings = tuple(exchange.to_meeting() for exchange in read_exchanges(EXCHANGES))
    print(end_to_end_results(Corpus("exchanges", meetings)).render("markdown"))
    print_calibration(sys.argv[1:])
