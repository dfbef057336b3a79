from dataclasses import replace

import pytest

from relextract.corpora import AdjacencyPair, Meeting, Utterance
from relextract.features import FEATURES, FeatureSet, analyse, feature_set
from relextract.records.documents import DecisionDocument
from relextract.resources.errors import InputError, RelextractWarning

UTTERANCES = (
    Utterance("1", "A", 0, 3, "Um do we want the the red chairs?", "PM", "el.ass", "furniture"),
    Utterance("2", "B", 3, 6, "I think we won't order a table from Oslo.", "ID", "sug", "furniture"),
)
MEETING = Meeting("m", UTTERANCES, adjacency_pairs=(AdjacencyPair("1", "2", "POS"),))


@pytest.fixture(scope="module")
def analysed():
    return analyse([DecisionDocument(MEETING, UTTERANCES)])[0]


def find(analysed, phrases, text):
    return next(phrase for phrase in phrases if analysed.text(phrase) == text)


def test_pairs_stay_apart_within_one_utterance(analysed):
    pairs = [(analysed.indicators[i], analysed.arguments[a]) for i, a in analysed.pairs]
    assert len(pairs) > 10
    for indicator, argument in pairs:
        assert indicator.utterance == argument.utterance
        assert not set(analysed.positions(indicator)) & set(analysed.positions(argument))


@pytest.mark.parametrize(
    ("text", "indicator", "argument", "pattern"),
    [
        ("We sold the piano.", "sold", "the piano", 1),
        ("The roof leaks badly.", "leaks", "The roof", 1),
        ("We walked to the station.", "walked", "to the station", 2),
        ("We plan to leave.", "plan", "to leave", 2),
        ("The price of bread rose.", "price", "of bread", 3),
        ("The price of bread rose.", "rose", "bread", None),
    ],
)
def test_syntactic_patterns(text, indicator, argument, pattern):
    utterances = (Utterance("1", None, None, None, text),)
    (a,) = analyse([DecisionDocument(Meeting("m", utterances), utterances)])
    assert a.pattern(find(a, a.indicators, indicator), find(a, a.arguments, argument)) == pattern


def test_segments_are_quarters_of_the_tokens(analysed):
    segments = [analysed.segment(word) for word in analysed.words]
    counts = [segments.count(quarter) for quarter in range(4)]
    assert segments == sorted(segments)
    assert max(counts) - min(counts) <= 1


def test_relations_point_at_the_spoken_words_and_keep_negation(analysed):
    want = find(analysed, analysed.indicators, "want"), find(analysed, analysed.arguments, "the red chairs")
    order = find(analysed, analysed.indicators, "order"), find(analysed, analysed.arguments, "a table")
    relation = analysed.relation(*want, 3, 0.5)
    assert UTTERANCES[0].text[slice(*relation.argument_span)] == "the red chairs"
    assert (relation.negated, analysed.relation(*order, 0, 1).negated) == (False, True)
    assert analysed.render_pairs([order, want, want]) == "want the red chairs; not order a table"


def test_every_row_of_tables_1_and_3(analysed):
    features = FeatureSet().available_for([analysed])
    if "synset" not in features.names:
        pytest.skip("WordNet cannot be had here")
    chairs, oslo = (find(analysed, analysed.arguments, text) for text in ("the red chairs", "from Oslo"))
    first, second = features.describe(
        analysed, [chairs, oslo], cues=[find(analysed, analysed.indicators, "think")]
    )
    assert tuple(first) == FEATURES
    assert first.pop("hypernym_path").endswith("furniture.n.01>seat.n.03")
    assert first == {
        "unigram": "chair", "part_of_speech": "NNS", "constituent": "NP", "dependency": "obj",
        "dialogue_act": "el.ass", "role": "PM", "topic": "furniture",
        "in_pair": "True", "pair_type": "POS", "other_part_is_decision": "True", "pair_part": "source",
        "positive_feedback": "True", "answers_question": "none", "synset": "chair.n.01",
        "content_words": "2", "capitalised": "False", "proper_noun": "False",
        "clause_position": "first", "cue_position": "none",
    }  # fmt: skip
    expected = {"unigram": "oslo", "constituent": "PP", "answers_question": "True", "proper_noun": "True"}
    assert second.items() >= (expected | {"clause_position": "second", "cue_position": "after"}).items()


def test_missing_annotations_and_wordnet_give_one_notice(analysed, monkeypatch):
    monkeypatch.setattr(feature_set, "_wordnet_failure", lambda: "not installed")
    plain = MEETING.unannotated()
    bare = replace(analysed, document=DecisionDocument(plain, plain.utterances))
    with pytest.warns(
        RelextractWarning, match="dialogue acts, role, topic, adjacency pairs, WordNet"
    ) as notices:
        features = FeatureSet().available_for([bare])
    assert len(notices) == 1
    assert FeatureSet().describe(bare, bare.arguments) == features.describe(bare, bare.arguments)
    assert len(features.names) == 9


def test_a_misspelt_feature_is_refused():
    with pytest.raises(InputError, match="unigram"):
        FeatureSet(("unigrams",))
