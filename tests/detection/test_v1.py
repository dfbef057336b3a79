"""The frozen detector of release 1.0.0."""

from functools import cache

import numpy as np
import pytest
import torch

from relextract.detection import Detector, find_decisions
from relextract.detection.v1.context import worth_reading
from relextract.detection.v1.cues import BUCKETS, CUES, CueModel, phrase_buckets, phrase_weight
from relextract.detection.v1.finding import fitting_threshold
from relextract.detection.v1.judge import Judge, Part
from relextract.detection.v1.setting import setting_features
from relextract.resources.errors import InputError
from relextract.resources.stored import save_model

TEXTS = ["Second.", "I move that we buy the larger boiler.", "", "Okay.", "Is anybody against that?"]


shipped_detector = cache(Detector.load)


def test_it_finds_what_release_1_0_0_found(example):
    found = find_decisions(example.meetings[1], detector=shipped_detector())
    expected = {"u12": 0.9541, "u21": 0.5113, "u34": 0.9089, "u41": 0.953}
    assert {each.anchor.id: each.confidence for each in found} == pytest.approx(expected, abs=2e-3)


def test_a_reading_does_not_depend_on_its_batch():
    encoder = shipped_detector().encoder
    alone = torch.cat([encoder.read([text]) for text in TEXTS * 2])
    torch.testing.assert_close(encoder.read(TEXTS * 2), alone, atol=1e-3, rtol=0)


def test_the_first_pass_cannot_see_the_topic():
    general = {"let's", "buy", "the"}
    assert phrase_buckets("Let's buy the gas boiler", general) == phrase_buckets(
        "LET’S buy the red van.", general
    )
    assert phrase_buckets("Let's buy the van", general) != phrase_buckets("Let's sell the van", general)


def test_cue_scores_equal_a_plain_loop():
    weights = torch.randn(BUCKETS, len(CUES), generator=torch.Generator().manual_seed(0))
    model = CueModel(frozenset({"we", "that"}), weights, torch.arange(4.0))
    for text, row in zip(TEXTS, model.score(TEXTS), strict=True):
        buckets = phrase_buckets(text, model.general_words)
        torch.testing.assert_close(
            row, sum(weights[b] for b in buckets) * phrase_weight(len(buckets)) + model.bias
        )


def test_a_short_meeting_is_read_whole_and_a_long_one_in_part():
    assert worth_reading(TEXTS, torch.zeros(len(TEXTS), len(CUES))) == list(range(len(TEXTS)))
    texts = ["one two three four five six seven eight nine ten"] * 2000 + ["Okay."]
    cues = torch.full((len(texts), len(CUES)), -5.0)
    cues[1500] = 5
    read = worth_reading(texts, cues)
    assert {1500, 1501, 1502, 2000} <= set(read)
    assert len(read) < 0.35 * len(texts)


def test_setting_features_are_finite_and_neutral_without_speakers():
    cues = np.full((len(TEXTS), len(CUES)), 0.1, np.float32)
    features = setting_features(TEXTS, [None] * len(TEXTS), cues, frozenset())
    assert all(np.isfinite(column).all() for column in features.values())
    assert not any(
        features[name].any() for name in ("chair", "chair nearby", "turns before", "takes many turns")
    )


def test_a_saved_detector_scores_the_same_and_loading_draws_no_random_numbers(example, tmp_path):
    shipped_detector().save(tmp_path)
    state = torch.get_rng_state()
    loaded = Detector.load(tmp_path)
    assert torch.equal(state, torch.get_rng_state())
    meeting = example.meetings[0]
    np.testing.assert_array_equal(loaded.score(meeting).content, shipped_detector().score(meeting).content)


def test_a_damaged_detector_is_an_input_error(tmp_path):
    save_model(tmp_path, "detector", 1, {}, {"other": torch.zeros(1)})
    with pytest.raises(InputError, match="damaged detector"):
        Detector.load(tmp_path)


def test_the_shipped_detector_has_seen_no_meeting_that_measures_it(ami):
    seen = shipped_detector().trained_on
    assert seen >= {meeting.id for meeting in ami.subset("train").meetings}
    assert seen.isdisjoint(meeting.id for meeting in ami.subset("test").meetings)
    assert not any(name.startswith(("Bmr", "acdt")) for name in seen)


def test_a_passage_holds_the_nearest_words_and_marks_who_spoke_them():
    judge = Judge()
    counting = " ".join(map(str, range(100)))
    tokens, parts = judge.passage([counting, "We take oak.", "", "Yes.", counting], list("abbab"), 1)

    def words(part):
        return judge.tokenizer.decode([t for t, own in zip(tokens, parts, strict=True) if own is part])

    assert words(Part.CANDIDATE) == "we take oak."
    assert words(Part.OTHER_SPEAKER) == " ".join([*map(str, range(80, 100)), "yes."])
    assert words(Part.SAME_SPEAKER) == " ".join(map(str, range(34)))


def test_a_verdict_depends_on_the_replies_but_not_on_its_batch():
    judge, speakers = shipped_detector().judge, list("ababab")
    proposal = "Shall we buy the larger boiler?"
    accepted = [proposal, "Yes, let's do that.", "Agreed."]
    refused = [proposal, "No, we can't afford it.", "Fair enough."]
    assert judge.worth(accepted, speakers, [0]) > judge.worth(refused, speakers, [0]) + 1
    texts, indices = accepted + refused, [*range(6)] * 3
    alone = torch.cat([judge.worth(texts, speakers, [index]) for index in indices])
    torch.testing.assert_close(judge.worth(texts, speakers, indices), alone, atol=1e-3, rtol=0)


def test_the_default_threshold_is_lower_in_long_and_in_doubtful_meetings():
    assert (
        fitting_threshold([0.9], long=0)
        > fitting_threshold([0.9], long=1)
        > fitting_threshold([0.15], long=1)
    )
    assert fitting_threshold([0.05], long=1) > 0.05
