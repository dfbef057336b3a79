import io
import zipfile
from collections import Counter

import pytest

from relextract.corpora import AdjacencyPair, load_corpus
from relextract.corpora.nxt import ami_download
from relextract.records.documents import true_documents
from relextract.resources.errors import InputError, RelextractWarning, ResourceError


def xml(body):
    return f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{body}</nite:root>'


def link(role, id):
    return f'<nite:pointer role="{role}" href="x.xml#id({id})"/>'


def words(first, last):
    return f'<nite:child href="x.xml#id({first})..id({last})"/>'


SUMMARIES = {
    "abstractive/XX1a.abssumm.xml": xml(
        '<decisions><sentence nite:id="s1">Paint it\n red.</sentence></decisions>'
    ),
    "extractive/XX1a.summlink.xml": xml(
        f"<summlink>{link('extractive', 'b1')}{link('abstractive', 's1')}</summlink>"
    ),
}
TINY_AMI = SUMMARIES | {
    "corpusResources/meetings.xml": xml(
        '<meeting observation="XX1a" visibility="unseen"><speaker nxt_agent="B" role="PM"/></meeting>'
    ),
    "ontologies/da-types.xml": xml('<da-type nite:id="da6" name="sug"/><ap-type nite:id="apt1" name="POS"/>'),
    "ontologies/default-topics.xml": xml('<topicname nite:id="t1" name="paint"/>'),
    "words/XX1a.A.words.xml": xml(
        '<w nite:id="A0" starttime="5" endtime="6">Yes</w>'
        '<vocalsound nite:id="A1" starttime="7" endtime="8"/>'
    ),
    "words/XX1a.B.words.xml": xml(
        '<w nite:id="B0" starttime="1" endtime="2" trunc="true">r</w><disfmarker nite:id="B1"/>'
        '<w nite:id="B2" starttime="2" endtime="3">red</w><w nite:id="B3" punc="true">?</w>'
    ),
    "dialogueActs/XX1a.A.dialog-act.xml": xml(
        f'<dact nite:id="a1">{words("A0", "A0")}</dact><dact nite:id="a2">{words("A1", "A1")}</dact>'
    ),
    "dialogueActs/XX1a.B.dialog-act.xml": xml(
        f'<dact nite:id="b1">{link("da-aspect", "da6")}{words("B0", "B3")}</dact>'
    ),
    "dialogueActs/XX1a.adjacency-pairs.xml": xml(
        f"<adjacency-pair>{link('type', 'apt1')}{link('source', 'b1')}{link('target', 'a1')}</adjacency-pair>"
    ),
    "topics/XX1a.topic.xml": xml(f"<topic>{link('scenario_topic_type', 't1')}{words('B0', 'B3')}</topic>"),
}
TINY_ICSI = SUMMARIES | {
    "Words/XX1a.A.words.xml": xml(
        '<w nite:id="w0" c="W">We</w><w nite:id="w1" c="W">\'ll</w><w nite:id="w2" c="W">re</w>'
        '<w nite:id="w3" c="HYPH">-</w><w nite:id="w4" c="W">paint</w><w nite:id="w5" c=".">.</w>'
        '<w nite:id="w6" c="W">No</w>'
    ),
    "DialogueActs/XX1a.A.dialogue-acts.xml": xml(
        f'<dialogueact nite:id="b1" starttime="1" endtime="2" type="fg|s^cs" participant="p1" adjacency="1a">'
        f"{words('w0', 'w5')}</dialogueact>"
        f'<dialogueact nite:id="b2" starttime="3" endtime="4" type="s^ar" adjacency="1b-1.2a">'
        f"{words('w6', 'w6')}</dialogueact>"
    ),
}


