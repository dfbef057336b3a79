import json

import numpy as np
import pytest
import torch

from relextract.community import CommunityEncoder, PaperEncoder, evaluate_communities, linked_meetings
from relextract.community.paper.words import tokenize
from relextract.community.splits import split_corpus, with_test_split
from relextract.community.systems import MEASURES, SYSTEMS
from relextract.corpora.meeting import Corpus


@pytest.fixture(scope="module")
def word2vec(example, tmp_path_factory):
    words = sorted({word for u in example.meetings[0].utterances for word in tokenize(u.text)})
    rows = np.random.default_rng(0).normal(size=(len(words), 25)).round(2)
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, rows, strict=True))
    path.write_text("\n".join([f"{len(words)} 25", *lines]), encoding="utf-8")
    return path


def test_detect_writes_every_linked_utterance(run_cli, example, tmp_path):
    result = run_cli("community", "detect", "--split", "test", "-o", tmp_path / "found.jsonl")
    written = (tmp_path / "found.jsonl").read_text(encoding="utf-8")
    found = {
        line["meeting"]: set().union(*line["communities"]) for line in map(json.loads, written.splitlines())
    }
    assert (result.exit_code, result.stdout) == (0, "")
    assert found == {
        m.meeting.id: set(m.utterances) for m in linked_meetings(example.subset("test").meetings)
    }
    assert run_cli("community", "detect", "--split", "test").stdout == written


@pytest.mark.parametrize("kind", ["paper", "plain"])
def test_a_trained_encoder_resumes_loads_and_detects(run_cli, example, word2vec, tmp_path, kind):
    options = ["--word2vec", word2vec, "--context", "2,1"] if kind == "paper" else ["--encoder", "plain"]
    run_cli("community", "train", *options, "--epochs", 1, "-o", tmp_path / "resumed")
    resumed = run_cli("community", "train", *options, "--epochs", 2, "-o", tmp_path / "resumed")
    unbroken = run_cli("community", "train", *options, "--epochs", 2, "-o", tmp_path / "unbroken")
    assert resumed.exit_code == 0
    assert "kept" in resumed.stdout
    assert resumed.stdout == unbroken.stdout
    encoder = (PaperEncoder if kind == "paper" else CommunityEncoder).load(tmp_path / "resumed")
    assert set(encoder.trained_on) == {meeting.id for meeting in example.subset("train").meetings}
    detected = run_cli("community", "detect", "--split", "test", "--model", tmp_path / "resumed")
    assert len(detected.stdout.splitlines()) == 3


def test_the_whole_table_is_computed_once(example, word2vec, tmp_path, monkeypatch):
    options = {"epochs": 1, "seeds": 2, "word2vec": word2vec, "runs": tmp_path}
    table = evaluate_communities(example, **options)
    assert [row.system.name for row in table.rows] == [*SYSTEMS, "triplet", "position", "shipped"]
    for row in table.rows:
        assert set(row.scores) - {"omega_own"} == set(row.paper or MEASURES)
        assert all(-100 <= value <= 100 for value in row.scores.values())
    assert [row.system.name for row in table.rows if len(row.runs) == 2] == ["triplet", "siamese"]
    assert all(text in str(table) for text in ("[58.6]", "[72.1]", "P@15", "Omega 8"))

    monkeypatch.delattr(PaperEncoder, "train")
    assert evaluate_communities(example, **options).to_json() == table.to_json()


def test_evaluate_prints_json(run_cli):
    result = run_cli("community", "evaluate", "--systems", "shipped, position", "--task", "all", "--json")
    position, shipped = json.loads(result.stdout)["rows"]
    assert (position["system"], "omega_own" in position, "omega_own" in shipped) == ("position", False, True)


@pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")
def test_a_corpus_without_splits_is_divided_by_series(example):
    meetings = tuple(
        type(m)(m.id, m.utterances, m.summary, series=f"s{n // 2}") for n, m in enumerate(example.meetings)
    )
    splits = split_corpus(with_test_split(Corpus("own", meetings)), test="test")
    series = [{linked.meeting.series for linked in part} for part in splits]
    assert all(series)
    assert sum(map(len, series)) == len(set().union(*series)) == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --device tpu", "choose from cpu, cuda"),
        (f"train --device cuda:{torch.cuda.device_count()}", "is not available"),
        ("train --context 3", "such as 11,11"),
        ("train --encoder ld --context 3,3", "no following utterances"),
        ("train --encoder plain --loss siamese", "triplet-trained"),
        ("train -o talk.vtt", "talk.vtt is not a folder"),
        ("train talk.vtt", "linked to utterances, and it has none"),
        ("train --word2vec talk.vtt", "talk.vtt: not a readable word2vec file"),
        ("evaluate --systems lda", "choose from triplet-0-0"),
        ("evaluate --split nowhere", "unknown split"),
        ("evaluate --split all --systems triplet", "besides those scored"),
        ("detect talk.vtt", "linked to utterances, and it has none"),
        ("detect talk.vtt -o talk.vtt", "is part of the corpus"),
        ("detect -o .", "is a folder"),
        ("detect --model .", "not a saved model"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(run_cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    transcript = b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>We will meet again.\n"
    (tmp_path / "talk.vtt").write_bytes(transcript)
    result = run_cli("community", *arguments.split())
    assert result.exit_code != 0
    assert message in result.stderr
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("talk.vtt", transcript)]
