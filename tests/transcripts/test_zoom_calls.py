import shutil
import zipfile
from collections import defaultdict

import pytest

from relextract.corpora import SummarySentence
from relextract.corpora.zoom_calls import is_zoom_calls, read_zoom_calls
from relextract.resources.errors import InputError

CALL = "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nAna: We fix the roof.\n"


@pytest.fixture
def calls(tmp_path):
    files = {
        "transcripts/roof_01.vtt": CALL,
        "transcripts/hall_01.vtt": CALL,
        "decisions/roof_01.json": '[{"timestamp": "00:01:05", "decision": "Fix the roof"}]',
        "decisions/hall_01.json": "[]",
    }
    for name, text in files.items():
        (tmp_path / "calls" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "calls" / name).write_text(text, encoding="utf-8")
    return tmp_path / "calls"


def test_folder_and_zip_read_alike(calls, tmp_path):
    corpus = read_zoom_calls(calls)
    assert [(m.id, m.series, m.labelled) for m in corpus.meetings] == [
        ("hall_01", "hall", True),
        ("roof_01", "roof", True),
    ]
    assert corpus.meetings[1].summary == (
        SummarySentence("roof_01.d1", "decisions", "Fix the roof", time=65),
    )
    archive = shutil.make_archive(str(tmp_path / "packed"), "zip", tmp_path, "calls")
    assert read_zoom_calls(archive) == corpus
    assert is_zoom_calls(archive)
    assert is_zoom_calls(calls)
    assert not is_zoom_calls(calls / "transcripts")


def test_faulty_decision_list_is_named(calls):
    (calls / "decisions/hall_01.json").write_bytes(b'[{"decision": "Paint it"}]')
    with pytest.raises(InputError, match=r"hall_01\.json: entry 1"):
        read_zoom_calls(calls)


def test_real_calls_lose_and_double_no_word(shared_file):
    path = shared_file("corpora/zoom_calls.zip")
    meetings = read_zoom_calls(path).meetings
    assert (len(meetings), sum(len(meeting.summary) for meeting in meetings)) == (149, 310)
    with zipfile.ZipFile(path) as archive:
        for meeting in meetings:
            said, heard = defaultdict(list), defaultdict(list)
            lines = archive.read(f"transcripts/{meeting.id}.vtt").decode().splitlines()
            for line in lines[4::4]:
                speaker, text = line.split(": ", 1)
                said[speaker.strip()] += text.split()
            for utterance in meeting.utterances:
                heard[utterance.speaker] += utterance.text.split()
            assert heard == said, meeting.id
