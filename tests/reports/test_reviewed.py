"""The reviewed file is the record, and the minutes that are made from it."""

import json
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

import relextract
from relextract import read_transcript
from relextract.archive import summarize_archive
from relextract.corpora.labelled import format_meeting, meeting_from_json
from relextract.records.documents import true_documents
from relextract.records.review import as_reviewed, with_ids
from relextract.records.spellings import read_spellings, respelt
from relextract.report import FORMATS, json_schema, render
from relextract.report.formats import is_report
from relextract.resources.errors import InputError

RELEASED = Path(__file__).parents[1] / "releases/1.0.0/meeting.json"
pytestmark = pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")


def test_a_reviewed_file_is_reported_as_it_stands(summarize, summarizer, reviewed):
    result = summarize(reviewed(), "--format", "json", "--min-confidence", 1)
    jsonschema.validate(json.loads(result.stdout), json_schema())
    (meeting,) = json.loads(result.stdout)["meetings"]
    listed = {name: [item["id"] for item in meeting[name]] for name in ("decisions", "rejected", "actions")}
    assert listed == {"decisions": ["a", "e"], "rejected": ["b"], "actions": ["c", "d"]}
    assert [(a["owner"], a["due"], a["status"]) for a in meeting["actions"]] == [
        ("Kofi", None, "done"),
        ("Kofi", "May", "confirmed"),
    ]
    assert not summarizer.calls() and "reported as reviewed; --detect" in result.stderr


def test_detect_looks_afresh(summarize, summarizer, reviewed):
    assert "Buy a plough" not in summarize(reviewed(), "--detect").stdout
    assert len(summarizer.calls()) == 1


@pytest.mark.parametrize("format", ["text", "markdown", "json", "csv"])
def test_what_was_dismissed_is_not_reported_and_an_item_without_evidence_is(reviewed, tmp_path, format):
    summarize_archive(reviewed(), output=tmp_path / "report", format=format, cache=False)
    report = (tmp_path / "report").read_text(encoding="utf-8")
    assert "Thank the band." in report and "moon" not in report and "can miss" not in report
    assert is_report(tmp_path / "report")


def test_nothing_trains_on_what_was_dismissed(reviewed):
    wrong = {"text": "Paint the moon.", "utterances": ["u1"], "status": "dismissed"}
    meeting = relextract.read_transcript(reviewed(summary=[wrong, {"text": "Buy it.", "utterances": ["u3"]}]))
    assert [document.gold.text for document in true_documents([meeting])] == ["Buy it."]
    assert [item.text for item in as_reviewed(meeting).dismissed] == ["Paint the moon.", "Rezone the moon."]


def test_no_model_is_loaded(reviewed, empty_cache):
    for arguments in (["summarize"], ["search", "plough"]):
        command = [sys.executable, "-X", "importtime", "-m", "relextract", *arguments, reviewed()]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
        imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
        assert "Buy a plough" in run.stdout and not imported & {"torch", "spacy", "transformers", "pyro"}


def test_a_file_of_the_first_release_opens():
    result = relextract.summarize(RELEASED)
    stored = json.loads(RELEASED.read_bytes())["summary"]
    for name in ("decisions", "actions"):
        expected = {(s["id"], s["text"]) for s in stored if s["section"] == name}
        assert {(item.id, item.text) for item in getattr(result, name)} == expected != set()


def test_convert_keeps_the_review(reviewed):
    meeting = relextract.read_transcript(reviewed())
    data = json.loads(format_meeting(meeting))
    jsonschema.validate(data, json.loads((files("relextract.corpora") / "meeting.schema.json").read_bytes()))
    again = meeting_from_json(data)
    assert (again, again.review) == (meeting, meeting.review)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"summary": [{"text": "x", "status": "fine"}]}, r"summary\[0\].status 'fine'; choose from"),
        ({"summary": [{"text": "x", "outcome": "carried"}]}, "adopted, rejected, deferred"),
        ({"summary": [{"text": "x", "confidence": 80}]}, "from 0 to 1"),
        ({"summary": [{"text": "x", "kind": "action", "section": "decisions"}]}, "change both"),
        ({"summary": [{"text": "x", "relations": [{}]}]}, r"relations\[0\].indicator"),
        ({"summary": [{"text": "x", "id": "f"}]}, "the same id"),
        ({"date": "03/04/2026"}, "date must be a date such as"),
        ({"attendees": "Ana"}, "attendees must be a list"),
        ({"saved": "noon"}, "saved must be a time"),
    ],
)
def test_a_fault_in_a_reviewed_file_is_named(reviewed, members, cause):
    with pytest.raises(InputError, match=f"council.labelled.json: .*{cause}"):
        relextract.read_transcript(reviewed(**members))


def test_an_id_does_not_depend_on_the_other_items(council):
    first, second, *_ = council.items
    assert [item.id for item in with_ids((first, second, second))] == [
        "decision-u1",
        "decision-u3",
        "decision-u3-2",
    ]
    assert with_ids((second,))[0].id == "decision-u3"


