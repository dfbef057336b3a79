import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from relextract import Corpus, InputError, RelextractWarning, corpora, evaluate
from relextract.corpora import read_documents

TABLE = """id,text,summary
hall,"So, um, we will paint the hall green. Agreed.",The hall is painted green.
van,We could hire a van on Friday.,A van is hired.
fees,Fees rise in May.,
"""


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def out(example, tmp_path):
    evaluate(example, systems="longest").save(tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "d.csv").write_text(TABLE)
    return tmp_path / "d.csv"


@pytest.mark.parametrize("keys", [["id"], ["meeting", "decision"], ["meeting", "utterances"]])
def test_a_file_scores_as_the_system_that_wrote_it_in_any_order(example, out, keys):
    pairs = zip(lines(out / "documents.jsonl"), lines(out / "longest.jsonl"), strict=True)
    rows = [{**{key: document[key] for key in keys}, "summary": ours["summary"]} for document, ours in pairs]
    found = evaluate(example, systems=["longest", write(out / "mine.jsonl", rows[::-1])])
    assert found["mine"].scores.mean() == found["longest"].scores.mean()
    assert found["mine"].p_values == found["longest"].p_values != {}


def test_lacking_documents_are_named_and_score_nothing(example, out):
    first, *rest = lines(out / "whole.jsonl")
    lost = lines(out / "documents.jsonl")[0]["id"]
    path = write(out / "mine.jsonl", [*rest, {**first, "meeting": "elsewhere"}])
    with pytest.warns(RelextractWarning) as notices:
        found = evaluate(example, systems=str(path), against=str(path))
    assert [lost in str(n.message) for n in notices] == [False, True]
    assert found["mine"].missing == (lost,)
    assert found["mine"].scores.mean().recall < found["whole"].scores.mean().recall
    assert found.settings.against == "mine"
    assert "mine lacks 1 of" in str(found)
    before = path.read_bytes()
    found.save(out)
    assert path.read_bytes() == before


def test_files_never_take_each_others_names_or_ours(example, out):
    paths = [write(out / name / "summaries.jsonl", lines(out / "whole.jsonl")) for name in "ab"]
    found = evaluate(example, systems=[*paths, out / "whole.jsonl"])
    assert list(found.summaries) == ["summaries", "b-summaries", "out-whole", "whole", "bag"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no rows"),
        ([{"id": "hall", "text": "x"}], "line 1: this has no `summary`"),
        ([{"summary": "x"}], "line 1: this names no document"),
        ([{"id": "hall", "summary": "x"}] * 2, "line 2: a second summary of the document hall"),
        ([{"id": "other", "summary": "x"}], r"none of the documents scored \(hall, van\)"),
    ],
)
@pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
def test_bad_outputs_are_refused(table, tmp_path, rows, message):
    with pytest.raises(InputError, match=f"mine.jsonl.*{message}"):
        evaluate(read_documents(table), systems=write(tmp_path / "mine.jsonl", rows))


def test_own_documents_and_outputs_from_the_command_line(run_cli, table, tmp_path):
    (tmp_path / "mine.csv").write_text("id,summary\nvan,Hire a van\nhall,Paint the hall green\n")
    systems = f"whole,{tmp_path / 'mine.csv'}"
    run = run_cli("evaluate", "--documents", table, "--systems", systems, "--format", "json")
    assert "1 of 3 documents have no summary" in run.stderr
    assert json.loads(run.stdout)["sections"][0]["systems"][1]["scores"]["rouge-1"]["f"] == 1
    assert run_cli("evaluate", "ami", "--documents", table).exit_code == 2
    assert "--documents" in run_cli("evaluate", table).stderr


def test_a_users_files_are_kept_and_earlier_results_replaced(run_cli, table, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    for name in ("results.md", "references.txt"):
        (out / name).write_text("my notes")
    arguments = ["evaluate", "--documents", table, "--systems", "whole", "-o", out]
    assert run_cli(*arguments).stderr.count(".bak") == 2
    assert ".bak" not in run_cli(*arguments, "--seed", 1).stderr
    (out / "results.md").write_text("edited")
    assert "results.md.bak1" in run_cli(*arguments).stderr
    assert [path.read_text() for path in sorted(out.glob("*.bak*"))] == ["my notes", "my notes", "edited"]


def test_a_closed_pipe_does_not_cost_the_files(table, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    arguments = ["evaluate", "--documents", table, "--systems", "whole", "-o", tmp_path / "out"]
    run = subprocess.run(
        [sys.executable, "-m", "relextract", *arguments], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (tmp_path / "out/results.json").exists()
    assert b"Traceback" not in run.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no escape code in a name")
def test_an_escape_code_in_a_folders_name_reaches_no_result(run_cli, tmp_path):
    folder = tmp_path / "calls\x1b[31m"
    folder.mkdir()
    shutil.copy(Path(corpora.__file__).with_name("example") / "bakery.json", folder)
    printed = run_cli("evaluate", folder, "--systems", "whole", "-o", tmp_path / "out").stdout
    assert "ROUGE on calls" in (tmp_path / "out/results.md").read_text()
    assert "\x1b" not in printed + "".join(path.read_text() for path in (tmp_path / "out").iterdir())


def test_a_corpus_and_series_name_stay_plain_text(example, tmp_path):
    odd = "a\x1b[31mb\x9b\n\udcff"
    corpus = Corpus(odd, tuple(replace(meeting, series=odd) for meeting in example.meetings))
    evaluate(corpus, systems="whole", split=odd).save(tmp_path)
    assert json.loads((tmp_path / "results.json").read_bytes())["corpus"].endswith("\ufffd")
    for name in ("results.md", "results.tex", "results.csv"):
        assert (tmp_path / name).read_text("utf-8").replace("\n", "").isprintable()
