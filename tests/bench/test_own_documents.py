import csv
import json
import warnings

import pytest

from relextract.corpora import load_corpus, read_documents
from relextract.corpora.documents import corpus_of_texts
from relextract.metrics.matching import score_summaries
from relextract.records.documents import true_documents, whole
from relextract.resources.errors import InputError, RelextractWarning

ROWS = [
    {"id": "a", "text": 'We keep the café, "as is". Dr. Lee agrees.\nIt opens in May', "summary": "Keep it."},
    {"id": "b", "text": "The case will be yellow; the buttons blue.", "summary": ""},
]
READ = [
    ("a", ['We keep the café, "as is".', "Dr. Lee agrees.", "It opens in May"], "Keep it."),
    ("b", ["The case will be yellow; the buttons blue."], ""),
]


def contents(corpus):
    return [
        (d.meeting.id, [u.text for u in d.utterances], d.gold.text) for d in true_documents(corpus.meetings)
    ]


def write_table(path, delimiter=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as stream:
        writer = csv.writer(stream, delimiter=delimiter)
        writer.writerows([["ID", " Text", "Summary"], *(row.values() for row in ROWS), ["", "", ""], []])
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_as_spreadsheets_save_it(tmp_path, delimiter, encoding):
    assert contents(read_documents(write_table(tmp_path / "d.csv", delimiter, encoding))) == READ


@pytest.mark.parametrize("text", ["\n\n".join(map(json.dumps, ROWS)), json.dumps(ROWS, indent=1)])
def test_json_lines_and_arrays(tmp_path, text):
    (tmp_path / "d.jsonl").write_text(text)
    assert contents(read_documents(tmp_path / "d.jsonl")) == READ


def test_a_title_above_the_table_is_skipped_with_a_note(tmp_path):
    path = write_table(tmp_path / "d.csv", ";")
    path.write_bytes(b"Decisions, 2026;;\n# exported today\n;;\n" + path.read_bytes())
    with pytest.warns(RelextractWarning, match="above the column names, which are in line 4"):
        assert contents(read_documents(path)) == READ


def test_rows_are_numbered_and_a_row_without_text_is_named(tmp_path):
    (tmp_path / "d.csv").write_text("text,summary\nOne.,\n,Lost\nThree.,\n")
    with pytest.warns(RelextractWarning, match=r"skipped 1 of 3 rows.*line 3"):
        assert [m.id for m in read_documents(tmp_path / "d.csv").meetings] == ["1", "3"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.csv", "", "empty"),
        ("d.csv", "id,text\n", "no row has any text"),
        ("d.csv", "id,body\n1,x\n", "no column is named `text`"),
        ("d.csv", "text,text\n1,x\n", "two columns"),
        ("d.csv", "id,text\n1,x\n1,y\n", "line 3: the id '1' is used twice"),
        ("d.csv", "id,text,summary\n1,red, green,x\n", "line 2: 4 cells under 3"),
        ("d.csv", 'id,text\n1,"red\n2,x\n', "line 2: a quotation mark"),
        ("d.jsonl", '{"text": "x"}\n{"text": 5}\n', "line 2: `text` must be a string, not int"),
        ("d.jsonl", '{"body": "x"}\n', "line 1: this has no `text`"),
        ("d.jsonl", '{"text": "x"}\n{"text": ', "line 2"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_documents(tmp_path / name)


@pytest.mark.parametrize("texts", ["one string", 5, [5], ["fine", " "]])
def test_wrong_types_are_input_errors(texts):
    with pytest.raises(InputError):
        corpus_of_texts(texts)


def test_documents_without_a_summary_are_not_scored(tmp_path):
    meetings = read_documents(write_table(tmp_path / "d.csv")).meetings
    assert score_summaries(whole(true_documents(meetings)), meetings).groups == ("a",)


def test_a_table_of_documents_given_as_a_corpus_is_pointed_out(tmp_path):
    with pytest.warns(RelextractWarning, match="--documents"):
        load_corpus(write_table(tmp_path / "d.csv"))
    (tmp_path / "t.csv").write_text("speaker,text\nAnn,The summary is done.\n")
    with warnings.catch_warnings(action="error"):
        load_corpus(tmp_path / "t.csv")
