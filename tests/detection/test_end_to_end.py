import json
from itertools import permutations
from random import Random

import pytest

from relextract.corpora.meeting import Corpus, Meeting, SummarySentence, Utterance
from relextract.detection.items import shipped_finder
from relextract.evaluation.finding import evaluate_end_to_end
from relextract.evaluation.finding_baselines import keyword_picks, random_picks
from relextract.metrics.anchors import gold_decisions, is_near, match_anchors
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.resources.errors import InputError


def meeting_with(name="m", linked=(), listed=()):
    """One utterance a second, whose index is its start."""
    utterances = tuple(
        Utterance(str(t), "A", t, None, f"Paint the fence green {t}.", role="PM") for t in range(200)
    )
    summary = [SummarySentence(f"a{t}", "decisions", "Paint the fence.", (str(t),)) for t in linked]
    summary += [SummarySentence(f"b{t}", "decisions", "Paint the fence.", time=t) for t in listed]
    return Meeting(name, utterances, tuple(summary), labelled=True)


@pytest.mark.parametrize(
    ("gold", "start", "right"),
    [
        ("linked", 85, True),
        ("linked", 115, True),
        ("linked", 116, False),
        ("listed", 40, True),
        ("listed", 39, False),
    ],
)
def test_tolerances(gold, start, right):
    meeting = meeting_with(**{gold: [100]})
    assert match_anchors(meeting, [meeting.utterances[start]]) == [right]


def test_matching_is_as_large_as_enumeration_finds():
    random = Random(0)
    for _ in range(40):
        meeting = meeting_with(linked=random.sample(range(100), 4))
        anchors = random.sample(meeting.utterances[:100], 4)
        best = max(
            sum(is_near(meeting, anchor, gold) for anchor, gold in zip(anchors, order, strict=True))
            for order in permutations(gold_decisions(meeting))
        )
        assert sum(match_anchors(meeting, anchors)) == best


def test_figures_are_pooled_over_meetings_with_and_without_decisions():
    def summarizer(meeting):
        assert not meeting.summary and meeting.utterances[0].role is None
        anchors = meeting.utterances[50:52]
        return MeetingDecisions(meeting, tuple(Decision("Paint the fence.", 1, u, (u,)) for u in anchors))

    corpus = Corpus("c", (meeting_with("a", linked=[50, 150]), meeting_with("b")))
    results = evaluate_end_to_end(corpus, summarizer=summarizer)
    scores = results.systems["summarize"]
    assert scores.counts == (1, 4, 2)
    assert scores.finding == pytest.approx((1 / 4, 1 / 2, 1 / 3))
    assert scores.rouge("rouge-1").f == 1
    header, rows = results.rows()
    assert [row[0] for row in rows] == ["summarize", "keyword", "random"]
    assert {len(row) for row in rows} == {len(header)}
    assert json.loads(json.dumps(results.to_json()))["systems"]["random"]["reported"] == 10


def test_meetings_that_the_detector_was_trained_on_are_marked(example):
    first, second = example.meetings[:2]
    seen = Meeting(min(shipped_finder().trained_on), first.utterances, first.summary, labelled=True)
    results = evaluate_end_to_end(Corpus("c", (seen, second)))
    assert [row[:2] for row in results.rows()[1] if "summarize" in row[0]] == [
        ["summarize (seen)", 2],
        ["summarize, unseen only", 1],
    ]
    assert "1 of these 2" in results.notes[-1]


def test_a_corpus_without_gold_decisions_is_refused():
    with pytest.raises(InputError, match="calls: no meeting has gold decisions"):
        evaluate_end_to_end(Corpus("calls", (meeting_with().unannotated(),)))


def test_baselines():
    meeting = meeting_with()
    assert random_picks(meeting, 1) == random_picks(meeting, 1) != random_picks(meeting, 2)
    decided = Utterance("x", "A", 200, None, "So we’ve decided on the green paint.")
    assert keyword_picks(Meeting("m", (*meeting.utterances, decided))) == [decided]
