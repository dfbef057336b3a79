import json
import subprocess
import sys

import pytest

from relextract.evaluation import METRICS, Rouge, content_stems, score_files
from relextract.resources.errors import InputError, RelextractWarning


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_content_stems_drop_stop_words_and_know_irregular_forms():
    assert content_stems("The mice didn't like the Painted walls") == ["mouse", "didn", "paint", "wall"]


def test_a_worked_example():
    scores = Rouge().score("paint the hall green today", "The hall will be painted green.")
    assert scores["rouge-1"] == pytest.approx((3 / 4, 1, 6 / 7))
    assert scores["rouge-2"] == (0, 0, 0)
    assert scores["rouge-l"] == pytest.approx((2 / 4, 2 / 3, 4 / 7))
    # Shared: paint, hall, paint-green, hall-green; of 3 + 6 units written and 2 + 3 wanted.
    assert scores["rouge-su4"][:2] == pytest.approx((4 / 9, 4 / 5))


@pytest.mark.parametrize(("candidate", "reference"), [("", "hall"), ("hall", ""), ("the", "the")])
def test_nothing_to_count_scores_zero(candidate, reference):
    assert Rouge().score(candidate, reference) == dict.fromkeys(METRICS, (0, 0, 0))


def test_switches_change_the_score_and_the_signature(run_cli, write):
    files = write("c.txt", "the painted hall\n"), write("r.txt", "a painting hall\n")

    def report(*options):
        return json.loads(run_cli("rouge", *files, "--json", *options).stdout)

    reports = [report(), report("--no-stem"), report("--keep-stopwords")]
    assert [r["scores"]["rouge-1"]["f"] for r in reports] == pytest.approx([1, 1 / 2, 2 / 3])
    assert len({r["signature"] for r in reports}) == 3


def test_the_table_gives_both_averages_and_a_seeded_interval(run_cli, write):
    files = write("c.txt", "hall\nroof gutter ladder paint\n"), write("r.txt", "hall door\nroof\n")
    output = run_cli("rouge", *files).stdout
    assert output.splitlines()[1].split() == [
        "ROUGE-1",
        "62.50",
        "75.00",
        "68.18",
        "40.00",
        "to",
        "68.18",
        "53.33",
    ]
    assert output == run_cli("rouge", *files).stdout


def test_json_lines_and_several_references_agree_with_text(write):
    text = score_files(
        write("c.txt", "red door\nroof"), write("a.txt", "red\nroof\n"), write("b.txt", "door bell\n\n")
    )
    candidates = write("c.jsonl", '{"summary": "red door"}\n"roof"\n\n')
    references = write("r.out", '{"references": ["red", "door bell"]}\n{"text": "roof"}\n')
    assert score_files(candidates, references).items == text.items
    assert text.items[0]["rouge-1"][:2] == pytest.approx((2 / 4, 2 / 3))
    assert "references:varying" in text.signature


def test_named_meetings_are_resampled_whole(write):
    lines = [json.dumps({"meeting": meeting, "summary": "roof"}) for meeting in "aab"]
    report = score_files(write("c.jsonl", "\n".join(lines)), write("r.txt", "roof\ndoor\nroof\n"))
    assert report.scores.groups == ("a", "b")
    assert "1000xmeetings" in report.signature


def test_lines_stay_aligned_whatever_the_encoding_and_line_ends(write):
    candidates = write("c.txt", "red\u2028\fdoor\r\n\r\nroof\r\n".encode("utf-16"))
    report = score_files(candidates, write("r.txt", "\ufeffred door\nbell\nroof"))
    assert [item["rouge-1"].f for item in report.items] == [1, 0, 1]


def test_standard_input_and_per_item_scores(run_cli, write):
    result = run_cli("rouge", "-", write("r.txt", "roof\ndoor\n"), "--per-item", input="roof\nbell\n")
    assert [item["rouge-1"]["f"] for item in json.loads(result.stdout)["per_item"]] == [1, 0]


def test_text_that_rouge_cannot_read_is_reported(write):
    with pytest.warns(RelextractWarning, match="only a-z"):
        score_files(write("c.txt", "屋根\n"), write("r.txt", "roof\n"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("c.txt", "one\ntwo\n", "differ in length"),
        ("c.txt", "", "empty"),
        ("c.txt", bytes(range(256)), "binary"),
        ("c.csv", "number,body\n1,roof\n", "must name the column"),
        ("c.csv", "id,summary\n2,roof\n", "same order"),
        ("c.jsonl", '{"summary": \n', "c.jsonl: line 2"),
        ("c.jsonl", '{"other": "x"}\n', "none of the keys"),
        ("c.jsonl", '{"summary": null}\n', "must be a string"),
        ("c.jsonl", '["a", "b"]\n', "one text"),
        ("c.jsonl", '{"id": 2, "summary": "roof"}\n', "same order"),
    ],
)
def test_bad_files_get_one_message(run_cli, write, name, content, cause):
    result = run_cli("rouge", write(name, content), write("r.jsonl", '{"id": 1, "text": "roof"}\n'))
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: cannot read"):
        score_files(tmp_path / "absent.txt", tmp_path)


def test_the_command_never_imports_torch(write):
    path = write("c.txt", "red door\n")
    script = (
        "import sys; from relextract.cli.main import cli;"
        "cli(['rouge', sys.argv[1], sys.argv[1]], standalone_mode=False);"
        "print({'torch', 'pyro', 'spacy', 'rouge_score'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script, path], check=True, capture_output=True, text=True)
    assert run.stdout.splitlines()[-1] == "{'rouge_score'}"
