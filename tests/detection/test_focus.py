"""The second reading of one item."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relextract import Meeting, Utterance
from relextract.detection.focus import TOKENS, Talk
from relextract.detection.items import shipped_finder
from relextract.records.tags import Tag
from relextract.wording.sentences import SpanRanker

SPEECH = st.lists(st.sampled_from(["we", "agreed.", "$68,000", "é" * 40]), max_size=150)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(SPEECH, max_size=12), st.data())
def test_a_passage_holds_its_focus_and_fits_the_encoder(words, data):
    focus = data.draw(st.integers(0, len(words)))
    words.insert(focus, ["buy", "it"])
    distant = data.draw(st.lists(st.integers(0, len(words) - 1)))
    lines, cues = Talk(words, [None] * len(words)).around(focus, False, distant)
    assert focus in [line.utterance for line in lines]
    assert [line.first for line in lines] == sorted({line.first for line in lines})
    assert len(cues) == 1 + sum(line.size for line in lines) <= TOKENS


def test_a_distant_line_takes_the_place_of_nearer_talk():
    talk = Talk([["word"] * 9] * 200, [None] * 200)
    plain, asked = ({line.utterance for line in talk.around(150, False, far).lines} for far in ([], [3]))
    assert asked - plain == {3} and plain - asked == {min(plain)}


LINES = (
    "Next is the Quarry Road paving contract.",
    "I move approval.",
    "All in favor? Motion carries.",
    "Next is the dog park ordinance.",
    "I move approval.",
    "All in favor? Opposed? The motion fails.",
)


@pytest.mark.parametrize(("focus", "subject", "rejected"), [(1, "Quarry Road", False), (4, "dog park", True)])
def test_the_same_words_take_their_own_subject_and_vote(focus, subject, rejected):
    meeting = Meeting("m", tuple(Utterance(f"u{n}", None, None, None, t) for n, t in enumerate(LINES)))
    finder = shipped_finder()
    tags = finder.tagger.tag(meeting)
    reading = finder.focused.reader(meeting, tags)([focus], focus, False)
    assert subject in SpanRanker.load().word(reading).text
    assert reading.tags.probabilities[:, Tag.SETTLES].argmax() == focus + 1
    assert (reading.tags.probabilities[focus, Tag.REJECTED] > 0.5) == rejected
    np.testing.assert_array_equal(reading.general.of_words, tags.of_words)