def test_minutes_to_post(council):
    assert render(council, "markdown", quotes=False).split("\n\n") == [
        "# Decisions: Town council",
        "Date: 2026-03-17",
        "Attendees: Ana, Inés, Kofi",
        "## Adopted",
        "1. **Approve the agenda.** (procedure)",
        "2. **Buy a plough for \\$68,000.**",
        "## Rejected",
        "3. **Close the pool.**",
        "## Deferred",
        "4. **Rezone Mill Lane.** (written by some-model; doubtful, not reviewed)",
        "## Actions",
        "### Kofi",
        "5. **Call the dealer.** (due: by Friday)",
        "6. **Sell the old plough.**",
        "### Inés",
        "7. **Draft the lease.**",
        "### No owner named",
        "8. **Post the notice.**",
        "*Listed automatically by relextract, which can miss or misread a decision.*\n",
    ]


def test_a_confirmed_item_is_not_doubtful(council):
    confirmed = replace(council, deferred=(replace(council.deferred[0], status="confirmed"),))
    assert "doubtful" not in render(confirmed, "markdown")


@pytest.mark.parametrize("format", ["text", "markdown", "csv"])
def test_quotes_can_be_left_out_and_are_cited_by_line_without_times(summarize, format):
    notes = "Ana: Hello there.\nBo: Then we will paint the hall.\nAna: Good.\n"
    assert "line 2, Bo" in summarize("-", "--format", format, input=notes).stdout
    bare = summarize("-", "--format", format, "--no-quotes", input=notes).stdout
    assert "Paint the hall." in bare and "Then we" not in bare


@pytest.mark.parametrize(
    "content",
    [
        b"# ours\ncooper netties -> Kubernetes\n\nAnna = Ana Silva\nGitHub\n",
        b"\xef\xbb\xbfHeard,Right\r\ncooper netties,Kubernetes\r\nAnna, Ana Silva\r\nGitHub,\r\n,\r\n",
        'wrong;right\n"cooper netties";Kubernetes\nAnna;Ana Silva\nGitHub'.encode("utf-16"),
        "cooper  netties\tKubernetes\nAnna → Ana Silva\n GitHub ".encode(),
    ],
)
def test_spellings_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "names.txt").write_bytes(content)
    expected = (("cooper netties", "Kubernetes"), ("Anna", "Ana Silva"), ("GitHub", "GitHub"))
    assert read_spellings(tmp_path / "names.txt") == expected


@pytest.mark.parametrize(
    "line", ["a -> b -> c", "-> b", "a ->", "Kubernetes: cooper netties", "a,b,c", "X -> z", '"a\nb",c']
)
def test_a_spelling_that_could_be_misread_is_refused(tmp_path, line):
    (tmp_path / "names.txt").write_text(f"x -> y\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"names\.txt: line 2"):
        read_spellings(tmp_path / "names.txt")


@pytest.mark.parametrize(
    "table",
    [
        "Right,Heard\nInés,in ace\n",
        "sep=;\nOur names;\n;\nheard;right\nin ace;Inés\n",
        "No.,Wrong,Notes,Correct\n1,in ace,See: x = y; z,Inés\n",
        '"in\tace",Ine\u0301s\n',
    ],
)
def test_a_table_of_spellings_goes_by_the_names_of_its_columns(tmp_path, table):
    (tmp_path / "names.csv").write_text(table, encoding="utf-8")
    assert read_spellings(tmp_path / "names.csv") == (("in ace", "Inés"),)


def test_a_review_is_never_taken_for_another_tools_transcript(reviewed):
    assert read_transcript(reviewed(schema=1.0)) == read_transcript(reviewed())
    with pytest.raises(InputError, match="schema must be a version number"):
        read_transcript(reviewed(schema="v1"))


def test_spellings_correct_whole_words_once(council):
    spellings = [
        ("kofi", "Kofi Mensah"),
        ("plough", "plow"),
        ("eal", "x"),
        ("draft", "write"),
        ("wil", "Will"),
    ]
    result = respelt(
        replace(council, rejected=(replace(council.rejected[0], text="Wil will go."),)), spellings
    )
    assert [(item.text, item.owner) for item in (*result.rejected, *result.actions)] == [
        ("Will will go.", None),
        ("Call the dealer.", "Kofi Mensah"),
        ("Post the notice.", None),
        ("Write the lease.", "Inés"),
        ("Sell the old plow.", "Kofi Mensah"),
    ]
    assert respelt(result, spellings) == result


@pytest.mark.parametrize("format", FORMATS)
def test_spellings_leave_quotes_as_spoken(summarize, transcript, tmp_path, format):
    (tmp_path / "names.txt").write_text("laptops -> ThinkPads\n", encoding="utf-8")
    transcript("call.json")
    result = summarize(
        tmp_path / "call.json",
        tmp_path / "names.txt",
        "--spellings",
        tmp_path / "names.txt",
        "--format",
        format,
    )
    assert result.exit_code == 0
    assert "Drop the old ThinkPads." in result.stdout and "drop the old laptops." in result.stdout
