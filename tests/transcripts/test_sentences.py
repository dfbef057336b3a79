from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relextract.corpora.transcripts.pieces import Piece
from relextract.corpora.transcripts.sentences import MAX_WORDS, to_utterances


def spoken(*pieces):
    return [(u.speaker, u.text) for u in to_utterances([Piece(*piece) for piece in pieces], "test")]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee and Mrs. Oh paid $2.50 for v1.2.3.|It was cheap.",
        "Ask J. K. Rao, e.g. by mail.|He is in the U.S. Army.",
        "We meet at 3 p.m. on Friday.|We left at 5 p.m.|Then it rained.",
        "We go with plan B.|That is final.",
        "Motion No. 5 carries.|No.|12 were against.",
        'She said "stop."|We stopped.|He asked "why?" and left.',
        "Paint, brushes, etc. are bought.|It takes 5 ms.|Bo measured it.",
        "So we could... maybe wait.|Really?!|Yes.",
        "ok we fix it.|then the hall.|fine?",
        "屋根を直します。|いいですか？|はい。",
    ],
)
def test_sentence_ends(read, marked):
    assert read(marked.replace("|", " ")).texts == marked.split("|")


def test_sentence_runs_on_past_an_interjection():
    assert spoken(
        ("Ana", 0, 2, "I think we should"), ("Bo", 2, 2.4, "Yeah."), ("Ana", 3, 5, "fix it. Now.")
    ) == [
        ("Ana", "I think we should fix it."),
        ("Bo", "Yeah."),
        ("Ana", "Now."),
    ]


def test_answer_is_not_an_interjection():
    pieces = [
        ("Ana", None, None, "Shall we fix it"),
        ("Bo", None, None, "Yes."),
        ("Ana", None, None, "Good."),
    ]
    assert spoken(*pieces) == [(speaker, text) for speaker, _, _, text in pieces]


def test_long_silence_ends_an_unfinished_sentence():
    assert len(spoken(("Ana", 0, 2, "Fine. We could"), ("Ana", 60, 62, "next item."))) == 3


def test_sentences_of_one_cue_share_its_time():
    first, second = to_utterances([Piece("Ana", 10, 20, "We fix it. We pay it.")], "test")
    assert (first.start, first.end, second.start, second.end) == (10, 15, 15, 20)


def test_sentences_of_a_turn_get_estimated_starts_and_no_end():
    pieces = [Piece("Ana", 0, None, "We fix it. We pay it."), Piece("Bo", 2, None, "Yes.")]
    assert [(u.start, u.end) for u in to_utterances(pieces, "test")] == [(0, None), (1, None), (2, None)]


def test_unpunctuated_speech_is_split_at_pauses_and_by_length():
    words = [(None, n * 0.3 + (n >= 8), n * 0.3 + 0.28 + (n >= 8), "word") for n in range(108)]
    lengths = [len(text.split()) for _, text in spoken(*words)]
    assert lengths[0] == 8
    assert sum(lengths) == 108
    assert all(5 <= length <= 30 for length in lengths)


WORDS = st.sampled_from(
    ["we", "Roof", "the", "and", "ok.", "No?", "so,", "Dr.", "well…", "2.4", '"yes."', "I"]
)
TURN = st.tuples(
    st.sampled_from(["Ana", "Bo", None]), st.floats(0, 12), st.floats(0, 20), st.lists(WORDS, max_size=90)
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(TURN, max_size=8), st.sampled_from(["both", "starts", "none"]))
def test_each_speakers_words_survive_in_order(turns, times):
    pieces, clock, said = [], 0.0, defaultdict(list)
    for speaker, step, duration, words in turns:
        clock += step
        start, end = None if times == "none" else clock, clock + duration if times == "both" else None
        pieces.append(Piece(speaker, start, end, " ".join(words)))
        for word in words:
            said[speaker].append(word)
    utterances, heard = to_utterances(pieces, "test"), defaultdict(list)
    for utterance in utterances:
        heard[utterance.speaker] += utterance.text.split()
        assert 0 < len(utterance.text.split()) <= MAX_WORDS
        assert utterance.end is None or utterance.start <= utterance.end
    assert heard == said
    assert all((before.start or 0) <= (after.start or 0) for before, after in pairwise(utterances))
