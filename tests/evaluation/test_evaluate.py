import csv
import json
from dataclasses import replace
from functools import partial

import pytest

from relextract.baselines import SYSTEMS, System, find_system
from relextract.corpora.labelled import meeting_to_json
from relextract.corpora.meeting import Corpus
from relextract.evaluation import evaluate, finding
from relextract.evaluation.paper import TABLE_4
from relextract.records.decisions import MeetingDecisions
from relextract.records.documents import Summary
from relextract.resources.errors import InputError, RelextractWarning
from relextract.resources.tables import Table


def copy_abstracts(experiment):
    return [Summary(document, document.gold.text) for document in experiment.documents]


@pytest.fixture
def with_splits(example):
    splits = ("train", "train", "validation", "test", "test")
    return Corpus("split", tuple(replace(m, split=s) for m, s in zip(example.meetings, splits, strict=False)))


@pytest.fixture
def own_folder(example, tmp_path):
    folder = tmp_path / "own"
    folder.mkdir()
    for meeting in example.meetings[:2]:
        (folder / f"{meeting.id}.json").write_text(json.dumps(meeting_to_json(meeting)), encoding="utf-8")
    return folder


def test_the_command_writes_every_format_and_they_agree(run_cli, tmp_path):
    result = run_cli("evaluate", "--systems", "longest", "-o", tmp_path)
    assert result.exit_code == 0
    assert "example corpus" in result.stderr

    def read(name):
        return (tmp_path / name).read_text("utf-8")

    systems = json.loads(read("results.json"))["sections"][0]["systems"]
    assert [row["system"] for row in systems] == ["longest", "whole", "bag"]
    f = systems[0]["scores"]["rouge-1"]["f"]
    assert float(next(csv.DictReader(read("results.csv").splitlines()))["rouge_1_f"]) == pytest.approx(
        f, abs=1e-6
    )
    for text in (result.stdout, read("results.md"), read("results.tex")):
        assert f"{100 * f:.1f}" in next(line for line in text.splitlines() if "longest" in line)
        assert "Paper" not in text
    line = json.loads(read("longest.jsonl").splitlines()[0])
    assert line.keys() >= {"meeting", "decision", "utterances", "summary", "relations"}

    again = run_cli("rouge", tmp_path / "longest.jsonl", tmp_path / "references.txt", "--json")
    rescored = json.loads(again.stdout)["scores"]["rouge-1"]
    assert (rescored["f"], rescored["intervals"]) == (f, systems[0]["scores"]["rouge-1"]["intervals"])


def test_each_kind_of_system_runs_on_a_users_own_folder(run_cli, own_folder):
    names = ["prototype", "gre-3", "gre-instances", "svm", "crf", "relations", "upper-bound"]
    result = run_cli(
        "evaluate",
        own_folder,
        "--systems",
        ",".join(names),
        "--clusters",
        "lda",
        "--restarts",
        1,
        "--format",
        "json",
    )
    (section,) = json.loads(result.stdout)["sections"]
    assert [row["system"] for row in section["systems"]] == [*names, "whole", "bag"]
    assert all(row["scores"]["rouge-1"]["f"] > 0 and row["unspoken"] == 0 for row in section["systems"])
    assert 0 < section["clustering"]["b_cubed"]["f"] <= 1


def test_a_split_restricts_what_is_scored_and_nothing_else(with_splits):
    everything = evaluate(with_splits, systems="prototype", clusters="lda")
    test = evaluate(with_splits, systems="prototype", clusters="lda", split="test")
    expected = tuple(s for s in everything.summaries["prototype"] if s.document.meeting.split == "test")
    assert test.summaries["prototype"] == expected
    assert len(test["prototype"].scores.groups) == 2


def test_training_meetings_are_marked_and_the_test_split_is_added(with_splits):
    oracle = System("oracle", copy_abstracts, trained_on=lambda: [m.id for m in with_splits.meetings[:2]])
    comparison = evaluate(with_splits, systems=[oracle], against="oracle")
    assert [(s.scope, s.rows[0].meetings_trained_on) for s in comparison.sections] == [
        ("all", 2),
        ("test", 0),
    ]
    assert [row[0] for row in comparison.tables()[0].rows] == ["oracle (seen)", "whole", "bag"]
    assert comparison["oracle"].p_values == {}
    assert comparison["whole"].p_values["rouge-1"] == pytest.approx(2 / 2**5, abs=0.01)
    assert "(seen)" not in evaluate(with_splits, systems=[oracle], split="test").render()


