import csv
import json
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyro
import pytest
import torch
from click.testing import CliRunner
from pyro.infer import TraceEnum_ELBO
from scipy.special import gammaln
from scipy.stats import vonmises_fisher

from relextract.baselines.random_pairs import random_pairs
from relextract.corpora.nxt.entities import Entity, read_entities
from relextract.evaluation.relation_types import entity_classes
from relextract.features import analyse
from relextract.features.shapes import shape
from relextract.fitting import fit
from relextract.metrics.agreement import agreement, stability
from relextract.records.documents import as_documents
from relextract.relations import RelationModel, RelationProgram, embedding, rebuild, relation_types
from relextract.relations.elbo import program_objective
from relextract.relations.model import SHIPPED
from relextract.relations.printing import format_types
from relextract.relations.von_mises_fisher import VonMisesFisher
from relextract.resources.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")
PLANTED = {
    "material": ["rubber", "plastic", "wood", "steel"],
    "money": ["ten dollars", "fifty dollars", "$300", "$7"],
    "day": ["Monday", "Friday", "Tuesday", "Thursday"],
}
FRAMES = {"material": "We use {}.", "money": "We pay {}.", "day": "We ship on {}."}
TEXTS = [FRAMES[kind].format(word) for kind, words in PLANTED.items() for word in words] * 3


def semantic(relations=3, **options):
    return RelationModel(relations, preset="semantic", **{"restarts": 2, **options})


@pytest.fixture(scope="module")
def model():
    return semantic().fit(TEXTS)


def test_planted_kinds_become_stable_labelled_types(model):
    found = model.extract(TEXTS[:12])
    assert [len(relations) for relations in found] == [1] * 12
    labels = [{relations[0].label for relations in found[start : start + 4]} for start in (0, 4, 8)]
    assert labels[1:] == [{"money"}, {"date"}]
    assert len(labels[0]) == 1 and set(labels[0].pop().split(" / ")) <= set(PLANTED["material"])
    assert model.stage().stability == 1
    # The last quarter of these sentences holds nothing but the full stop.
    assert [report.name for report in model.stage().reports if not report.met] == ["discourse"]


def test_a_type_can_occur_twice_in_a_new_document_and_others_not_at_all(model):
    (relations,) = model.extract(["We use rubber and we buy plastic."])
    assert [relation.argument for relation in relations] == ["rubber", "plastic"]
    assert len({relation.type for relation in relations}) == 1
    assert model.extract(["Yeah.", "Good idea."]) == [(), ()]


def test_the_closed_form_is_the_programs_and_never_rises(model):
    stage, program = model.stage(), model.program(TEXTS)
    logits = stage.concentrations.expectation(program.observations).logits
    assert program.choice_logits() == pytest.approx(logits)
    assert stage.objective.total == pytest.approx(min(h[-1].total for h in stage.histories), abs=0.1)
    assert all((np.diff([step.total for step in history]) <= 1e-8).all() for history in stage.histories)


def test_the_exact_elbo_is_the_mean_of_pyros_sampled_one(model):
    program = model.program(TEXTS[:3])
    q = program.observations.layout.softmax(program.choice_logits())[0]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        elbo = TraceEnum_ELBO(num_particles=1000, vectorize_particles=True, max_plate_nesting=2)
        sampled = elbo.loss(program.model, program.guide)
    assert program_objective(program, q, 0).free_energy == pytest.approx(sampled, abs=4)


def test_von_mises_fisher_matches_scipy_and_its_own_gradients():
    natural = torch.tensor([3.0, -4, 0, 12, 0], dtype=torch.float64, requires_grad=True)
    ours, theirs = VonMisesFisher(natural), vonmises_fisher(natural.detach().numpy() / 13, 13)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        points = ours.rsample((2000,))
    log_area = np.log(2) + 2.5 * np.log(np.pi) - gammaln(2.5)
    expected = theirs.logpdf(points[:5].detach().numpy()) + log_area
    assert ours.log_prob(points[:5]).tolist() == pytest.approx(expected)
    assert torch.allclose(points.mean(0), ours.expected_statistic(), atol=0.03)
    uniform = VonMisesFisher(torch.zeros(5, dtype=torch.float64))
    assert torch.autograd.gradcheck(lambda eta: VonMisesFisher(eta).divergence(uniform), natural)


def test_svi_reaches_the_optimum_of_coordinate_ascent():
    by_svi, exact = semantic(restarts=1, inference="svi").fit(TEXTS), semantic(restarts=1).fit(TEXTS)
    assert by_svi.stage().labels == exact.stage().labels
    assert by_svi.stage().objective.total == pytest.approx(exact.stage().objective.total, rel=0.02)
    assert not list(pyro.get_param_store().keys())


