import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from relextract.cli.main import cli

SAMPLES = Path(__file__).parents[1] / "samples"


def test_piped_text_has_no_colour_and_nothing_else_is_printed(summarize):
    result = summarize(SAMPLES / "teams.vtt")
    assert (result.exit_code, result.stderr) == (0, "")
    assert '1:42 Holloway, Maren: "We will not support 32-bit Windows in 2.4."' in result.stdout
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(("format", "name"), [("csv", "a.csv"), ("html", "a.html"), ("markdown", "new/a.md")])
def test_a_file_equals_what_is_printed(summarize, transcript, tmp_path, format, name):
    written = summarize(transcript("call.json"), "-o", tmp_path / name)
    assert (written.exit_code, written.stdout) == (0, "")
    assert "3 decisions in 1 meeting, written to" in written.stderr
    printed = summarize(transcript("call.json"), "--format", format, "-o", "-")
    assert (tmp_path / name).read_bytes() == printed.stdout_bytes


def test_format_overrides_the_extension(summarize, transcript, tmp_path):
    summarize(transcript("call.json"), "--format", "json", "-o", tmp_path / "report.out")
    assert json.loads((tmp_path / "report.out").read_bytes())["schema"] == 1


def test_standard_input_with_layout_and_encoding(summarize):
    captions = "1\n00:00:01,000 --> 00:00:03,000\nWe will open the café.\n".encode("cp850")
    result = summarize("-", "--layout", "srt", "--encoding", "cp850", "--format", "json", input=captions)
    assert json.loads(result.stdout)["meetings"][0]["decisions"][0]["text"] == "Open the café."


def test_a_bad_file_is_named_and_fails_the_run_but_not_the_rest(summarize, transcript, tmp_path):
    result = summarize(tmp_path / "absent\x1b[2J.vtt", transcript("good.json"), "--format", "json")
    assert result.exit_code == 1
    assert [meeting["id"] for meeting in json.loads(result.stdout)["meetings"]] == ["good"]
    assert "error: " in result.stderr and "absent" in result.stderr and "\x1b" not in result.stderr


def test_with_only_bad_files_no_model_runs_and_the_output_is_kept(summarize, summarizer, tmp_path):
    (tmp_path / "old.md").write_bytes(b"old")
    result = summarize(tmp_path / "absent.vtt", "", "-o", tmp_path / "old.md")
    assert (result.exit_code, result.stdout, result.stderr.count("error: ")) == (1, "", 2)
    assert (tmp_path / "old.md").read_bytes() == b"old" and not summarizer.calls()


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("calls/call.json", "is one of the inputs"),
        ("calls/../calls/call.json", "is one of the inputs"),
        ("linked.json", "is one of the inputs"),
        ("model/relations.json", "is one of the inputs"),
        ("calls", "is a folder"),
        ("absent/", "is a folder"),
        ("calls/call.json/report.md", "cannot write"),
        (f"{'long' * 100}.md", "cannot write"),
        ("report.pdf", "no format goes with .pdf"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_outputs_are_refused_before_any_work(
    summarize, summarizer, transcript, tmp_path, monkeypatch, output, cause
):
    monkeypatch.chdir(tmp_path)
    source = transcript("calls/call.json")
    os.link(source, "linked.json")
    transcript("model/relations.json").with_name("relations.0123abcd.safetensors").touch()
    before = source.read_bytes()
    result = summarize("calls", "--model", "model", "-o", output)
    assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1
    assert source.read_bytes() == before and not summarizer.calls()


def test_a_log_may_live_in_the_folder_that_it_covers(summarize, transcript):
    log = transcript("calls/a.json").with_name("log.md")
    summarize(log.parent, "-o", log)
    transcript("calls/b.json")
    result = summarize(log.parent, "-o", log)
    assert result.exit_code == 0 and "passed over 1 list of decisions: log.md" in result.stderr
    assert "in 2 meetings (1 from the cache)" in result.stderr


def test_the_threshold_reaches_the_summarizer(summarize, summarizer, transcript):
    for threshold in (0.5, 0.5, 0.9):
        summarize(transcript("a.json"), "--min-confidence", threshold)
    assert len(summarizer.calls()) == 2


def test_no_cache_leaves_nothing_behind(summarize, transcript, empty_cache):
    assert summarize(transcript("a.json"), "--no-cache").exit_code == 0
    assert not empty_cache.exists()


def test_csv_says_aside_that_nothing_was_decided(summarize):
    result = summarize("-", "--format", "csv", input="Ana: Hello there.\nBo: Hello.\nAna: Goodbye.\n")
    assert len(result.stdout.splitlines()) == 1 and "0 decisions in 1 meeting" in result.stderr


@pytest.mark.parametrize("command", ["summarize", "cache", "cache path", "cache clear", "cache prefetch"])
def test_help_has_examples(run_cli, command):
    assert f"relextract {command}" in run_cli(*command.split(), "--help").stdout.partition("Example")[2]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("su", "plain,summarize"),
        ("cache pre", "plain,prefetch"),
        ("summarize --min", "plain,--min-confidence"),
        ("summarize --format m", "plain,markdown"),
        ("summarize --layout vt", "plain,vtt"),
        ("summarize mee", "file,mee"),
        ("summarize --model m", "dir,m"),
    ],
)
def test_shell_completion(typed, offered):
    environment = {
        "_RELEXTRACT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"relextract {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert CliRunner().invoke(cli, prog_name="relextract", env=environment).stdout.split() == [offered]
