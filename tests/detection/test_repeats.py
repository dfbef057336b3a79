"""Which items are one, and which only sound alike."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import relextract
from relextract import Meeting, Utterance
from relextract.detection.repeats import clusters


def summarized(*lines, **options):
    turns = (line.partition(": ") for line in lines)
    utterances = (Utterance(f"u{n}", who, None, None, text) for n, (who, _, text) in enumerate(turns))
    return relextract.summarize(Meeting("m", tuple(utterances)), **options)


@pytest.mark.parametrize("motion", ["approve subject to a final inspection", "accept the staff report"])
def test_one_formula_moved_for_three_matters_makes_three_decisions(motion):
    names = ("Heron Tavern", "Copper Kettle", "Larkspur Deli")
    talk = [
        line
        for name in names
        for line in (
            f"Chair: The next application is a patio licence for {name}.",
            f"Ray: I move to {motion}.",
            "Dot: Second.",
            "Chair: All in favor? The motion carries.",
        )
    ]
    decisions = summarized(*talk, min_confidence=0.2).decisions
    assert len(decisions) == 3
    assert all(name in each.text for name, each in zip(names, decisions, strict=True))


def test_a_motion_that_is_restated_after_a_debate_is_listed_once():
    debate = [
        f"Dot: The boiler broke down in week {week}, and the hall was cold again." for week in range(2, 14)
    ]
    result = summarized(
        "Ray: I move that we replace the boiler in the village hall.",
        "Dot: Second.",
        *debate,
        "Chair: So the motion is to replace the village hall boiler.",
        "Chair: All in favor? The motion carries.",
    )
    (decision,) = result.decisions
    assert "boiler" in decision.text and {"u0", "u15"} <= {line.id for line in decision.evidence}


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from(list(combinations(range(6), 2))), st.floats(0, 1), min_size=8))
def test_clusters_hold_each_place_once_and_no_two_that_were_not_paired(chances):
    found = clusters(6, chances)
    assert sorted(place for members in found for place in members) == list(range(6))
    assert all(pair in chances for members in found for pair in combinations(members, 2))


def test_a_place_joins_the_likelier_cluster():
    assert clusters(3, {(0, 1): 0.1, (0, 2): 0.6, (1, 2): 0.9}) == [[0], [1, 2]]