@pytest.mark.parametrize("seed", range(3))
def test_another_processors_rounding_gives_the_same_fit(model, monkeypatch, seed):
    unseen = ["We use aluminium.", "We pay $12."]
    expected, embed = model.score(unseen), embedding.embed_sentences

    def rounded_otherwise(words):
        vectors = embed(words)
        return vectors + np.random.default_rng(seed).normal(0, 1e-7, vectors.shape)

    monkeypatch.setattr(embedding, "embed_sentences", rounded_otherwise)
    again = semantic().fit(TEXTS)
    assert again.stage().labels == model.stage().labels
    assert again.score(unseen) == pytest.approx(expected, abs=1e-3)


def test_a_saved_model_answers_the_same_in_any_batch(model, tmp_path):
    model.save(tmp_path)
    loaded = RelationModel.load(tmp_path)
    assert loaded.summarize(TEXTS[:2]) == model.summarize(TEXTS)[:2]
    assert (loaded.stage().labels, loaded.stage().objective) == (
        model.stage().labels,
        model.stage().objective,
    )


def test_the_held_out_score_prefers_the_planted_number_of_types(model):
    unseen = ["We use aluminium.", "We pay $12.", "We ship on Wednesday."]
    assert model.score(unseen) > max(semantic(1).fit(TEXTS).score(unseen), 0)


def test_the_shipped_model_names_types_without_pyro():
    script = (
        "import sys; from relextract.relations.model import SHIPPED, RelationModel;"
        "texts = ['Award the contract for $68,000 by Friday.'];"
        "(found,) = RelationModel.load(SHIPPED).extract(texts, typical=True);"
        "print([r.label for r in found]); assert 'pyro' not in sys.modules"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    ).stdout
    assert printed.strip() == str(["contract or authorisation", "money", "date"])
    assert not any("/" in label for label in RelationModel.load(SHIPPED).stage().labels)


def test_typical_relations_leave_out_arguments_that_are_far_from_their_type():
    shipped, texts = RelationModel.load(SHIPPED), ["Yeah.", "On Friday we discuss the deflection angle."]
    assert [r.argument for r in shipped.extract(texts)[1]] == ["On Friday", "the deflection angle"]
    assert [[r.argument for r in found] for found in shipped.extract(texts, typical=True)] == [
        [],
        ["On Friday"],
    ]
    assert shipped.extract([], typical=True) == [] and shipped.extract(["Yeah."], typical=True) == [()]


def test_types_take_names_of_ones_own_and_keep_them(tmp_path):
    documents = as_documents(TEXTS)
    named = semantic(restarts=1).fit(documents).rename(["a", "b", "c"])
    named.save(tmp_path)
    for model in (named, RelationModel.load(tmp_path)):
        assert {(row.type, row.label) for row in model.instances(documents)} == set(enumerate("abc"))
    for wrong in ("abc", ["a"], ["a", "b", 3], None):
        with pytest.raises(InputError, match="a list of 3 names"):
            named.rename(wrong)


def test_the_rebuild_command_fits_the_labelled_items(shared_file, tmp_path):
    folder = Path(__file__).resolve().parents[2] / "data/minutes"
    labels = min(folder.glob("train/formal/*.items.json")).relative_to(folder).as_posix()
    with zipfile.ZipFile(shared_file("minutes/meetings.zip")) as archive:
        archive.extract(labels.replace(".items.json", ".vtt"), tmp_path / "in")
    options = [str(tmp_path / "in"), "--labels", str(folder), "--relations", "3", "-o", str(tmp_path / "out")]
    assert "items of 1 meetings" in CliRunner().invoke(rebuild.command, options).stdout
    assert len(RelationModel.load(tmp_path / "out").stage().labels) == 3
    assert list(map(rebuild.name_for, ["law / policy", "tile / slate"])) == ["rule", "tile / slate"]


def test_arguments_are_disjoint_chunks_with_shapes(model):
    (posterior,) = model.posteriors(["We give Anna Smith two red chairs for $40 on March 17."])
    analysed = posterior.analysed
    assert [(analysed.text(a), shape(analysed, a)) for a in analysed.arguments] == [
        ("Anna Smith", "name"),
        ("two red chairs", "count"),
        ("for $40", "money"),
        ("on March 17", "date"),
    ]


def test_no_pair_is_printed_twice(model):
    types = relation_types(model.posteriors(TEXTS))
    printed = "\n".join(format_types([*types, *types]))
    assert printed.count("<use, rubber>") == 1


