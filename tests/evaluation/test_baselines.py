import math

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from relextract.baselines import classifiers, extracts, gre
from relextract.baselines.classifiers import Word
from relextract.baselines.supervised import Example, cross_validate
from relextract.corpora.folds import series_folds
from relextract.evaluation import content_stems, evaluate
from relextract.features import analyse
from relextract.records.documents import DecisionDocument, true_documents, whole


@pytest.fixture
def documents(toy_meeting):
    texts = [
        "Um, we we paint the roofs",
        "so that is, uh, how it will have to be then",
        "a green roof, agreed",
    ]
    return true_documents([toy_meeting(texts, {"The green roof gets painted and tiled.": [0, 1, 2]})])


def test_the_extracts_of_a_worked_example(documents):
    assert extracts.longest(documents)[0].text == "so that is, uh, how it will have to be then"
    assert whole(documents)[0].text.startswith("we paint the roofs so that is how it")
    assert extracts.bag(documents)[0].text == "paint roofs green agreed"
    assert extracts.upper_bound(documents, "decisions")[0].text == "green roofs paint"


def test_the_upper_bound_of_an_unmatched_document_is_empty(documents):
    meeting = documents[0].meeting
    halves = [
        DecisionDocument(meeting, meeting.utterances[:2]),
        DecisionDocument(meeting, meeting.utterances[2:]),
    ]
    assert [summary.text for summary in extracts.upper_bound(halves, "decisions")] == ["roofs paint", ""]


def test_the_prototype_agrees_with_scikit_learn(example):
    documents = true_documents(example.meetings)
    vectorizer = TfidfVectorizer(analyzer=content_stems).fit(u.text for d in documents for u in d.utterances)
    for document, summary in zip(documents, extracts.prototype(documents), strict=True):
        texts = [utterance.text for utterance in document.utterances]
        vectors = vectorizer.transform(texts).toarray()
        closeness = vectors @ vectors.mean(0)
        assert closeness[texts.index(summary.text)] == pytest.approx(closeness.max())


def test_gre_pairs_near_or_dependent_nouns_of_one_utterance(toy_meeting):
    texts = ["The roof of the shed will have to be repaired before winter.", "Paint is cheap."]
    (analysed,) = analyse(true_documents([toy_meeting(texts, {"x": [0, 1]})]))
    ((first, second),) = gre.noun_pairs(analysed)
    assert (analysed.text(first), analysed.text(second)) == ("roof", "shed")
    connector = gre.connector(analysed.parses[0], first.head, second.head)
    assert {"word:of", "word:the", "path:of", "down:pobj"} <= set(connector)

    (instances,) = gre.find_instances([analysed], 3, seed=0)
    assert gre.select_utterances(analysed, instances, 0).text == texts[0]
    summary = gre.select_instances(analysed, instances)
    assert (summary.text, summary.relations[0].argument) == ("roof of the shed", "shed")


def test_the_greedy_cover_counts_each_concept_once():
    covers, weights = [{"a", "b"}, {"a", "b", "c"}, {"d"}], {"a": 2, "b": 2, "c": 1, "d": 1.5}
    assert gre.greedy_cover(covers, weights, [5, 5, 5], budget=0) == [1]
    assert gre.greedy_cover(covers, weights, [5, 5, 5], budget=99) == [1, 2]
    assert gre.greedy_cover([set(), set()], {}, [2, 7], budget=99) == [1]


@pytest.mark.parametrize(
    ("series", "sizes"),
    [("aaabbccd", [2, 3, 3]), ("aaab", [1, 3]), ("aaaa", [1, 1, 2]), ([None] * 3, [1, 1, 1]), ("a", [1])],
)
def test_folds_keep_a_series_together_unless_it_is_the_only_one(toy_meeting, series, sizes):
    meetings = [toy_meeting("", {}, id=str(n), series=name) for n, name in enumerate(series)]
    folds = series_folds(meetings, 3, seed=0)
    assert sorted(map(len, folds)) == sizes
    assert sorted(id for fold in folds for id in fold) == [meeting.id for meeting in meetings]
    if len(set(series)) > 1:
        assert sum(len({series[int(id)] for id in fold}) for fold in folds) == len(set(series))


@pytest.fixture
def planted(toy_meeting):
    """Six series of two meetings, in which a feature gives the abstract's words away."""
    examples = []
    for n in range(12):
        meeting = toy_meeting("a", {"roof door": [0]}, id=str(n), series=str(n // 2))
        words = [
            Word(
                text,
                (text,),
                {"hint": str(text in "roof door"), "series": meeting.series},
                text in "roof door",
            )
            for text in ("roof", "tea", "door", "cake")
        ]
        examples.append(Example(true_documents([meeting])[0], [words, []]))
    return examples


@pytest.mark.parametrize("classifier", [classifiers.svm, classifiers.crf])
def test_classifiers_learn_a_planted_feature(planted, classifier):
    assert {summary.text for summary in cross_validate(classifier, planted, planted, seed=0)} == {"roof door"}


def test_no_series_is_trained_or_tuned_on_before_it_is_summarized(planted):
    calls = []

    def spy(training, held_out):
        calls.append(
            [{w.features["series"] for w in classifiers.content(part)} for part in (training, held_out)]
        )
        return [math.pi] * len(classifiers.content(held_out))

    assert len(cross_validate(spy, planted, planted[:2], seed=0)) == 2
    *inner, (training, held_out) = calls
    assert held_out == {"0"} and "0" not in training
    assert len(inner) == 3
    assert all(fitted.isdisjoint(tuned) and fitted | tuned == training for fitted, tuned in inner)


def test_two_meetings_are_enough(planted):
    summaries = cross_validate(classifiers.svm, planted[:2], planted[:2], seed=0)
    assert [summary.text for summary in summaries] == ["roof tea door cake"] * 2


def test_the_model_free_rows_on_ami(ami):
    comparison = evaluate(ami, systems="longest,prototype,upper-bound")
    for system, least in {"longest": 34, "prototype": 35, "whole": 40.5, "upper-bound": 60}.items():
        assert 100 * comparison[system].scores.mean().f >= least
    assert comparison.sections[0].sizes == {"meetings": 129, "documents": 624, "references": 624}
    assert comparison["longest"].paper.rouge_1_f == 32.61
    assert "Table 4" in comparison.render()
