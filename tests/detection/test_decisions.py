"""`find_decisions` on small model-written meetings that are in none of its training data."""

import pytest

from relextract import Meeting, Utterance
from relextract.detection import find_decisions

OPENING = ["Ada: The ferry figures are in.", "Bo: How were they?", "Ada: A little down on last summer."]


def decisions(*lines, **options):
    turns = (line.partition(": ") for line in [*OPENING, *lines, "Ada: Thanks, everyone."])
    utterances = (Utterance(f"u{n}", who, None, None, text) for n, (who, _, text) in enumerate(turns))
    return find_decisions(Meeting("m", tuple(utterances)), **options)


def anchors(*lines, **options):
    return [found.anchor.text for found in decisions(*lines, **options)]


MOTION = ["Bo: I move that we buy a second ticket machine.", "Cy: Second.", "Ada: All in favour?", "Bo: Aye."]


def test_only_a_motion_that_carries_is_a_decision():
    assert anchors(*MOTION, "Ada: That is carried.") == ["I move that we buy a second ticket machine."]
    assert anchors(*MOTION, "Ada: The motion fails, one to three.") == []


def test_a_rejected_proposal_is_no_decision():
    assert (
        anchors("Bo: What if we add a night sailing?", "Cy: No, we haven't the crew.", "Bo: Fair point.")
        == []
    )


def test_a_proposal_and_its_summing_up_are_one_decision():
    found = anchors(
        "Bo: I think we should lower the car fare.", "Cy: Good idea.", "Ada: So we'll lower the car fare."
    )
    assert len(found) == 1


def test_a_reversed_decision_is_reported_as_it_finally_stood():
    (anchor,) = anchors(
        "Ada: So we'll start the summer timetable in May.",
        "Bo: Agreed.",
        "Cy: The café has a new cook, by the way.",
        "Bo: Hang on, can we go back to the timetable?",
        "Bo: The boat is in dry dock until June.",
        "Ada: Then we'll start the summer timetable in July instead.",
        "Cy: Fine by me.",
    )
    assert "July" in anchor


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("run the summer timetable from May", "run it from July"),
        ("start the summer timetable in May", "start in July"),
    ],
)
def test_a_reversal_spares_the_decision_just_before_it(first, last):
    found = anchors(
        f"Ada: So we'll {first}.",
        "Bo: Agreed.",
        "Ada: And we will not sell alcohol in the café.",
        "Cy: Good.",
        "Bo: Sorry, I need to reopen the timetable, the boat is in dry dock until June.",
        f"Ada: Then we'll {last} instead.",
        "Cy: Fine by me.",
    )
    assert found == ["And we will not sell alcohol in the café.", f"Then we'll {last} instead."]


def test_a_motion_to_adjourn_is_no_decision():
    assert anchors("Bo: I move we adjourn.", "Cy: Second.", "Ada: All in favour?", "Ada: Carried.") == []


CHAT = [f"Cy: On day {day} the crossing took a little longer than it usually does." for day in range(300)]


@pytest.mark.parametrize("what", ["start the summer timetable in May", "run the summer timetable from May"])
def test_a_plain_decision_in_a_long_meeting_is_listed_by_default(what):
    assert f"So we'll {what}." in anchors(*CHAT[:150], f"Ada: So we'll {what}.", "Bo: Agreed.", *CHAT[150:])


def in_a_long_meeting(*lines):
    decided = ["Ada: So we'll run the summer timetable from May.", "Bo: Agreed."]
    standing = decisions(*CHAT[:150], *decided, *CHAT[150:], *lines, "Cy: Fine by me.", min_confidence=0)
    return " ".join(utterance.text for found in standing for utterance in found.content)


@pytest.mark.parametrize(
    "aside", ["Let me go back to my slides.", "We can revisit the summer timetable as soon as it has run."]
)
def test_looking_back_in_a_long_meeting_reverses_nothing(aside):
    found = in_a_long_meeting(
        f"Bo: {aside}", "Bo: The summer timetable is a long one.", "Ada: So we'll buy a new printer."
    )
    assert "May" in found


def test_a_decision_is_reversed_in_a_long_meeting_too():
    found = in_a_long_meeting(
        "Bo: Can we go back to the timetable?", "Ada: Then we'll run the summer timetable from July instead."
    )
    assert "July" in found
    assert "May" not in found


def test_running_the_meeting_is_no_decision():
    step = "Okay, so we'll move on to the next item."
    assert step not in anchors(f"Ada: {step}", "Bo: Sounds good.", min_confidence=0)


def test_a_found_decision_has_a_distribution_over_acts_for_each_utterance():
    (found,) = decisions(*MOTION, "Ada: That is carried.")
    assert found.content[0] == found.anchor
    assert found.acts.keys() == found.weights.keys() == {u.id for u in found.document.utterances}
    assert all(sum(acts.values()) == pytest.approx(1, abs=1e-5) for acts in found.acts.values())
