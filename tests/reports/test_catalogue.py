"""Dates, and which files hold the same meeting."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from relextract import Meeting, RelextractWarning, Utterance
from relextract.archive import summarize_archive
from relextract.archive.catalogue import Card, _overlap
from relextract.archive.dates import date_in, dates_in

SAMPLES = Path(__file__).parents[1] / "samples"
SEGMENTS = [
    "Good evening, and thanks for coming out in this",
    "weather. The first thing is the roof.",
    "Note: the quote ran out on Friday.",
    "So we will ask for a new quote from both firms.",
    "That is all for tonight, and drive home safely.",
]


def meetings(result):
    return [(meeting["id"], meeting.get("date")) for meeting in json.loads(result.stdout)["meetings"]]


def write_as_whisper(folder, stem):
    timed = [(5 * n, 5 * n + 4, text) for n, text in enumerate(SEGMENTS)]
    files = {
        "txt": "\n".join(SEGMENTS),
        "vtt": "WEBVTT\n\n" + "".join(f"00:{a:02}.000 --> 00:{b:02}.000\n{t}\n\n" for a, b, t in timed),
        "srt": "".join(f"{a // 5 + 1}\n00:00:{a:02},000 --> 00:00:{b:02},000\n{t}\n\n" for a, b, t in timed),
        "tsv": "start\tend\ttext\n" + "".join(f"{a * 1000}\t{b * 1000}\t{t}\n" for a, b, t in timed),
        "json": json.dumps(
            {"text": "", "segments": [{"start": a, "end": b, "text": t} for a, b, t in timed]}
        ),
    }
    folder.mkdir(exist_ok=True)
    for suffix, text in files.items():
        (folder / f"{stem}.{suffix}").write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    [
        "2024-05-14 council",
        "BOS_2024.5.14_transcript-305107",
        "GMT20240514-150000_Recording.transcript",
        "Standup-20240514_150000-Meeting Recording",
        "call 202405141500",
        "Weekly (2024_05_14 15_00 CET) - Transcript",
        "Board May 14th, 2024",
        "14May2024",
        "item 3 2024-May-14",
        "FY2025_May_14_2024",
        "14.05.2024",
        "notes 5-14-2024",
    ],
)
def test_a_date_in_a_name(name):
    assert date_in(name) == "2024-05-14"


@pytest.mark.parametrize(
    "name", ["ES2006d", "2024-13-45", "05-06-2024", "id 9920240514", "Mayor 14 2024", "May 2024"]
)
def test_no_date_is_guessed(name):
    assert date_in(name) is None


def test_an_order_that_other_names_prove_is_used_and_told():
    with pytest.warns(RelextractWarning, match="as day, month, year"):
        assert dates_in(["a 05-06-2024", "b 14-05-2024", "c"]) == ["2024-06-05", "2024-05-14", None]
    with pytest.warns(RelextractWarning, match="as month, day, year"):
        assert dates_in([f"board-05{day}24" for day in range(13, 18)])[0] == "2024-05-13"


@pytest.mark.parametrize(
    "names", [["a 05-06-2024"], ["05-06-2024", "14-05-2024", "05-14-2024"], ["job 051324"]]
)
def test_a_date_that_could_be_misread_is_left_and_told(names):
    with pytest.warns(RelextractWarning, match="took no date"):
        assert dates_in(names)[0] is None


def test_meetings_sort_by_date_and_the_file_goes_before_its_name(summarize, transcript, reviewed):
    paths = [transcript(name) for name in ("z.json", "b 2026-04-01.json", "a.json", "c 9 Jan 2026.json")]
    paths += [transcript("2025-02-03 10.00.00 Weekly/captions.json"), reviewed("2030-01-01.json")]
    assert meetings(summarize(*paths, "--format", "json")) == [
        ("captions", "2025-02-03"),
        ("c 9 Jan 2026", "2026-01-09"),
        ("council", "2026-03-17"),
        ("b 2026-04-01", "2026-04-01"),
        ("z", None),
        ("a", None),
    ]


def test_one_recording_in_five_formats_and_a_copy_are_one_meeting(summarize, summarizer, tmp_path):
    write_as_whisper(tmp_path / "calls", "roof")
    shutil.copy(tmp_path / "calls/roof.vtt", tmp_path / "calls/Copy of roof.vtt")
    shutil.copy(tmp_path / "calls/roof.txt", tmp_path / "calls/backup.txt")
    result = summarize(tmp_path / "calls", "--format", "json")
    assert meetings(result) == [("roof", None)] and len(summarizer.calls()) == 1
    assert json.loads(result.stdout)["meetings"][0]["decisions"][0]["anchor"]["start"] == 15
    assert "passed over 6 files of the same meeting" in result.stderr


def test_other_meetings_of_the_same_name_or_words_stay_apart(summarize, tmp_path):
    write_as_whisper(tmp_path / "calls", "2026-01-05")
    write_as_whisper(tmp_path / "calls", "2026-02-05")
    shutil.copy(SAMPLES / "teams.docx", tmp_path / "calls/2026-01-05.docx")
    assert len(meetings(summarize(tmp_path / "calls", "--format", "json"))) == 3


def test_the_latest_review_takes_the_place_of_its_transcript(summarize, summarizer, reviewed, tmp_path):
    reviewed("calls/council.labelled (1).json", saved="2026-03-19T00:00:00Z", date="2026-03-16")
    spoken = json.loads(reviewed("calls/council.labelled.json").read_bytes())["utterances"]
    lines = "".join(f"{line['speaker']}: {line['text']}\n" for line in spoken)
    (tmp_path / "calls/council.txt").write_text(lines, encoding="utf-8")
    result = summarize(tmp_path / "calls", "--format", "json")
    assert meetings(result) == [("council", "2026-03-16")] and not summarizer.calls()
    assert (
        "1 file that a review replaces" in result.stderr and "1 file with an earlier review" in result.stderr
    )


def test_a_later_review_replaces_one_that_is_cut_into_other_lines(summarize, reviewed, tmp_path):
    lines = json.loads(reviewed("calls/council.labelled.json", saved=None).read_bytes())["utterances"]
    lines[-2:] = [lines[-2] | {"text": f"{lines[-2]['text']} {lines[-1]['text']}"}]
    reviewed("calls/council.labelled (1).json", utterances=lines, summary=[], dismissed=[])
    (meeting,) = json.loads(summarize(tmp_path / "calls", "--format", "json").stdout)["meetings"]
    assert meeting["decisions"] == []


def test_a_review_without_a_heading_takes_its_transcripts(summarize, reviewed, tmp_path):
    reviewed("calls/council.json", title="Roof", attendees=["Kim"], saved=None, summary=None, dismissed=None)
    reviewed("calls/council.labelled.json", saved=None)
    (meeting,) = json.loads(summarize(tmp_path / "calls", "--format", "json").stdout)["meetings"]
    assert (meeting["title"], meeting["attendees"]) == ("Roof", ["Kim"]) and meeting["decisions"]


def test_a_renamed_review_still_finds_its_transcript(summarize, summarizer, reviewed, tmp_path):
    reviewed("calls/raw.json", id=None, date=None, saved=None, summary=None, dismissed=None)
    reviewed("calls/checked/minutes.json")
    assert meetings(summarize(tmp_path / "calls", "--format", "json")) == [("council", "2026-03-17")]
    assert not summarizer.calls()


def test_the_sketch_estimates_the_true_overlap():
    generator = random.Random(0)
    words = [f"w{generator.randrange(2000)}" for _ in range(3000)]
    for kept in (1, 0.98, 0.9, 0.6, 0):
        other = [word if generator.random() < kept else "x" + word for word in words]
        a, b = ({tuple(text[n : n + 3]) for n in range(len(text) - 2)} for text in (words, other))
        cards = [
            Card.of("m", Meeting("m", (Utterance("u", None, 0, 1, " ".join(t)),))) for t in (words, other)
        ]
        assert _overlap(*cards) == pytest.approx(len(a & b) / len(a | b), abs=0.1)


@pytest.mark.parametrize("format", ["json", "html"])
def test_a_name_that_is_not_utf8_leaves_no_lone_surrogate(summarize, search, transcript, tmp_path, format):
    try:
        for name in (b"caf\xe9.json", b"caf\xe8.json"):
            transcript(f"calls/{os.fsdecode(name)}", f"This is {name!r}.")
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only UTF-8 names")
    report = summarize(tmp_path / "calls", "--format", format).stdout
    hits = search("ship", tmp_path / "calls", "--format", "json").stdout
    assert "\\udc" not in report + hits
    assert len({hit["meeting"] for hit in json.loads(hits)["hits"]}) == 2


def test_a_failure_with_such_a_name_can_be_shown(summarizer):
    assert "caf\ufffd" in summarize_archive("caf\udce9.vtt", summarizer=summarizer)._repr_html_()
