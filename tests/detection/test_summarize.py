"""`summarize` on the model-written faults, which trained nothing, and on real meetings."""

from dataclasses import replace
from pathlib import Path

import pytest

import relextract
from relextract import Meeting, Utterance
from relextract.corpora.minutes import read_minutes
from relextract.detection import find_decisions
from relextract.detection.items import shipped_finder
from relextract.metrics.minutes import count, pooled_f

FAULTS = Path(__file__).with_name("faults")
ADOPTED = {
    "five-grants": ["500 scouts", "800 library", "250 food", "1200 youth", "300 choir"],
    "two-budgets": ["marketing 20,000", "travel 5,000"],
    "two-offices": ["Leeds May", "Bristol June"],
    "bid-number": ["bid_No._3"],
    "ordinance-number": ["Ordinance_No._2024-15"],
    "units": ["5_um 100_Ah"],
    "condition": ["legal_objects Monday"],
    "counter-offer": ["150_chairs -200"],
    "haggled-down": ["two_interns -three"],
    "moved-date": ["party June -April"],
    "call-centre": ["call_centre"],
    **{name: [] for name in ("vote-counted", "rescinded", "turned-down", "joke", "not-decided")},
}
"""For each decision, the phrases that it must hold, and after a minus those that it must not."""


@pytest.fixture(scope="module")
def summarizer():
    return relextract.Summarizer()


def meeting_of(*lines):
    turns = (line.partition(": ") for line in lines)
    return Meeting(
        "m", tuple(Utterance(f"u{n}", who, None, None, text) for n, (who, _, text) in enumerate(turns))
    )


@pytest.mark.parametrize("name", ADOPTED)
def test_faults(summarizer, name):
    texts = [each.text for each in summarizer(relextract.read_transcript(FAULTS / f"{name}.txt")).decisions]
    assert len(texts) == len(ADOPTED[name]), texts
    for text, phrases in zip(texts, ADOPTED[name], strict=True):
        for phrase in phrases.split():
            assert (phrase.lstrip("-").replace("_", " ") in text) != phrase.startswith("-"), text


def test_a_lost_vote_is_listed_as_rejected(summarizer):
    (lost,) = summarizer(relextract.read_transcript(FAULTS / "vote-counted.txt")).rejected
    assert "playing field" in lost.text


def test_a_worst_case_keeps_its_condition(summarizer):
    result = summarizer(relextract.read_transcript(FAULTS / "worst-case.txt"))
    assert [item.text for item in result.items if "worst case" not in item.text] == []


COUNCIL = (
    "Chair: Is there a motion to approve the minutes of the last meeting?",
    "Ray: So moved.",
    "Dot: Second.",
    "Chair: All in favor? The minutes are approved.",
    "Chair: Next is a resolution to award the Quarry Road paving contract to Delmar Construction.",
    "Ray: I move approval.",
    "Dot: Second.",
    "Chair: All in favor? Motion carries.",
    "Dot: I move to postpone the dog park ordinance to the June meeting.",
    "Ray: Second.",
    "Chair: All in favor? It is postponed.",
    "Chair: Dot, can you send the signed contract to the county by Friday?",
    "Dot: Yes, I will.",
)


def test_every_kind_of_item_goes_to_its_list(summarizer):
    result = summarizer(meeting_of(*COUNCIL))
    (adopted,), (deferred,), (action,) = result.decisions, result.deferred, result.actions
    assert "Quarry Road" in adopted.text and "dog park" in deferred.text
    assert (action.kind, action.outcome, action.owner, action.due) == ("action", None, "Dot", "by Friday")


def test_procedure_is_listed_only_when_asked_for():
    result = relextract.Summarizer(procedure=True)(meeting_of(*COUNCIL))
    assert ["minutes" in each.text for each in result.decisions] == [True, False]
    assert [each.procedure for each in result.decisions] == [True, False]


def test_asking_for_procedure_changes_no_other_item(summarizer):
    with_procedure = relextract.Summarizer(procedure=True)(meeting_of(*COUNCIL)).items
    assert (
        tuple(each for each in with_procedure if not each.procedure) == summarizer(meeting_of(*COUNCIL)).items
    )


def test_capitals_are_read_and_written_as_ordinary_text(summarizer):
    meeting = meeting_of(*COUNCIL)
    shouted = Meeting("m", tuple(replace(u, speaker=None, text=u.text.upper()) for u in meeting.utterances))
    (adopted,) = summarizer(shouted).decisions
    assert "quarry road paving contract" in adopted.text.lower() and adopted.text[1:].islower()
    assert adopted.anchor.text.isupper()


@pytest.mark.parametrize("texts", [[], [""], ["Um.", "Uh."], ["[SEP] [CLS] [PAD]"], ["word " * 700]])
def test_meetings_without_real_speech_have_no_items(summarizer, texts):
    assert summarizer(meeting_of(*(f"A: {text}" for text in texts))).items == ()


@pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
def test_the_score_on_real_meetings_stays_above_its_floor(summarizer, shared_file):
    meetings = read_minutes(shared_file("minutes/meetings.zip"), split="navajo-planning")
    assert shipped_finder().trained_on.isdisjoint(minutes.meeting.id for minutes in meetings)
    counts = [count(summarizer(m.meeting).items, m.items, "decision", stated=True) for m in meetings]
    assert pooled_f(counts)[0] >= 0.5


def test_no_meeting_that_measures_the_models_trained_them(ami):
    seen = shipped_finder().trained_on
    assert seen.isdisjoint(meeting.id for meeting in ami.subset("test").meetings)
    tests = ("Bmr", "acdt", "navajo", "seattle", "portland", "ietf", "cardano", "student", "ami-test")
    assert len(seen) > 300 and not any(name.startswith(tests) for name in seen)


def test_a_decision_is_found_deep_inside_one_long_utterance(summarizer):
    report = " ".join(f"Visitors in week {week} were much as they were a year ago." for week in range(1, 53))
    motion = "I move that we buy the oak bus shelter for $6,200."
    meeting = meeting_of(f"Ana: {report} {motion}", "Bo: Second.", "Cy: All in favour? That carries.")
    (decision,) = summarizer(meeting).decisions
    assert "oak bus shelter for $6,200" in decision.text
    (found,) = find_decisions(meeting)
    assert decision.anchor == found.anchor == meeting.utterances[0]
    assert set(decision.evidence) | set(found.content) <= set(meeting.utterances)
