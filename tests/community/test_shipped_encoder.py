from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from relextract.community import CommunityEncoder, evaluate_communities, linked_meetings, omega_index
from relextract.community import encoder as encoder_module
from relextract.community.gold import LinkedMeeting
from relextract.community.plain import features
from relextract.community.plain.linkage import Thresholds, link_communities
from relextract.community.plain.thresholds import matched_f
from relextract.community.plain.timeline import WORDS_A_SECOND, Timeline
from relextract.corpora.meeting import Meeting, Utterance
from relextract.resources.errors import InputError

LINES = [
    "Morning, we only have a couple of minutes.",
    "Let's move the library's opening time to nine from March.",
    "Yes, nine o'clock opening, agreed.",
    "The early visitors will grumble, but there are very few of them these days.",
    "Next is the roof, which leaked again over the weekend.",
    "We got two quotes and one of them was frankly silly.",
    "We will hire Okafor Roofing to replace the gutters.",
    "Good, Okafor for the gutters then.",
    "I can ring them after lunch and ask about dates.",
    "Last thing is the summer, since the posters have to go to print.",
    "Hardly any children came last year, and it cost a fortune.",
    "So we cancel the summer reading festival.",
    "That's everything, thanks all.",
]
CHOSEN = ["u1", "u2", "u6", "u7", "u11"]


def meeting_of(lines, *, timed=True, speakers="AB"):
    utterances = (
        Utterance(f"u{n}", speakers[n % len(speakers)], 4.0 * n if timed else None, None, text)
        for n, text in enumerate(lines)
    )
    return Meeting("library", tuple(utterances))


@pytest.fixture(scope="module")
def encoder():
    return CommunityEncoder.load()


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("speakers", ["AB", [None]])
def test_three_decisions_twenty_seconds_apart_stay_apart(encoder, timed, speakers):
    groups = encoder.group(meeting_of(LINES, timed=timed, speakers=speakers), CHOSEN, task="decisions")
    assert groups == [("u1", "u2"), ("u6", "u7"), ("u11",)]


def test_a_ten_hour_meeting_embeds_only_the_chosen_utterances(encoder, example, monkeypatch):
    chatter = [u.text for meeting in example.meetings for u in meeting.utterances] * 4
    meeting = meeting_of([*chatter, *LINES[:4], *chatter, *LINES[4:9], *chatter, *LINES[9:], *chatter[:1500]])
    ids = [u.id for u in meeting.utterances if u.text in (LINES[n] for n in (1, 2, 6, 7, 11))]
    embedded, embed = [], features.embed_sentences
    monkeypatch.setattr(features, "embed_sentences", lambda texts: embedded.extend(texts) or embed(texts))
    assert meeting.utterances[-1].start > 36_000
    assert encoder.group(meeting, ids, task="decisions") == [tuple(ids[:2]), tuple(ids[2:4]), (ids[4],)]
    assert len(embedded) == 5


@pytest.mark.parametrize("task", ["summary", "decisions"])
def test_none_one_and_two_utterances(encoder, task):
    meeting = meeting_of(LINES)
    assert encoder.group(meeting, [], task=task) == encoder.group(Meeting("empty", ()), [], task=task) == []
    assert encoder.group(meeting, ["u3", "u3"], task=task) == [("u3",)]
    assert encoder.group(meeting, ["u7", "u6"], task=task) == [("u6", "u7")]


def test_two_unrelated_decisions_alone_are_two_groups(encoder):
    assert encoder.group(meeting_of(LINES), ["u1", "u11"], task="decisions") == [("u1",), ("u11",)]


@pytest.mark.parametrize("lines", [["", "", ""], ["um", "…", "会議"], ["Same words."] * 3])
def test_utterances_without_usable_words_are_still_grouped(encoder, lines):
    meeting, ids = meeting_of(lines), ["u0", "u1", "u2"]
    assert np.isfinite(encoder.energies(meeting, ids)[np.triu_indices(3, 1)]).all()
    assert set().union(*encoder.group(meeting, ids)) == set(ids)


def test_unknown_ids_and_tasks_are_named(encoder):
    with pytest.raises(InputError, match="library has no utterance 'u99'"):
        encoder.group(meeting_of(LINES), ["u99"])
    with pytest.raises(InputError, match="choose from summary, decisions"):
        encoder.group(meeting_of(LINES), [], task="topics")


def test_energies_follow_the_order_given_and_ignore_annotations(encoder, example):
    meeting, ids = example.meetings[0], ["u21", "u9", "u13"]
    labelled = replace(
        meeting, utterances=tuple(replace(u, role="PM", topic="x") for u in meeting.utterances)
    )
    np.testing.assert_array_equal(
        encoder.energies(labelled, ids)[::-1, ::-1], encoder.energies(meeting.unannotated(), ids[::-1])
    )


def test_decisions_of_short_meetings_in_other_domains_are_recovered(encoder, example):
    scores = [
        omega_index(
            encoder.group(m.meeting, m.utterances, task="decisions"),
            [s.utterances for s in m.meeting.linked("decisions")],
        )
        for m in linked_meetings(example.meetings, "decisions")
    ]
    assert np.mean(scores) > 0.8


def test_missing_and_repeated_times_are_estimated_from_words():
    starts = [None, 10.0, 10.0, None, 40.0, None]
    meeting = Meeting("m", tuple(Utterance(str(n), None, t, None, "a b c") for n, t in enumerate(starts)))
    step = 3 / WORDS_A_SECOND
    assert Timeline.of(meeting).seconds == pytest.approx([10 - step, 10, 20, 30, 40, 40 + step])


def test_an_utterance_close_to_two_groups_joins_both():
    energies = np.full((5, 5), 4, np.float32)
    energies[:2, :2] = energies[3:, 3:] = -4
    energies[2] = energies[:, 2] = [-2, -2, 0, -1, -1]
    np.fill_diagonal(energies, -np.inf)
    assert link_communities(energies, Thresholds(0.5, 0.6)) == [(0, 1, 2), (2, 3, 4)]
    assert link_communities(energies, Thresholds(0.5, 0.9)) == [(0, 1, 2), (3, 4)]
    assert len(link_communities(energies, Thresholds(0.5, 1), count=3)) == 3


def test_matched_f_counts_unmatched_groups_as_zero():
    gold = LinkedMeeting(meeting_of(["a", "b", "c"]), ("u0", "u1", "u2"), ((0, 1), (2,)))
    precision, recall = 2 / 3, (1 / 2 + 1) / 2
    assert matched_f([gold], [gold.communities]) == 1
    assert matched_f([gold], [[(0,), (1,), (2,)]]) == pytest.approx(2 / (1 / precision + 1 / recall))


def test_the_shipped_weights_are_small_and_never_saw_held_out_meetings(encoder, ami):
    assert sum(f.stat().st_size for f in Path(encoder_module.__file__).with_name("shipped").iterdir()) < 2e6
    training = {meeting.id for meeting in ami.subset("train").meetings}
    assert training <= set(encoder.trained_on)
    assert all(id.startswith("Bro") for id in set(encoder.trained_on) - training)


def test_the_shipped_encoder_beats_position_on_ami_meetings_it_never_saw(ami):
    table = evaluate_communities(ami, split="ES2004", systems=["position", "shipped"], tasks=["all"])
    assert table.scores("shipped")["omega_own"] > table.scores("position")["omega_v"]
    assert "(seen)" not in str(table)
