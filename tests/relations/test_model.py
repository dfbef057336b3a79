import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from relextract.constraints import FAMILIES, Constraint
from relextract.corpora import Meeting, Utterance
from relextract.evaluation import score_summaries
from relextract.evaluation.study import Study
from relextract.records.documents import DecisionDocument, true_documents
from relextract.relations import RelationModel, RelationProgram, plots, relation_types
from relextract.resources.errors import InputError, RelextractWarning, ResourceError

pytestmark = pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")


class ShortArguments(Constraint):
    def feature(self, candidates):
        return [0 < len(candidate.argument.split()) <= 2 for candidate in candidates]

    def among(self, candidates):
        return candidates.is_instance


def document(*texts, **annotations):
    utterances = tuple(
        Utterance(f"u{n}", "A", None, None, text, **annotations) for n, text in enumerate(texts)
    )
    return DecisionDocument(Meeting("m", utterances), utterances)


def small(relations=3, **options):
    return RelationModel(relations, restarts=1, **options)


@pytest.fixture(scope="module")
def documents(example):
    return true_documents(example.meetings)[:16]


@pytest.fixture(scope="module")
def others(example):
    return true_documents(example.meetings)[-6:]


@pytest.fixture(scope="module")
def model(documents):
    return RelationModel(5, restarts=2).fit(documents)


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path)
    return tmp_path


def test_relations_are_spoken_words_and_never_bare_pronouns(model, documents):
    summaries = model.summarize(documents)
    assert sum(bool(summary.relations) for summary in summaries) >= 14
    for summary in summaries:
        spoken = {utterance.id: utterance.text for utterance in summary.document.utterances}
        assert max(Counter(relation.type for relation in summary.relations).values(), default=1) == 1
        for relation in summary.relations:
            assert relation.argument.lower() not in ("i", "we", "it", "you", "they")
            assert relation.argument.split()[-1] in spoken[relation.utterance][slice(*relation.argument_span)]
            assert relation.argument in summary.text
            assert 0 < relation.probability <= 1


def test_the_cue_stage_allows_pronouns_and_feeds_the_content_stage(model, documents):
    assert any(model.preset.cues(cue) for cue in model.posteriors(documents, stage="cue"))
    assert "cue_position" not in model.stage("cue").vocabulary.values["argument"]
    assert model.stage("content").vocabulary.values["argument"]["cue_position"] == ["after", "before", "none"]


def test_posteriors_are_distributions_that_keep_the_occurrence_limits_on_new_documents(model, others):
    for posterior in model.posteriors(others):
        assert posterior.probabilities.sum(1) + posterior.absent == pytest.approx(np.ones(5))
        uses = Counter()
        for (_, argument), expected in zip(posterior.pairs, posterior.probabilities.sum(0), strict=True):
            uses[argument] += expected
        assert max(uses.values()) < 1.001


def test_the_lowest_restart_is_kept(model, documents):
    first = small(5).fit(documents).stage("cue")
    assert model.stage("cue").histories[0] == first.histories[0]
    assert model.stage("cue").objective.total == pytest.approx(
        min(h[-1].total for h in model.stage("cue").histories), abs=1
    )


def test_a_loaded_model_gives_the_same_answers_alone_or_in_any_batch(model, saved, documents, others):
    loaded, mixed = RelationModel.load(saved), [*others[:3], *documents[:4]]
    expected = model.summarize(mixed)
    assert loaded.summarize(mixed[::-1]) == expected[::-1]
    assert [loaded.summarize([one])[0] for one in mixed] == expected
    assert loaded.stage().reports == model.stage().reports


def test_a_seed_repeats_and_two_models_coexist_without_touching_global_generators(model, documents, others):
    before = model.summarize(others)
    states = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    first, again, other = (small(seed=seed).fit(documents[:8]) for seed in (1, 1, 2))
    assert first.stage().histories == again.stage().histories != other.stage().histories
    assert model.summarize(others) == before
    assert states == (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist())


def test_documents_with_no_candidates_or_unseen_words_are_summarized(model):
    odd = [document(), document(""), document("Um, yeah."), document("We zorble the quuxes on Blernsday.")]
    summaries = model.summarize(odd)
    assert [summary.text for summary in summaries[:3]] == ["", "", ""]
    assert "zorble" in summaries[3].text
    assert model.summarize(odd[:1])[0].relations == ()
    assert model.summarize([]) == []


def test_a_fragment_without_any_pair_is_kept_whole(model):
    (summary,) = model.summarize([document("Um, no parking.")])
    assert (summary.text.lower(), summary.relations) == ("no parking.", ())


def test_annotations_missing_from_new_documents_are_left_out_with_a_notice():
    texts = ["We move the launch to March.", "I think we hire two nurses.", "Let's order the blue tiles."]
    model = small(2).fit([document(text, role=role) for text, role in zip(texts, "aab", strict=True)])
    assert "role" in model.features.names and "topic" not in model.features.names
    with pytest.warns(RelextractWarning, match="role"):
        assert "launch" in model.summarize([document(texts[0])])[0].text


def test_documents_with_only_pronouns_or_fewer_candidates_than_types_can_be_fitted():
    only_cues = [document("We agree.")]
    assert small(12).fit(only_cues).summarize(only_cues)[0].relations == ()
    assert small(without=FAMILIES).fit(only_cues).stage().reports == ()


