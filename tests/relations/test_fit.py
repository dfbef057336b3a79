import json
import re
from dataclasses import asdict, replace

import pytest

from relextract.cli.fit import _THRESHOLDS
from relextract.constraints import Thresholds
from relextract.corpora import Corpus
from relextract.corpora.labelled import format_meeting
from relextract.fitting import run as fitting
from relextract.fitting.run import fit
from relextract.records.documents import true_documents
from relextract.relations import RelationModel
from relextract.resources.errors import RelextractWarning, ResourceError

pytestmark = pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")
QUICK = ("--relations", 3, "--restarts", 1)


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_corpus(folder, meetings):
    folder.mkdir()
    for meeting in meetings:
        (folder / f"{meeting.id}.json").write_text(format_meeting(meeting), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def split_corpus(example):
    splits = ("train", "validation", "test")
    meetings = [meeting for meeting in example.meetings if meeting.linked("decisions")]
    return Corpus("three", tuple(replace(m, split=split) for m, split in zip(meetings, splits, strict=False)))


def test_fit_without_a_corpus_says_so_reports_and_can_be_run_again(run_cli, example, tmp_path):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    result = run_cli("fit", *QUICK, "-o", tmp_path)
    assert result.exit_code == 0
    assert "bundled example corpus" in result.stderr
    for part in ("Decision cue relations", "Decision content relations", "multiplier", "Sample summaries"):
        assert part in result.stdout
    record = json.loads((tmp_path / "fit.json").read_text(encoding="utf-8"))
    for clusters in ("true", "community"):
        row = next(row for row in record["rouge"] if row["clusters"] == clusters)
        assert f"ROUGE-1 F {100 * row['rouge-1']['f']:.1f} on {clusters} clusters" in result.stdout
    documents = true_documents(example.meetings)
    written = lines(tmp_path / "summaries.jsonl")
    assert [line["decision"] for line in written] == [document.gold.id for document in documents]
    assert [s.to_json() for s in RelationModel.load(tmp_path).summarize(documents[:3])] == written[:3]
    assert {line["decision"] for line in lines(tmp_path / "summaries-community.jsonl")} == {None}

    options = (
        "--no-compare",
        "--without",
        "discourse, occurrence",
        "--without",
        "syntactic",
        "--prevalence",
        0.4,
    )
    again = run_cli("fit", *QUICK, *options, "--focus", "actions", "-o", tmp_path)
    assert "Every constraint was met." in again.stdout
    assert [(r.name, r.target) for r in RelationModel.load(tmp_path).stage().reports] == [("prevalence", 0.4)]
    assert len(lines(tmp_path / "summaries.jsonl")) == len(true_documents(example.meetings, "actions"))
    assert (tmp_path / "notes.txt").read_text(encoding="utf-8") == "mine"
    assert len(list(tmp_path.iterdir())) == 6


def test_the_report_leads_with_types_explains_missed_bounds_and_lists_only_cues():
    texts = ["I think we buy croissants.", "We want rubber.", "You order the tiles.", "They hire a cook."]
    printed = str(fit(documents=texts, relations=6, restarts=1))
    found, rest = printed.split("Decision cue relations")
    assert found.splitlines()[2] == "Decision content relations"
    assert "cannot all hold: they ask for 4.8 instances a document" in found
    cues = re.findall(r"<\w+, (.+?)>", rest.split("Sample summaries")[0])
    assert cues and set(cues) <= {"i", "we", "you", "they"}


def test_meetings_that_the_encoder_trained_on_are_marked_and_test_is_the_headline(split_corpus, monkeypatch):
    seen = frozenset({split_corpus.meetings[0].id})
    monkeypatch.setattr(
        fitting, "clusters_trained_on", lambda name: seen if name == "community" else frozenset()
    )
    result = fit(split_corpus, relations=3, restarts=1)
    assert [(row.clusters, row.scope, row.seen) for row in result.scored] == [
        ("true", "all", 0),
        ("true", "test", 0),
        ("community", "test", 0),
        ("community", "all", 1),
    ]
    assert "community, all (seen)" in str(result)
    assert str(result).endswith("on community clusters, test meetings")


def test_a_missing_encoder_costs_only_the_comparison(split_corpus, monkeypatch):
    def offline(name):
        if name == "community":
            raise ResourceError("no network")
        return frozenset()

    monkeypatch.setattr(fitting, "clusters_trained_on", offline)
    with pytest.warns(RelextractWarning, match="left out: no network"):
        assert [row.clusters for row in fit(split_corpus, relations=2, restarts=1).scored] == ["true"]


@pytest.mark.parametrize("clusters", ["true", "community", "lda"])
def test_a_split_is_all_that_is_fitted(split_corpus, clusters):
    result = fit(split_corpus, relations=2, restarts=1, split="test", clusters=clusters, compare=False)
    assert {summary.document.meeting.split for summary in result.summaries} == {"test"}
    assert [(row.clusters, row.scope) for row in result.scored] == [(clusters, "test")]


def test_unlabelled_transcripts_are_fitted_on_the_decisions_found(run_cli, split_corpus, tmp_path):
    folder = write_corpus(
        tmp_path / "calls", [meeting.unannotated() for meeting in split_corpus.meetings[:2]]
    )
    result = run_cli("fit", folder, *QUICK, "-o", tmp_path / "model")
    assert result.exit_code == 0
    assert "No ROUGE" in result.stdout
    assert any(line["relations"] for line in lines(tmp_path / "model" / "summaries.jsonl"))


def test_a_transcript_cannot_drive_the_terminal(split_corpus):
    meeting = split_corpus.meetings[0]
    loud = replace(meeting, utterances=tuple(replace(u, speaker="\x1b[2J") for u in meeting.utterances))
    text = str(fit(Corpus("one", (loud,)), relations=2, restarts=1, compare=False))
    assert "[2J" in text and "\x1b" not in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--without", "syntax"], "choose from syntactic, prevalence, occurrence, discourse"),
        (["--prevalence", "80"], "share from 0 to 1"),
        (["--split", "nowhere"], "unknown split"),
        (["missing.zip"], "missing.zip: no such file"),
        (["-o", __file__], "is not a folder"),
    ],
)
def test_bad_options_give_one_message_and_write_nothing(run_cli, tmp_path, arguments, message):
    result = run_cli("fit", "-o", tmp_path / "model", *arguments)
    assert result.exit_code == 1 and message in result.stderr and not result.stdout
    assert not list(tmp_path.iterdir())


def test_help_gives_every_threshold_its_real_default():
    assert {name: default for name, (_, default) in _THRESHOLDS.items()} == asdict(Thresholds())
