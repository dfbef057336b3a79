from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
import torch

from relextract.corpora.meeting import Corpus, Meeting, SummarySentence, Utterance
from relextract.detection import Act, Detector, find_decisions
from relextract.detection.acts import Role
from relextract.detection.training import fit_decoding
from relextract.detection.training.building import Schedule, train_detector
from relextract.detection.training.exchanges import read_exchanges
from relextract.detection.training.frames import FRAMED
from relextract.detection.training.labels import Label, read_labels
from relextract.detection.training.sources import Talks, gather_talks
from relextract.detection.training.stitching import Described, Stitcher
from relextract.detection.training.talk import talk_from_exchange, talk_from_meeting
from relextract.detection.training.variation import as_captions
from relextract.resources.errors import InputError

DATA = Path(__file__).resolve().parents[2] / "data"
ROOF = """=== roof | parish council
Gail: So we've had, um, three quotes.
Ray: I move we accept the Harlow bid. {P1}
Dot: Second. {U1}
Gail: That carries. {C1}
=1 Accept the Harlow bid.

=== gutters | parish council
Ray: Could we do the gutters? {R}
Dot: Not this year. {N}
"""


def exchanges_of(text, folder):
    (folder / "some.txt").write_text(text, encoding="utf-8")
    return read_exchanges(folder)


def test_an_exchange_becomes_a_labelled_meeting(tmp_path):
    roof, gutters = exchanges_of(ROOF, tmp_path)
    assert [(s.text, s.utterances) for s in roof.to_meeting().summary] == [
        ("Accept the Harlow bid.", ("u2",))
    ]
    rejected = talk_from_exchange(gutters).examples[0]
    assert (rejected.act, rejected.role, rejected.content) == (Act.PROPOSAL, Role.REJECTED, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("{U1}", "{X}", "some.txt, line 4"), ("{P1}", "{P2}", "roof: each decision"), (" {P1}", "", "P or D")],
)
def test_a_faulty_exchange_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        exchanges_of(ROOF.replace(old, new), tmp_path)


def test_test_exchanges_are_apart_from_training_ones():
    names = [e.id for part in ("train", "dev", "test") for e in read_exchanges(DATA / "exchanges" / part)]
    assert len(set(names)) == len(names)


def test_labels_give_a_role_and_a_worth_and_a_faulty_one_is_named(tmp_path):
    path = tmp_path / "some.txt"
    path.write_text("call D3 u1 u2\ncall U u3\nother R u1\n", encoding="utf-8")
    stated = Label(Role.STATEMENT, 1)
    assert read_labels(tmp_path) == {
        "call": {"u1": stated, "u2": stated, "u3": Label(Role.UPTAKE, None)},
        "other": {"u1": Label(Role.REJECTED, 0)},
    }
    path.write_text("call D3 u1\ncall D4 u2\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"some\.txt, line 2"):
        read_labels(tmp_path)


def test_labelled_utterances_are_in_training_meetings_only(ami):
    labels = read_labels(DATA / "decision_acts")
    assert not any(name.startswith(("Bmr", "acdt")) for name in labels)
    for meeting in (meeting for meeting in ami.meetings if meeting.id in labels):
        assert meeting.split == "train"
        assert set(labels[meeting.id]) <= {utterance.id for utterance in meeting.utterances}


def test_a_rough_time_leaves_its_neighbourhood_unknown_unless_labelled():
    utterances = tuple(Utterance(f"u{t}", "A", t, None, "Some words.") for t in (0, 90, 100, 110))
    meeting = Meeting("call", utterances, (SummarySentence("s", "decisions", "x", time=100),), labelled=True)
    talk = talk_from_meeting("zoom", meeting, {"u100": Label(Role.STATEMENT, 1), "u110": Label(Role.NONE, 0)})
    assert [example.content for example in talk.examples] == [False, None, True, False]


def test_meetings_that_measure_the_detector_are_never_gathered():
    kinds = [("train", "ES1"), ("validation", "ES2"), ("test", "ES3"), (None, "Bmr"), (None, "acdt")]
    meetings = tuple(
        Meeting(series, (), labelled=True, split=split, series=series) for split, series in kinds
    )
    training, held_out, _ = gather_talks([Corpus("ami", meetings)], DATA, seed=0)
    assert [[t.meeting.id for t in part if t.domain == "ami"] for part in (training, held_out)] == [
        ["ES1"],
        ["ES2"],
    ]
    assert not any(talk.meeting.id.startswith(FRAMED) for talk in held_out)


def test_stitching_turns_outcomes_around_together_with_their_replies(tmp_path):
    talks = [talk_from_exchange(exchange) for exchange in exchanges_of(ROOF, tmp_path)]
    stitcher = Stitcher([[Described(e, torch.zeros(1)) for e in talk.examples] for talk in talks], seed=0)
    lines = [line.example for line in stitcher.meeting(400) if line.example.role not in (Role.NONE, None)]
    outcomes = {(a.text, a.role, b.role) for a, b in pairwise(lines) if a.act is Act.PROPOSAL}
    proposals = ("I move we accept the Harlow bid.", "Could we do the gutters?")
    fates = ((Role.PROPOSAL, Role.UPTAKE), (Role.REJECTED, Role.REJECTION))
    assert outcomes == {(text, *fate) for text in proposals for fate in fates}


def test_captions_keep_every_word_and_the_decision(tmp_path):
    examples = talk_from_exchange(exchanges_of(ROOF, tmp_path)[0]).examples
    for seed in range(20):
        captions = as_captions(examples, Random(seed))
        assert " ".join(c.text for c in captions).endswith(
            "i move we accept the harlow bid second that carries"
        )
        assert [c.role for c in captions if c.content] == [Role.PROPOSAL]


def test_a_tiny_training_run_gives_a_detector_that_can_be_saved_and_used(example, tmp_path, monkeypatch):
    monkeypatch.setattr(fit_decoding, "_STITCHED_MEETINGS", 3)
    exchanges = [talk_from_exchange(e) for e in read_exchanges(DATA / "exchanges" / "train")[:16]]
    real = [talk_from_meeting("ami", meeting, {}) for meeting in example.meetings[:3]]
    state = torch.get_rng_state()
    train_detector(Talks(exchanges + real[:2], real[2:], exchanges), Schedule(1, 2, 1, 1), seed=0).save(
        tmp_path
    )
    assert torch.equal(state, torch.get_rng_state())
    detector = Detector.load(tmp_path)
    assert detector.trained_on == {meeting.id for meeting in example.meetings[:3]}
    assert find_decisions(example.meetings[2], min_confidence=0, detector=detector)