def packed(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def write_zip(folder, files):
    (folder / "release.zip").write_bytes(packed(files))
    return folder / "release.zip"


def test_every_layer_of_ami_is_read(tmp_path, empty_cache):
    (meeting,) = load_corpus(write_zip(tmp_path, TINY_AMI)).meetings
    first, second = meeting.utterances
    assert (first.id, first.speaker, first.start, first.end, first.text) == ("b1", "B", 1, 3, "r- red?")
    assert (first.role, first.dialogue_act, first.topic, second.text) == ("PM", "sug", "paint", "Yes")
    assert meeting.adjacency_pairs == (AdjacencyPair("b1", "a1", "POS"),)
    assert [(s.section, s.text, s.utterances) for s in meeting.summary] == [
        ("decisions", "Paint it red.", ("b1",))
    ]
    assert (meeting.split, meeting.series) == ("test", "XX1")


def test_icsi_words_acts_and_pairs(tmp_path, empty_cache):
    corpus = load_corpus(write_zip(tmp_path, TINY_ICSI))
    first = corpus.meetings[0].utterances[0]
    assert (corpus.name, first.text, first.speaker, first.dialogue_act) == (
        "icsi",
        "We'll re-paint.",
        "p1",
        "s",
    )
    assert corpus.meetings[0].adjacency_pairs == (AdjacencyPair("b1", "b2", "NEG"),)


def test_zip_folder_and_cache_agree_and_edits_are_seen(tmp_path, empty_cache):
    path = write_zip(tmp_path, TINY_AMI)
    zipfile.ZipFile(path).extractall(tmp_path / "unpacked")
    assert load_corpus(path) == load_corpus(path) == load_corpus(tmp_path / "unpacked")
    edited = tmp_path / "unpacked/words/XX1a.A.words.xml"
    edited.write_bytes(edited.read_bytes().replace(b"Yes", b"Certainly"))
    assert load_corpus(tmp_path / "unpacked").meetings[0].utterances[1].text == "Certainly"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<nite:root", "XX1a.A.words.xml is damaged"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><r>&a;</r>', "entities"),
        (xml(""), "does not exist"),
        (xml('<w nite:id="A0" starttime="soon">Yes</w><w nite:id="A1"/>'), "soon"),
    ],
)
def test_damage_is_named(tmp_path, empty_cache, content, cause):
    with pytest.raises(InputError, match=f"release.zip.*{cause}"):
        load_corpus(write_zip(tmp_path, TINY_AMI | {"words/XX1a.A.words.xml": content}))


def test_what_is_no_corpus_is_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes(packed(TINY_AMI)[:200])
    (tmp_path / "empty").mkdir()
    for name, cause in [("cut.zip", "cut off"), ("empty", "no transcripts"), ("absent", "no such file")]:
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            load_corpus(tmp_path / name)


def test_transcripts_with_one_name_get_distinct_ids(tmp_path):
    for month in ("may", "june"):
        (tmp_path / month).mkdir()
        (tmp_path / month / "call.vtt").write_bytes(b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello there.\n")
    assert [m.id for m in load_corpus(tmp_path).meetings] == ["june/call.vtt", "may/call.vtt"]


def test_ami_is_downloaded_once(web_server, empty_cache, monkeypatch):
    monkeypatch.setattr(ami_download, "AMI_URL", web_server("ami.zip", packed(TINY_AMI)))
    monkeypatch.setattr(ami_download, "LINKED_MEETINGS", 1)
    with pytest.warns(RelextractWarning, match="downloading|differ from the copy") as notices:
        assert load_corpus("ami") == load_corpus("ami")
    assert (web_server.requests, len(notices)) == (["/ami.zip"], 2)

    (empty_cache / "corpora" / "ami.zip").write_bytes(packed(TINY_AMI)[:100])
    with pytest.warns(RelextractWarning, match="is damaged|downloading|differ from the copy"):
        assert load_corpus("ami").meetings


@pytest.mark.parametrize(
    ("body", "length", "cause"),
    [
        (None, None, "Not Found"),
        (b"<html>Sign in</html>", None, "not a readable zip"),
        (packed(TINY_AMI), None, "not 137"),
        (packed(TINY_AMI)[:100], 5000, "100 bytes read, 4900 more expected"),
    ],
    ids=["absent", "not-a-zip", "another-corpus", "cut-off"],
)
def test_a_bad_download_leaves_nothing(web_server, empty_cache, monkeypatch, body, length, cause):
    monkeypatch.setattr(ami_download, "AMI_URL", web_server("ami.zip", body, length))
    with pytest.warns(RelextractWarning), pytest.raises(ResourceError, match=cause):
        load_corpus("ami")
    assert [path.name for path in (empty_cache / "corpora").iterdir() if path.suffix != ".lock"] == []


def test_ami_has_the_published_counts(ami):
    documents = true_documents(ami.meetings)
    assert Counter(m.split for m in ami.meetings) == {"train": 97, "validation": 20, "test": 20}
    assert (len(documents), len({d.meeting.id for d in documents})) == (624, 129)
    assert len({u.id for d in documents for u in d.utterances}) == 1360


def test_icsi_has_the_published_counts(icsi):
    assert (len(icsi.meetings), len(true_documents(icsi.meetings))) == (42, 162)
    assert {m.series for m in icsi.meetings} == {"Bmr", "Bro"}


def test_the_example_corpus_is_large_enough(example):
    assert len(example.meetings) >= 12
    assert len(true_documents(example.meetings)) >= 40
