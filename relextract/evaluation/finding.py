"""Scores the whole product from raw words: which decisions it finds, and how it words them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from relextract.corpora.meeting import Corpus, Meeting, Utterance
from relextract.corpora.speech import clean_speech
from relextract.evaluation.finding_baselines import PICKS, keyword_picks, random_picks
from relextract.llm import LanguageModel
from relextract.metrics.anchors import LINK_SECONDS, LISTED_SECONDS, gold_decisions, match_anchors
from relextract.metrics.minutes import pooled_f
from relextract.metrics.rouge import Rouge, Score
from relextract.records.decisions import MeetingDecisions
from relextract.resources.errors import InputError
from relextract.resources.progress import progress

PRODUCT = "summarize"
_METRICS = ("rouge-1", "rouge-2")


@dataclass(frozen=True)
class MeetingResult:
    """One system on one meeting. `rouge` is empty for a meeting that has no gold decision."""

    meeting: str
    right: int
    reported: int
    gold: int
    rouge: dict[str, Score]


@dataclass(frozen=True)
class FindingScores:
    """One system on many meetings."""

    meetings: tuple[MeetingResult, ...] = field(repr=False)

    @property
    def counts(self) -> tuple[int, int, int]:
        """Right, reported and gold decisions, pooled over the meetings."""
        right, reported, gold = np.sum([(m.right, m.reported, m.gold) for m in self.meetings], 0).tolist()
        return right, reported, gold

    @property
    def finding(self) -> Score:
        right, reported, gold = self.counts
        return Score.of(right / max(reported, 1), right / max(gold, 1))

    def interval(self, seed: int = 0) -> tuple[float, float] | None:
        """The 95% bootstrap interval of F over meetings; None for a single meeting."""
        return pooled_f([(m.right, m.reported, m.gold) for m in self.meetings], seed)[1]

    def rouge(self, metric: str) -> Score:
        """Precision and recall averaged over the meetings with gold decisions, and their harmonic mean."""
        scores = [m.rouge[metric][:2] for m in self.meetings if m.rouge]
        return Score.of(*np.mean(scores or [(0, 0)], axis=0).tolist())

    def to_json(self, seed: int = 0) -> dict[str, Any]:
        return {
            "meetings": len(self.meetings),
            **dict(zip(("right", "reported", "gold"), self.counts, strict=True)),
            "finding": {**self.finding._asdict(), "f_interval": self.interval(seed)},
            **{metric: self.rouge(metric)._asdict() for metric in _METRICS},
        }


@dataclass(frozen=True)
class FindingResults:
    """Scores by system. `trained_on` lists the scored meetings whose labels the shipped models have seen."""

    systems: dict[str, FindingScores]
    trained_on: tuple[str, ...]
    seed: int

    @property
    def notes(self) -> list[str]:
        notes = [
            f"A decision is right if its anchor starts within {LINK_SECONDS:.0f} s of an utterance linked "
            f"to a gold decision ({LISTED_SECONDS:.0f} s of a listed time), one to one. ROUGE compares all "
            f"of a meeting's decisions with all of its gold ones. The baselines pick {PICKS} utterances "
            "a meeting."
        ]
        if self.trained_on:
            total = len(self.systems["keyword"].meetings)
            notes.append(
                f"(seen): the detector was trained or calibrated on {len(self.trained_on)} of these {total} "
                "meetings, so this row overstates how well it does on new ones."
            )
        return notes

    def rows(self) -> tuple[list[str], list[list[str | int | float | None]]]:
        """A header, and one row for each system."""
        header = ["system", "meetings", "reported", "right", "gold", "precision", "recall", "F", "F 95%"]
        rows: list[list[str | int | float | None]] = []
        for name, scores in self.systems.items():
            (right, reported, gold), interval = scores.counts, scores.interval(self.seed)
            label = f"{name} (seen)" if name == PRODUCT and self.trained_on else name
            span = interval and f"{interval[0]:.2f}-{interval[1]:.2f}"
            rouge = [scores.rouge(metric).f for metric in _METRICS]
            rows.append([label, len(scores.meetings), reported, right, gold, *scores.finding, span, *rouge])
        return [*header, "ROUGE-1 F", "ROUGE-2 F"], rows

    def to_json(self) -> dict[str, Any]:
        systems = {name: scores.to_json(self.seed) for name, scores in self.systems.items()}
        return {"systems": systems, "trained_on": list(self.trained_on)}


def score_meeting(meeting: Meeting, reported: Sequence[tuple[Utterance, str]]) -> MeetingResult:
    """Score the anchors and texts that a system reported against the meeting's gold decisions."""
    right = sum(match_anchors(meeting, [anchor for anchor, _ in reported]))
    reference = "\n".join(sentence.text for sentence in meeting.summary if sentence.section == "decisions")
    rouge = Rouge().score("\n".join(text for _, text in reported), reference) if reference else {}
    return MeetingResult(meeting.id, right, len(reported), len(gold_decisions(meeting)), rouge)


def evaluate_end_to_end(
    corpus: Corpus,
    *,
    seed: int = 0,
    summarizer: Callable[[Meeting], MeetingDecisions] | None = None,
    llm: LanguageModel | None = None,
) -> FindingResults:
    """Score `summarizer`, by default the shipped one, and two baselines on words, speakers and times alone.

    Where the shipped detector has seen only some of the meetings, the rest also get a row of their own.
    So does the shipped summarizer with `llm`.
    """
    meetings = [meeting for meeting in corpus.meetings if meeting.labelled]
    if not any(gold_decisions(meeting) for meeting in meetings):
        raise InputError(f"{corpus.name}: no meeting has gold decisions to score against")
    seen: frozenset[str] = frozenset()
    if summarizer is None:
        from relextract.detection.items import shipped_finder
        from relextract.pipeline import Summarizer

        summarizer, seen = Summarizer(), shipped_finder().trained_on

    results: dict[str, list[MeetingResult]] = {PRODUCT: [], "keyword": [], "random": []}
    for meeting in progress(meetings, "Finding decisions"):
        raw = meeting.unannotated()
        reported = [(decision.anchor, decision.text) for decision in summarizer(raw).decisions]
        results[PRODUCT].append(score_meeting(meeting, reported))
        for name, picks in (("keyword", keyword_picks(raw)), ("random", random_picks(raw, seed))):
            results[name].append(score_meeting(meeting, [(u, clean_speech(u.text).text) for u in picks]))

    if llm is not None:
        from relextract.pipeline import Summarizer

        asking = Summarizer(llm=llm)
        results[llm.label] = [
            score_meeting(meeting, [(d.anchor, d.text) for d in asking(meeting.unannotated()).decisions])
            for meeting in progress(meetings, llm.label)
        ]

    unseen = [result for result in results[PRODUCT] if result.meeting not in seen]
    if 0 < len(unseen) < len(meetings):
        results[f"{PRODUCT}, unseen only"] = unseen
    systems = {name: FindingScores(tuple(scored)) for name, scored in results.items()}
    return FindingResults(systems, tuple(m.id for m in meetings if m.id in seen), seed)
