import json
import random
import shlex
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats

from relextract import InputError
from relextract.evaluation import Rouge, compare_files, score_files
from relextract.metrics import subsequence
from relextract.metrics.sentences import sentences

SAMPLES = Path(__file__).with_name("rouge")
CASES = json.loads((SAMPLES / "expected.json").read_text())


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize("case", CASES)
def test_samples_give_their_scores(case, run_cli, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    run = run_cli(*shlex.split(CASES[case]["command"])[1:])
    printed = {line.split()[0]: float(line.split()[-1]) for line in run.stdout.splitlines()[1:5]}
    assert printed == CASES[case]["mean_item_f"]
    assert ("sentences:split" in run.stdout) == (case == "plain")
    assert ("--split-sentences" in run.stderr) == (case not in ("plain", "tags"))


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Lee paid $3.50 in the U.S. shop. | Was it late? | Yes!",
        "mr. lee paid 12 .5 euros . | it was 25 . | they left .",
        'J. Smith said "stop." | They did, e.g. at once.',
    ],
)
def test_sentence_ends(text):
    assert sentences(text.replace(" | ", " "), split=True) == text.split(" | ")


@pytest.mark.parametrize(
    "form", ["<t> {} </t> <t> {} </t>", "{}<n>{}", "{}<q>{}", "<S>{}</S>{}", "{} [X_SEP] {}"]
)
def test_tags_split_and_are_not_words(form):
    rouge, parts, gold = Rouge(remove_stopwords=False), ("red door", "a van"), "a van with a red door"
    assert rouge.score(form.format(*parts), gold) == rouge.score("\n".join(parts), gold)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.txt", "red, door\n\nroof\n\n \n"),
        ("c.json", '["red, door", "", "roof"]'),
        ("c.out", '[{"Prediction": "red, door"},\n{"prediction": ""}, {"prediction": "roof"}]'),
        ("c.csv", ',summary,prediction\n0,x,"red, door"\n1,x,\n2,x,roof\n,,\n'),
        ("c.csv", "summary\nred, door\n\nroof\n"),
        ("c.tsv", 'id\tsummary\n1\t"red", door\n2\t\n3\troof\n'),
        ("c.txt", "id;summary\n1;red, door\n\n2;\n3;roof\n"),
        ("c.txt", '["red"] door\n\nroof'),
    ],
)
@pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
def test_every_layout_keeps_its_empty_item_in_place(write, name, text):
    report = score_files(write(name, text), write("r.txt", "red door\nbell\nroof\n\n"))
    assert [item["rouge-1"].f for item in report.items] == [1, 0, 1]


def test_a_blank_last_line_is_an_empty_candidate_where_there_is_a_reference(run_cli, write):
    run = run_cli("rouge", write("c.txt", "roof\n\n"), write("r.txt", "roof\nbell\n"), "--json")
    assert json.loads(run.stdout)["items"] == 2
    assert "1 of 2 candidates are empty" in run.stderr


def test_one_list_is_the_references_of_a_single_candidate(write):
    assert (
        "references:2" in score_files(write("c.txt", "roof"), write("r.json", '["roof", "bell"]\n')).signature
    )


def test_the_common_length_is_the_tables(monkeypatch):
    monkeypatch.setattr(subsequence, "_BLOCK", 7)
    draw, table = random.Random(0), RougeScorer(["rougeL"])
    for _ in range(300):
        first, second = (draw.choices("abcd", k=draw.randint(1, 30)) for _ in range(2))
        expected = table.score(" ".join(first), " ".join(second))["rougeL"].recall * len(first)
        assert subsequence.common_length(first, second) == round(expected)


def test_long_texts_take_little_memory_or_are_refused():
    words = [f"w{n}" for n in range(12_000)]
    tracemalloc.start()
    assert subsequence.common_length(words, words[::2]) == 6000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
    text = " ".join(words)
    assert Rouge(stemming=False).score(text, text)["rouge-l"].f == 1
    with pytest.raises(InputError, match="sentences of 12,000 and 12,000 words"):
        Rouge(stemming=False).score(f"{text}\nroof", text)


def test_the_paired_bootstrap_agrees_with_a_paired_t_test(run_cli, write):
    draw, words = random.Random(1), [f"w{n}" for n in range(12)]
    paths = [
        write(name, "".join(" ".join(draw.sample(words, size)) + "\n" for _ in range(150)))
        for name, size in (("a.txt", 5), ("b.txt", 6), ("gold.txt", 4))
    ]
    found = compare_files(paths[:2], paths[2], resamples=4000)
    a, b = ([item["rouge-1"].f for item in report.items] for report in found.reports.values())
    expected, ours = stats.ttest_rel(b, a), found.difference(paths[1], item_f=True)
    assert ours.change == pytest.approx(np.mean(b) - np.mean(a))
    assert ours.interval == pytest.approx(expected.confidence_interval(), abs=0.004)
    assert ours.p_value == pytest.approx(expected.pvalue, abs=0.03)
    arguments = ["rouge", paths[0], paths[2], "--compare", paths[1]]
    assert f"{100 * ours.change:+.2f}" in run_cli(*arguments).stdout
    second = json.loads(run_cli(*arguments, "--json").stdout)["systems"][1]
    assert second["scores"] == json.loads(run_cli("rouge", *paths[1:], "--json").stdout)["scores"]
    assert second["differences"]["rouge-1"]["mean_item_f"]["change"] == ours.change


def test_a_title_is_skipped_only_in_a_table_and_ids_may_have_a_point(write):
    gold = write("gold.csv", "id,summary\n1,red case\n2,blue buttons\n")
    with pytest.warns(match="above the column names"):
        report = score_files(write("ours.csv", "Run 7\n\nid,summary\n1.0,red case\n2.0,price\n"), gold)
    assert [item["rouge-1"].f for item in report.items] == [1, 0]
    report = score_files(write("ours.txt", "red case\nid,summary\n"), gold)
    assert [item["rouge-1"].f for item in report.items] == [1, 0]
