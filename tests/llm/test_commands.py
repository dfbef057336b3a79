"""`summarize --llm` and `evaluate --llm`, with the shipped models but whatever their scores."""

import json
import runpy
from pathlib import Path

import pytest

from relextract import read_transcript
from relextract.llm.minutes import passages_of

ROOT = Path(__file__).resolve().parents[2]
LINES = (
    "Ana: I move to award the Mill Lane contract to Harker for $68,000.",
    "Kofi: All in favour, the motion carries.",
    "Ana: We will not buy the van.",
    "Kofi: I'll call the dealer by Friday.",
    "Ana: I move to close the pool.",
    "Kofi: The motion fails.",
    "Ana: Then we are adjourned.",
)
AWARD = "Award the Mill Lane contract to Harker for $68,000."


def item(text, *lines, **fields):
    return {"lines": lines, "text": text, "kind": "adopted", "weight": "main", "link": "new"} | fields


@pytest.fixture
def transcript(tmp_path):
    (tmp_path / "in").mkdir()
    cues = (f"00:0{n}:00.000 --> 00:0{n}:05.000\n{line}\n" for n, line in enumerate(LINES))
    (tmp_path / "in/board.vtt").write_text("\n".join(["WEBVTT\n", *cues]), "utf-8")
    return tmp_path / "in/board.vtt"


@pytest.fixture
def summarize(run_cli, server, transcript):
    def run(*options, path=transcript):
        asking = ("--llm", "tiny", "--llm-url", server.url, "--llm-read-all")
        result = run_cli("summarize", path, *asking, "--format", "json", *options)
        return result, json.loads(result.stdout)["meetings"][0] if result.stdout else None

    return run


def test_items_have_real_evidence_and_name_their_model(server, summarize):
    task = item("Call the dealer.", 4, kind="action", owner="Kofi", due="by Friday")
    others = [item("Adjourn.", 7, weight="procedure"), item("Do not buy the van.", 3, weight="minor")]
    server.replies = [{"items": [item(AWARD, 1, 2, 99), task, *others]}]
    result, meeting = summarize()
    (award,), (action,) = meeting["decisions"], meeting["actions"]
    assert (award["text"], award["written_by"], result.stderr) == (AWARD, "tiny", "")
    assert [line["start"] for line in award["evidence"]] == [0, 60]
    assert (action["owner"], action["due"]) == ("Kofi", "by Friday")
    assert len(summarize("--procedure", "--min-confidence", 0)[1]["decisions"]) == 3
    assert len(server.requests) == 1


def test_what_the_evidence_lacks_gives_way_to_spoken_words(server, summarize):
    invented = item("Call the dealer.", 4, kind="action", owner="Mallory", due="by Monday")
    wrong = [item(AWARD.replace("68", "86"), 1), item("Buy the van.", 3), item("Close the pool.", 5, 6)]
    server.replies = [{"items": [*wrong, invented, item("Pay Mallory.", 99)]}]
    result, meeting = summarize()
    reworded = [*meeting["decisions"], *meeting["rejected"]]
    assert [len(meeting[name]) for name in ("decisions", "rejected", "actions")] == [2, 1, 1]
    for each in reworded:
        said = " ".join(line["text"] for line in each["evidence"]).lower()
        assert "written_by" not in each
        assert all(word.strip(".,:…") in said for word in each["text"].lower().split())
    assert not any(word in result.stdout for word in ("86,000", "Mallory", "Monday"))
    assert "3 of 4 sentences by tiny" in result.stderr and "left out 1" in result.stderr


def test_a_failure_is_one_message_and_the_next_run_resumes(server, summarize, transcript, tmp_path):
    transcript.with_name("long.txt").write_text(
        "".join(
            f"{'Ana' if n % 2 else 'Kofi'}: We have looked at part {n} of the plan.\n" for n in range(200)
        ),
        "utf-8",
    )
    prompts = 1 + len(passages_of(read_transcript(transcript.with_name("long.txt"))))
    server.replies = [{"items": []}, {"items": []}, lambda request: request.refuse(500, "out of memory")]
    result, _ = summarize("-o", tmp_path / "log.json", path=transcript.parent)
    assert (result.exit_code, result.stderr.count("error:")) == (1, 1)
    assert "out of memory" in result.stderr and not (tmp_path / "log.json").exists()
    server.replies, server.requests = [{"items": []}], []
    assert summarize(path=transcript.parent)[0].exit_code == 0
    assert len(server.requests) == prompts - 2 > 0


def test_results_with_and_without_a_model_are_cached_apart(server, run_cli, transcript):
    server.replies = [{"items": [item("Award the contract.", 1)]}]
    assert "written by" not in run_cli("summarize", transcript).stdout
    assert not server.requests
    asking = ("summarize", transcript, "--llm", "tiny", "--llm-url", server.url)
    assert "written by tiny" in run_cli(*asking, "--llm-read-all").stdout
    server.stop()
    assert run_cli(*asking, "--no-cache").exit_code == 1


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--llm-read-all"], 2, "needs --llm"),
        (["--llm", " "], 1, "not the name"),
        (["--llm", "tiny", "--llm-url", "localhost"], 1, "not the address"),
        (["--llm", "tiny", "--llm-timeout", "nan"], 1, "timeout"),
    ],
)
def test_bad_options(run_cli, options, status, message):
    for command in ("summarize", "evaluate"):
        result = run_cli(command, "absent.vtt", *options)
        assert (result.exit_code, message in result.stderr) == (status, True)


def test_evaluate_end_to_end(server, run_cli, transcript):
    label = {"kind": "decision", "outcome": "adopted", "weight": "main", "text": AWARD}
    label |= {"facts": [["harker"]], "evidence": [[0, 65]]}
    transcript.with_suffix(".items.json").write_text(json.dumps([label]), "utf-8")
    server.replies = [{"items": [item(AWARD, 1, 2)]}]
    asking = ("--llm", "tiny", "--llm-url", server.url, "--llm-read-all")
    result = run_cli("evaluate", transcript.parent, "--end-to-end", *asking, "--format", "json")
    assert result.exit_code == 0, result.stderr
    row = json.loads(result.stdout)["rows"][0]
    assert (row["system"], row["stated F"]) == ("summarize --llm tiny --llm-read-all", 1)


def test_evaluate_on_decision_documents(server, run_cli, tmp_path):
    rows = [
        {"id": str(n), "text": f"So we buy the {thing}.", "summary": "Buy a van."}
        for n, thing in enumerate(["van", "bus"])
    ]
    (tmp_path / "documents.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    server.replies = [lambda request: {"summary": request.passage.split()[-2]}]
    asking = ("--llm", "tiny:1b", "--llm-url", server.url, "--systems", "llm", "--against", "llm")
    result = run_cli("evaluate", "--documents", tmp_path / "documents.jsonl", *asking, "-o", tmp_path / "out")
    written = (tmp_path / "out/llm-tiny-1b.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["summary"] for line in written] == ["van.", "bus."]
    assert "llm-tiny-1b" in result.stdout
    assert "give --llm MODEL" in run_cli("evaluate", "--systems", "llm").stderr


def test_a_large_models_recorded_answers_keep_their_score(shared_file):
    corpus, script = shared_file("minutes/meetings.zip"), runpy.run_path(ROOT / "benchmarks/llm_replay.py")
    rows = script["replay"](corpus, script["RECORDING"])
    scores = {row["group"]: row["stated F"] for row in rows if row["kind"] == "decisions"}
    assert scores["formal"] >= 0.85 and scores["working"] >= 0.7, scores
