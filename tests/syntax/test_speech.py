import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relextract.corpora.speech import clean_speech


@pytest.mark.parametrize(
    ("spoken", "clean"),
    [
        ("Um we're we're gonna use the the L_C_D_.", "we're going to use the LCD."),
        ("Two T_V_s and the P_C_'s fan", "Two TVs and the PC's fan"),
        ("They are, um, the s- same, uh.", "They are the same."),
        ("It is, like, really, you know, slow", "It is really, slow"),
        ("I I think we could, we could wait", "I think we could wait"),
        ("Mm-hmm.", ""),
    ],
)
def test_disfluencies_go(spoken, clean):
    assert clean_speech(spoken).text == clean


@pytest.mark.parametrize(
    "spoken",
    [
        "Use 5 mm bolts in the ER.",
        "By twenty twenty we moved to Walla Walla.",
        "Keep the pre- and post-tests.",
        "Call it MAX_SIZE or a_b, in room nine oh five.",
        "No. No we like it, as you know it works.",
    ],
)
def test_what_was_meant_stays(spoken):
    assert clean_speech(spoken).text == spoken


def test_spans_map_back_to_the_spoken_words():
    spoken = "Uh the the L_C_D_ isn't gonna fit."
    clean = clean_speech(spoken)

    def as_spoken(words):
        start = clean.text.index(words)
        return spoken[slice(*clean.spoken_span(start, start + len(words)))]

    assert [as_spoken(w) for w in ("the LCD", "n't", "to fit")] == ["the L_C_D_", "n't", "gonna fit"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from("um uh, not 12 we We th- like, ship ship. é , ... - 😀 you know,".split()),
        max_size=12,
    )
)
def test_every_clean_word_was_spoken_in_order_and_negation_stays(words):
    spoken = " ".join(words)
    clean = clean_speech(spoken)
    assert all(clean.text[a:b] == spoken[c:d] for a, b, c, d in clean.words)
    assert [word[2] for word in clean.words] == sorted({word[2] for word in clean.words})
    assert ("not" in words) == ("not" in clean.text)