def test_an_own_constraint_sees_words_is_met_and_must_be_passed_again_on_loading(documents, others, tmp_path):
    model = small(constraints=[ShortArguments(0.9, slack=100)]).fit(documents)
    short = model.stage().reports[-1]
    assert short.name == "short-arguments" and short.met and max(short.multipliers) > 0
    lengths = [len(r.argument.split()) for summary in model.summarize(documents) for r in summary.relations]
    assert np.mean(np.array(lengths) <= 2) > 0.8

    model.save(tmp_path)
    loaded = RelationModel.load(tmp_path, constraints=[ShortArguments(0.9, slack=100)])
    assert loaded.summarize(others) == model.summarize(others)
    with pytest.raises(InputError, match=r"your own constraints \(short-arguments\)"):
        RelationModel.load(tmp_path)
    with pytest.raises(InputError, match=r"fitted with bound 0\.9, not 0\.5"):
        RelationModel.load(tmp_path, constraints=[ShortArguments(0.5, slack=100)])


def test_svi_fits_a_changed_program_which_then_scores_new_documents(documents, others, tmp_path):
    class NeverLate(RelationProgram):
        def log_likelihood(self, batch, logs):
            late = torch.from_numpy(batch.observations.location == 3)
            return super().log_likelihood(batch, logs) - 500 * batch.pad(late[None])

    state = torch.get_rng_state()
    model = small(2, inference="svi", program=NeverLate, without=["discourse"], steps=6, batch_size=5)
    model.fit(documents[:8])
    assert torch.equal(state, torch.get_rng_state())
    history = model.stage().histories[0]
    assert history[-1].total < history[0].total
    segments = {p.analysed.segment(i.argument) for p in model.posteriors(others) for i in p.instances()}
    assert segments and 3 not in segments
    model.save(tmp_path)
    assert RelationModel.load(tmp_path, program=NeverLate).summarize(others) == model.summarize(others)
    with pytest.raises(InputError, match="your own program NeverLate"):
        RelationModel.load(tmp_path)


def test_the_fitted_program_is_the_model_in_pyro(model, documents):
    program = model.program(documents)
    assert program.concentrations().selected == pytest.approx(model.stage().concentrations.selected)
    assert program.choice_logits().shape == (5, sum(len(p.pairs) + 1 for p in model.posteriors(documents)))


def test_applying_a_saved_model_does_not_import_pyro(documents, tmp_path):
    small(features=["part_of_speech", "dependency"]).fit(documents[:3]).save(tmp_path)
    script = (
        "import sys; from relextract.corpora import load_corpus;"
        "from relextract.records.documents import true_documents;"
        "from relextract.relations import RelationModel;"
        "documents = true_documents(load_corpus().meetings)[:3];"
        "assert any(s.text for s in RelationModel.load(sys.argv[1]).summarize(documents));"
        "assert 'pyro' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda settings: settings["stages"]["content"]["vocabulary"]["argument"]["unigram"].pop(),
        lambda settings: settings["options"].update(relations=4),
        lambda settings: settings.pop("thresholds"),
    ],
)
def test_a_damaged_model_is_refused(saved, damage):
    path = saved / "relation-model.json"
    header = json.loads(path.read_text(encoding="utf-8"))
    damage(header["settings"])
    path.write_text(json.dumps(header), encoding="utf-8")
    with pytest.raises(InputError, match="damaged model"):
        RelationModel.load(saved)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: RelationModel(0), "relations must be a whole number of at least 1"),
        (lambda: RelationModel(seed=-1), "seed must be"),
        (lambda: RelationModel(without="syntax"), "unknown constraint family 'syntax'"),
        (lambda: RelationModel(thresholds={"prevalance": 0.5}), "unknown threshold"),
        (lambda: RelationModel(preset="x"), "choose from paper"),
        (lambda: RelationModel(program=RelationProgram), "needs inference"),
        (lambda: RelationModel().summarize([]), "not fitted yet"),
        (lambda: RelationModel().fit([]), "no documents"),
        (lambda: RelationModel().fit([document("Yeah.")]), "nothing to fit"),
    ],
)
def test_misuse_is_explained(use, message):
    with pytest.raises(InputError, match=message):
        use()


def test_a_trial_equals_a_full_fit_and_measures_what_it_dropped(documents):
    study = Study(documents, relations=3)
    assert [s.relations for s in study.trial().summaries] == [
        s.relations for s in study.model.summarize(documents)
    ]
    trial = study.trial(without=["occurrence"])
    assert trial.achieved("span-occurrence") > 1.5
    assert trial.reports["span-occurrence"].multipliers == (0,)
    dots = plots.plot_trials({"no limits": [trial]}).axes[0].lines[0]
    assert dots.get_xdata() == [100 * trial.rouge.f]


def test_plots_show_the_fit(model, documents):
    types = relation_types(model.posteriors(documents))
    bars = plots.plot_relation_types(types).axes[0].patches
    assert [bar.get_width() for bar in bars] == [count for _, count in types[0].indicators]
    assert len(plots.plot_convergence(model).axes[0].lines) == 2
    bars = plots.plot_constraints(model.stage().reports).axes[0].patches
    assert tuple(bar.get_height() for bar in bars) == model.stage().reports[0].achieved
    assert all(
        -1e-9 <= bar.get_width() <= np.log2(5) for bar in plots.plot_feature_use(model).axes[0].patches
    )


def test_plots_say_how_to_install_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(ResourceError, match=r"\[plots\]"):
        plots.plot_plate_diagram()


def test_gold_abstracts_do_not_reach_the_model(documents):
    hidden = [replace(d, gold=replace(d.gold, text="")) for d in documents[:8]]
    assert small().fit(hidden).stage().histories == small().fit(documents[:8]).stage().histories


def test_on_ami_one_restart_reaches_the_papers_rouge(ami):
    meetings = ami.subset("train").meetings[:40]
    documents = true_documents(meetings)
    summaries = RelationModel(10, restarts=1).fit(documents).summarize(documents)
    assert score_summaries(summaries, meetings).mean().f > 0.36
