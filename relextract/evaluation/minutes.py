"""`evaluate --end-to-end` on labelled minutes: found and stated F, by group and kind."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

import numpy as np

from relextract.corpora.meeting import Meeting, Utterance
from relextract.corpora.minutes import Minutes
from relextract.corpora.speech import clean_speech
from relextract.evaluation.finding_baselines import PICKS, keyword_picks
from relextract.llm import LanguageModel
from relextract.metrics.minutes import MOST_WORDS, SECONDS, count, pooled_f
from relextract.records.decisions import Decision
from relextract.resources.progress import progress

Lister = Callable[[Meeting], Sequence[Decision]]
NOTE = (
    f"An item is found if its anchor starts within {SECONDS:.0f} s of a labelled one of its kind, and stated "
    f"if it also has that outcome and holds its facts in at most {MOST_WORDS} words. Listed leaves out "
    "matches of minor items. Intervals resample meetings, and words is the median. The baselines quote "
    f"whole utterances: keyword search picks {PICKS} a meeting."
)
HEADER = (
    "system",
    "group",
    "kind",
    "meetings",
    "gold",
    "listed",
    "found F",
    "found 95%",
    "stated P",
    "stated R",
    "stated F",
    "stated 95%",
    "words",
)


def standard_listers(llm: LanguageModel | None = None) -> dict[str, Lister]:
    """`summarize`, with `llm` if given and without, the detector of release 1.0.0, and keyword search."""
    from relextract.detection import Detector, find_decisions
    from relextract.pipeline import Summarizer

    summarizer, detector = Summarizer(), Detector.load()
    asking = Summarizer(llm=llm)
    return {
        **({llm.label: lambda meeting: asking(meeting).items} if llm else {}),
        "summarize": lambda meeting: summarizer(meeting).items,
        "detector 1.0.0": lambda meeting: [
            _quoted(f.anchor) for f in find_decisions(meeting, detector=detector)
        ],
        "keyword": lambda meeting: [_quoted(utterance) for utterance in keyword_picks(meeting)],
    }


def _quoted(utterance: Utterance) -> Decision:
    return Decision(clean_speech(utterance.text).text, 1.0, utterance, (utterance,))


def list_items(meetings: Sequence[Minutes], lister: Lister, name: str) -> list[Sequence[Decision]]:
    """The lister is given words, speakers and times only."""
    return [lister(minutes.meeting.unannotated()) for minutes in progress(meetings, name)]


def score_minutes(
    name: str, meetings: Sequence[Minutes], listed: Sequence[Sequence[Decision]], seed: int = 0
) -> list[list[Any]]:
    """Rows under `HEADER`: each kind that the system lists, for each group and for all."""
    groups = sorted({minutes.group for minutes in meetings})
    kinds = ["decision", *({item.kind for items in listed for item in items} - {"decision"})]
    rows = []
    for kind in kinds:
        for group in [*groups, "all"] if len(groups) > 1 else groups:
            part = [
                (m, items) for m, items in zip(meetings, listed, strict=True) if group in (m.group, "all")
            ]
            found, stated = (
                [count(items, m.items, kind, stated=strict) for m, items in part] for strict in (False, True)
            )
            right, reported, gold = np.sum(stated, axis=0).tolist()
            lengths = [len(item.text.split()) for _, items in part for item in items if item.kind == kind]
            rows.append(
                [
                    *(name, group, f"{kind}s", len(part), gold, reported, *_shown(*pooled_f(found, seed))),
                    *(right / max(reported, 1), right / max(gold, 1), *_shown(*pooled_f(stated, seed))),
                    round(median(lengths)) if lengths else None,
                ]
            )
    return rows


def _shown(f: float, interval: tuple[float, float] | None) -> tuple[float, str | None]:
    return f, interval and f"{interval[0]:.2f}-{interval[1]:.2f}"
