import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.ensemble import GradientBoostingClassifier

from relextract.baselines.salience_preset import best_unsupervised, coverage, relative_salience
from relextract.baselines.selector.__main__ import command
from relextract.baselines.selector.training import TrainingSet, training_meetings
from relextract.baselines.selector.trees import Trees
from relextract.baselines.wide_candidates import membership
from relextract.best import PhraseSelector
from relextract.evaluation import evaluate
from relextract.records.documents import DecisionDocument, true_documents
from relextract.relations import Candidates, RelationModel
from relextract.resources.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")


@pytest.fixture(scope="module")
def documents(example):
    return true_documents(example.meetings[:5])


@pytest.fixture(scope="module")
def fitted(documents):
    return best_unsupervised().fit(documents)


@pytest.fixture(scope="module", params=["best", "best-unsupervised"])
def system(request):
    return PhraseSelector.load() if request.param == "best" else request.getfixturevalue("fitted")


def texts(summaries):
    return [summary.text for summary in summaries]


def plain(document):
    meeting = document.meeting.unannotated()
    return DecisionDocument(meeting, meeting.select(utterance.id for utterance in document.utterances))


def test_a_summary_does_not_depend_on_its_batch(system, documents):
    batch = [plain(document) for document in documents[:6]]
    assert texts(system.summarize(batch)) == [system.summarize([document])[0].text for document in batch]


@pytest.mark.parametrize("lines", [[""], ["Um."], ["?!"], ["- -", "n't"], ["Yeah.", "Okay, so"], []])
def test_a_document_without_content_has_an_empty_or_tiny_summary(system, document_of, lines):
    (summary,) = system.summarize([document_of(*lines)])
    assert len(summary.text.split()) <= 2


def test_other_scripts_are_not_lost(system, document_of):
    assert "会议" in system.summarize([document_of("会议 结束")])[0].text
    assert "Zoë's café" in system.summarize([document_of("We hire Zoë's café.")])[0].text


def test_neither_system_reads_the_abstract(fitted, documents):
    blind = [DecisionDocument(replace(d.meeting, summary=()), d.utterances) for d in documents]
    assert texts(best_unsupervised().fit(blind).summarize(blind)) == texts(fitted.summarize(documents))
    selector = PhraseSelector.load()
    assert texts(selector.summarize(map(plain, documents))) == texts(selector.summarize(documents))


def test_the_preset_is_saved_and_loaded(fitted, documents, tmp_path):
    fitted.save(tmp_path)
    assert texts(RelationModel.load(tmp_path).summarize(documents)) == texts(fitted.summarize(documents))


def test_coverage_agrees_with_sampling_the_types(fitted, documents):
    (posterior,) = fitted.posteriors(documents[:1])
    holds = np.vstack(
        [membership(posterior.analysed, posterior.pairs), np.zeros(len(posterior.analysed.terms))]
    )
    generator = np.random.default_rng(0)
    outcomes = np.column_stack([posterior.probabilities, posterior.absent])
    draws = np.array([generator.choice(len(row), 4000, p=row / row.sum()) for row in outcomes])
    assert coverage(posterior) == pytest.approx(holds[draws].max(0).mean(0), abs=0.03)


def test_every_content_word_is_in_some_candidate(fitted, documents, document_of):
    for posterior in fitted.posteriors([*documents, document_of("Waterproof.", "No refunds.", "It's blue.")]):
        assert membership(posterior.analysed, posterior.pairs).any(0).all()


def test_the_salience_constraint_raises_the_salience_of_instances(fitted, documents):
    def mean_salience(model):
        candidates = Candidates.of([p.analysed for p in model.posteriors(documents)], pronouns=False)
        chosen = np.concatenate([p.probabilities.sum(0) for p in model.posteriors(documents)])
        return np.average(relative_salience(candidates)[candidates.is_instance], weights=chosen)

    assert (
        mean_salience(fitted) > mean_salience(best_unsupervised(without=["salience"]).fit(documents)) + 0.01
    )


def test_unknown_ideas_are_named(documents):
    with pytest.raises(InputError, match="salience"):
        best_unsupervised(without=["saliency"])
    with pytest.raises(InputError, match="subject"):
        PhraseSelector.load().summarize(documents, without="subjects")


def test_exported_trees_agree_with_scikit_learn():
    generator = np.random.default_rng(0)
    features = generator.normal(size=(300, 4)).round(1).astype(np.float32)
    labels = features[:, 0] * features[:, 1] + generator.normal(size=300) > 0
    classifier = GradientBoostingClassifier(n_estimators=20, max_depth=5, init="zero", random_state=0)
    classifier.fit(features[:200], labels[:200])
    assert Trees.of(classifier).predict(features) == pytest.approx(classifier.predict_proba(features)[:, 1])


def test_training_is_repeatable_and_leaves_out_what_is_held_out(example, documents, tmp_path):
    training, held_out = TrainingSet(example.meetings[:6]), {example.meetings[0].id}
    selector = training.fit(held_out=held_out)
    assert selector.trained_on == {meeting.id for meeting in example.meetings[1:6]}
    training.fit(held_out=held_out).save(tmp_path)
    loaded = PhraseSelector.load(tmp_path)
    assert np.array_equal(loaded.trees.value, selector.trees.value)
    assert texts(loaded.summarize(documents)) == texts(selector.summarize(documents))


def test_a_damaged_selector_is_refused(tmp_path):
    PhraseSelector.load().save(tmp_path)
    header = json.loads((tmp_path / "phrase-selector.json").read_text())
    del header["settings"]["features"][10:]
    (tmp_path / "phrase-selector.json").write_text(json.dumps(header))
    with pytest.raises(InputError, match="damaged"):
        PhraseSelector.load(tmp_path)


def test_the_rebuild_command_reports_a_missing_corpus(tmp_path):
    result = CliRunner().invoke(command, [str(tmp_path / "absent.zip"), "-o", str(tmp_path / "out")])
    assert result.exit_code == 1
    assert "absent.zip" in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_shipped_selector_saw_no_test_meeting_and_no_bmr(ami, icsi):
    trained_on = PhraseSelector.load().trained_on
    assert trained_on <= {meeting.id for corpus in (ami, icsi) for meeting in training_meetings(corpus)}
    assert not trained_on & {m.id for m in (*ami.subset("test").meetings, *icsi.subset("Bmr").meetings)}


def test_both_beat_the_whole_document_in_fewer_words_through_evaluate(ami):
    table = evaluate(ami.subset("validation"), systems=["whole", "best-unsupervised", "best"])
    for name in ("best-unsupervised", "best"):
        assert table[name].scores.mean("rouge-1").f > table["whole"].scores.mean("rouge-1").f + 0.03
        assert table[name].measures.words < table["whole"].measures.words
