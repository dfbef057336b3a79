"""What each release stored still opens. The folders beside this file are never edited."""

import json
from pathlib import Path

import jsonschema
import pytest

import relextract
from relextract.community import CommunityEncoder, PaperEncoder
from relextract.evaluation import score_files
from relextract.report import json_schema

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/meeting.json"))
pytestmark = [
    pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name),
    pytest.mark.filterwarnings("ignore::relextract.RelextractWarning"),
]


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_a_labelled_meeting_opens_whole(release):
    stored = json.loads((release / "meeting.json").read_bytes())
    meeting = relextract.read_transcript(release / "meeting.json")
    assert [(u.id, u.speaker, u.start, u.text) for u in meeting.utterances] == [
        (u["id"], u["speaker"], u["start"], u["text"]) for u in stored["utterances"]
    ]
    assert len(meeting.linked("decisions")) == len(lines_of(release / "model/summaries.jsonl"))


def test_a_reviewed_meeting_keeps_every_item(release):
    # Release 1.0.0 saved a plain labelled meeting.
    path = next(release.glob("reviewed.json"), release / "meeting.json")
    stored = json.loads(path.read_bytes())
    listed = [item for item in stored["summary"] if item["section"] in ("decisions", "actions")]
    assert {(item.id, item.text, item.status, item.owner) for item in relextract.summarize(path).items} == {
        (item["id"], item["text"], item.get("status", "confirmed"), item.get("owner")) for item in listed
    }
    review = relextract.read_transcript(path).review
    assert [item.text for item in review.dismissed] == [item["text"] for item in stored.get("dismissed", ())]


def test_a_relation_model_writes_the_summaries_that_it_wrote(release):
    documents = relextract.true_documents([relextract.read_transcript(release / "meeting.json")])
    for model in (release / "model", *release.glob("*-model")):
        summaries = relextract.RelationModel.load(model).summarize(documents)
        assert [s.text for s in summaries] == [s["summary"] for s in lines_of(model / "summaries.jsonl")]


def test_a_relation_model_serves_summarize(release):
    assert relextract.summarize(release / "meeting.json", model=release / "model").decisions


def test_summaries_can_be_scored(release):
    report = score_files(release / "evaluation/whole.jsonl", release / "evaluation/references.txt")
    stored = json.loads((release / "rouge.json").read_bytes())
    assert report.to_json()["scores"]["rouge-1"]["f"] == pytest.approx(stored["scores"]["rouge-1"]["f"])


def test_decisions_meet_the_schema(release):
    stored = json.loads((release / "decisions.json").read_bytes())
    jsonschema.validate(stored, json_schema())
    assert stored["meetings"][0]["decisions"]


def test_encoders_open_and_group_as_they_did(release):
    meeting = relextract.read_transcript(release / "meeting.json")
    (stored,) = lines_of(release / "communities.jsonl")
    ids = sorted({id for community in stored["communities"] for id in community})
    groups = CommunityEncoder.load(release / "plain-encoder").group(meeting, ids)
    assert list(map(list, groups)) == stored["communities"]
    assert PaperEncoder.load(release / "paper-encoder").embed(meeting, ids).shape == (len(ids), 32)