def test_fit_takes_a_table_of_documents_and_writes_flat_rows(run_cli, tmp_path):
    rows = [{"id": f"=d{n}", "text": text, "summary": text * (n < 9)} for n, text in enumerate(TEXTS[:12])]
    table = tmp_path / "mine.jsonl"
    table.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    options = ("--preset", "semantic", "--relations", 3, "--restarts", 2, "--held-out")
    result = run_cli("fit", "--documents", table, *options, "-o", tmp_path / "out")
    assert result.exit_code == 0 and "3 of 12 documents have no summary" in result.stderr
    assert "Held-out score" in result.stdout and "Stability across 2 restarts" in result.stdout
    with (tmp_path / "out/instances.csv").open(encoding="utf-8-sig", newline="") as stream:
        written = list(csv.DictReader(stream))
    expected = RelationModel.load(tmp_path / "out").instances(TEXTS[:12])
    assert [(r["document"], r["label"], r["argument"]) for r in written] == [
        (str(row.document), row.label, row.argument) for row in expected
    ]
    assert written[0]["meeting"].startswith("'=d")
    assert "leave out the corpus" in run_cli("fit", "ami", "--documents", table).stderr


def test_fit_takes_a_csv_of_documents_and_scores_their_summaries(run_cli, tmp_path):
    table = tmp_path / "mine.csv"
    rows = "".join(f'd{n},"{text}","{text}"\n' for n, text in enumerate(TEXTS[:12]))
    table.write_text(f"id,text,summary\n{rows}", encoding="utf-8")
    result = run_cli("fit", "--documents", table, "--relations", 2, "--restarts", 1)
    assert result.exit_code == 0 and "to 12 documents" in result.stdout and "ROUGE-1 F" in result.stdout


@pytest.mark.parametrize("preset", ["paper", "semantic"])
def test_whole_fits_in_threads_give_what_one_gives_alone(preset):
    def fitted(seed):
        return fit(documents=TEXTS[:12], relations=2, restarts=1, preset=preset, seed=seed).to_json()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(fitted, range(3))) == list(map(fitted, range(3)))


def test_a_huge_number_of_types_gives_one_message(run_cli):
    result = run_cli("fit", "--relations", 100_000_000_000)
    assert result.exit_code == 1 and result.stderr.count("\n") == 1 and "at most 10,000" in result.stderr


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: semantic().fit("We use rubber."), "not str"),
        (lambda: semantic().fit(None), "not NoneType"),
        (lambda: semantic().fit(["We use rubber.", 3]), "number 2 is of type int"),
        (lambda: semantic().fit([as_documents(["Hi."])[0].meeting]), "true_documents"),
        (lambda: semantic(steps=5), 'only for inference="svi"'),
        (lambda: semantic(inference="svi", learning_rate=float("nan")), "positive number"),
        (lambda: semantic(inference="svi", program=RelationProgram), "extends SemanticProgram"),
        (lambda: semantic().constraints("cue"), "choose from content"),
    ],
)
def test_misuse_is_explained(use, message):
    with pytest.raises(InputError, match=message):
        use()


def test_random_pairs_depend_on_the_seed_and_not_on_the_batch():
    documents = analyse(as_documents(["We buy rubber for the case in May from Ann with the grant."] * 4))
    first = random_pairs(documents, 1)
    assert random_pairs(documents[2:], 1) == first[2:] and random_pairs(documents, 1, seed=1) != first
    assert all(1 < len(summary.text.split()) < 12 for summary in first)


def test_agreement_and_stability_use_only_arguments_that_both_label():
    types, others = {1: 0, 2: 0, 3: 1, 4: 1, 5: 0}, {1: "a", 2: "a", 3: "b", 4: "b", 6: "b"}
    assert agreement(types, others) == stability(types, others) == 1
    assert agreement(types, {}) is None
    entities = {"u": [Entity(0, 3, "colour"), Entity(4, 8, "shape")]}
    spans = [(0, "u", (0, 3)), (0, "u", (0, 8)), (0, "u", (8, 9))]
    assert entity_classes(spans, entities) == {spans[0]: "colour"}


def test_amis_entities_point_at_their_words(ami, shared_file):
    meeting = next(m for m in ami.meetings if m.id == "ES2002a")
    entities = read_entities(shared_file("corpora/ami_public_manual_1.6.2.zip"), [meeting.id])
    words = {
        (e.kind, u.text[e.start : e.end].lower()) for u in meeting.utterances for e in entities.get(u.id, ())
    }
    assert ("person", "industrial designer") in words
    assert any(kind == "money" and text.endswith("euro") for kind, text in words)