def test_community_clusters_are_headed_by_meetings_that_the_encoder_never_saw(with_splits, monkeypatch):
    training = frozenset(meeting.id for meeting in with_splits.meetings[:2])
    monkeypatch.setattr("relextract.evaluation.summaries.clusters_trained_on", lambda _: training)
    comparison = evaluate(with_splits, systems=[], clusters="community")
    assert [section.scope for section in comparison.sections] == ["test", "all"]
    labels = [table.rows[0][0] for table in comparison.tables() if table.title.startswith("ROUGE")]
    assert labels == ["whole", "whole (seen)"]
    assert comparison["whole"].scores.mean().f > 0.4


def test_end_to_end_results_come_in_every_format(run_cli, own_folder, tmp_path, monkeypatch):
    def find_nothing(meeting):
        return MeetingDecisions(meeting, ())

    monkeypatch.setattr(
        finding, "evaluate_end_to_end", partial(finding.evaluate_end_to_end, summarizer=find_nothing)
    )
    result = run_cli("evaluate", own_folder, "--end-to-end", "-o", tmp_path / "out")
    assert "From raw words on own (all)" in result.stdout
    figures = json.loads((tmp_path / "out" / "results.json").read_bytes())["systems"]["summarize"]
    row = next(csv.DictReader((tmp_path / "out" / "results.csv").read_text("utf-8").splitlines()))
    assert (
        (figures["meetings"], figures["reported"]) == (int(row["meetings"]), int(row["reported"])) == (2, 0)
    )


def test_the_focus_picks_the_summary_section(toy_meeting):
    corpus = Corpus(
        "ami", (toy_meeting(["Ann orders paint"], {"Ann orders paint.": [0]}, section="actions"),)
    )
    row = evaluate(corpus, systems="longest", focus="actions")["longest"]
    assert (row.scores.mean().f, row.paper) == (1, None)
    with pytest.raises(InputError, match="no decisions are linked"):
        evaluate(corpus)


def test_a_system_that_cannot_run_is_an_error_only_if_asked_for(example, monkeypatch):
    corpus = Corpus("one", example.meetings[:1])
    with pytest.raises(InputError, match="at least two meetings"):
        evaluate(corpus, systems="svm")
    monkeypatch.setattr("relextract.evaluation.summaries.SYSTEMS", [find_system("svm")])
    with pytest.warns(RelextractWarning, match="svm is left out"):
        assert list(evaluate(corpus).summaries) == ["whole", "bag"]


@pytest.mark.parametrize(
    ("system", "cause"),
    [(System("lazy", lambda _: []), "wrote no summary"), (System("../up", copy_abstracts), "names a file")],
)
def test_faulty_systems_are_refused(example, system, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(example, systems=[system])


def test_icsi_scores_one_series(icsi):
    groups = evaluate(icsi, systems="longest", split="Bmr")["longest"].scores.groups
    assert groups and all(id.startswith("Bmr") for id in groups)


def test_the_default_table_has_every_row_of_the_paper():
    assert TABLE_4.keys() <= {system.name for system in SYSTEMS}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--systems", "longest,svn"], "unknown system 'svn'; choose from longest"),
        (["--systems", "relations-0"], "unknown system"),
        (["--systems", ""], "unknown system"),
        (["--against", "nobody"], "unknown system"),
        (["--split", "test"], "unknown split"),
        (["--end-to-end", "--systems", "whole"], "leave out --systems"),
        (["-o", "own/results"], "part of the corpus"),
        (["-o", "file/results"], "is not a folder"),
    ],
)
def test_bad_options_get_one_message_and_write_nothing(run_cli, own_folder, monkeypatch, options, cause):
    monkeypatch.chdir(own_folder.parent)
    (own_folder.parent / "file").touch()
    before = set(own_folder.parent.rglob("*"))
    result = run_cli("evaluate", "own", "-o", "out", *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert set(own_folder.parent.rglob("*")) == before


def test_an_unlabelled_corpus_cannot_be_scored(example):
    with pytest.raises(InputError, match="nothing can be scored"):
        evaluate(Corpus("raw", (example.meetings[0].unannotated(),)))


def test_users_names_stay_text(example):
    table = Table("a_b & <i>\x1b[2J", ["x|y"], [["50%"]])
    assert r"a\_b \& \textless{}i\textgreater{}" in table.to_latex() and r"50\%" in table.to_latex()
    assert r"x\|y" in table.to_markdown() and r"\<i>" in table.to_markdown()
    assert "\x1b" not in table.to_text()
    corpus = Corpus("own", (replace(example.meetings[0], series="=1+1"),))
    assert "whole,'=1+1," in evaluate(corpus, systems=[], split="=1+1").render("csv")
