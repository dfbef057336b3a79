import json
from importlib.resources import files

import jsonschema
import pytest

from relextract.corpora import AdjacencyPair, Meeting, SummarySentence, Utterance
from relextract.corpora.labelled import format_meeting, meeting_to_json
from relextract.resources.errors import InputError

SCHEMA = json.loads((files("relextract.corpora") / "meeting.schema.json").read_bytes())
MEETING = Meeting(
    "roof",
    (
        Utterance("a", "Inés", 1.0, 2.5, "Two sentences. In one utterance", "chair", "suggest", "roof"),
        Utterance("b", None, None, None, "yes \x9b\u202e"),
    ),
    (
        SummarySentence("s", "decisions", "Fix it.", ("a", "b")),
        SummarySentence("t", "actions", "Ring.", time=2.0),
    ),
    (AdjacencyPair("a", "b", "support"),),
    ("a",),
    labelled=True,
    split="test",
    series="committee",
)
HELLO = [{"id": "u1", "text": "Hello."}]


def test_meeting_reads_back_unchanged_and_fits_the_schema(read):
    text = format_meeting(MEETING)
    assert read(text).meeting == MEETING
    assert json.loads(text) == meeting_to_json(MEETING)
    assert all(line.isprintable() for line in text.split("\n"))
    jsonschema.validate(json.loads(text), SCHEMA)
    assert read('{"id": "x", "utterances": [{"text": "a\u2028b"}]}').texts == ["a\u2028b"]


def test_example_corpus_fits_the_schema():
    paths = [
        path for path in (files("relextract.corpora") / "example").iterdir() if path.name.endswith(".json")
    ]
    assert paths
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for path in paths:
        validator.validate(json.loads(path.read_bytes()))


def test_even_an_empty_summary_means_labelled(read):
    assert read({"utterances": HELLO, "summary": []}).meeting.labelled
    assert not read({"utterances": HELLO}).meeting.labelled


def test_ids_and_section_may_be_left_out(read):
    data = {
        "utterances": [{"text": "A."}, {"text": "B."}],
        "summary": [{"text": "C.", "utterances": ["u2", "u1"]}],
    }
    meeting = read(data, "week 3.json").meeting
    assert meeting.id == "week 3"
    assert meeting.summary == (SummarySentence("s1", "decisions", "C.", ("u1", "u2")),)


def test_misspelt_keys_are_reported(read):
    assert "ignored unknown keys: sumary" in read({"utterances": HELLO, "sumary": []}).notices
    summary = [{"text": "C.", "utterance": ["u1"]}]
    assert (
        "ignored unknown keys: summary[].utterance" in read({"utterances": HELLO, "summary": summary}).notices
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"schema": 2}, "needs a newer relextract"),
        ({"split": "dev"}, "unknown split 'dev'"),
        ({"utterances": []}, "no speech found"),
        ({"utterances": HELLO * 2}, "'u1' is used twice"),
        ({"utterances": [{"id": "u1"}]}, r"utterances\[0\].text must be a string"),
        ({"utterances": [{"text": "A.", "start": "0:01"}]}, r"utterances\[0\].start must be a number"),
        ({"utterances": [{"text": "A.", "end": float("nan")}]}, r"utterances\[0\].end must be a number"),
        ({"summary": [{"text": "A.", "utterances": ["u9"]}]}, "unknown utterance, 'u9'"),
        ({"summary": [{"text": "A.", "section": "decision"}]}, "choose from abstract, decisions"),
        ({"summary": ["A."]}, r"summary\[0\] must be a JSON object"),
        ({"adjacency_pairs": [{"source": "u9"}]}, "unknown utterance"),
    ],
)
def test_faults_are_named(read, change, message):
    with pytest.raises(InputError, match=f"roof.json: .*{message}"):
        read({"schema": 1, "utterances": HELLO} | change, "roof.json")
