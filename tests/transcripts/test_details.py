"""The title, date and attendees that a file's header gives."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples"
SPEECH = "Ana: We met on 1 April 2020.\nBo: Yes.\nAna: Good.\n"


def details(reading):
    return reading.meeting.title, reading.meeting.date, reading.meeting.attendees


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("teams.docx", ("Release planning", "2026-02-24", ())),
        ("meet.txt", ("Release planning: 2.4", "2026-02-24", ())),
        ("meet_with_notes.docx", ("Release planning", "2026-02-24", ())),
        ("plain_notes_cp1252.txt", ("Release planning", "2026-02-24", ("Maren", "Inés", "Kofi", "Tom"))),
        ("otter.txt", (None, None, ())),
    ],
)
def test_samples(read, name, expected):
    assert details(read((SAMPLES / name).read_bytes(), name)) == expected


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("", (None, None, ())),
        ("Transcript\n", (None, None, ())),
        (
            "# Roof committee\n\n**Date:** 3rd of May 2026\n**Present:** Ana (chair, host), Bo and Cy\n\n",
            ("Roof committee", "2026-05-03", ("Ana (chair, host)", "Bo", "Cy")),
        ),
        (
            "Roof (2026-05-03 10:00 GMT+1) - Transcript\nAttendees\nAna, Bo\nTranscript\n",
            ("Roof", "2026-05-03", ("Ana", "Bo")),
        ),
        (
            "Roof\nSun, May 03, 2026 10:00AM • 2:14\n\nSUMMARY KEYWORDS\nRoof, Cost\n\nSPEAKERS\nAna, Bo\n\n",
            ("Roof", "2026-05-03", ("Ana", "Bo")),
        ),
        (
            "# Roof\n## Attendees\n- Ruiz, Ana\n- Bo\n## Apologies\n- Cy\n\n",
            ("Roof", None, ("Ruiz, Ana", "Bo")),
        ),
        ("Attendees: Ruiz, Ana; Li, Bo\nAbsent: Cy\n\n", (None, None, ("Ruiz, Ana", "Li, Bo"))),
        ("## Summary\nRoof to be fixed by 9 June 2026\n\n## Transcript\n", (None, None, ())),
        ("Roof-20260503_100000-Meeting Recording\n\n", ("Roof", "2026-05-03", ())),
        ("Date: 13/05/2026\n", (None, "2026-05-13", ())),
        ("Date: 05/13/2026\n", (None, "2026-05-13", ())),
        ("Date: 5.5.2026\n", (None, "2026-05-05", ())),
        ("Date: 30 February 2026\n", (None, None, ())),
    ],
)
def test_headers(read, header, expected):
    reading = read(header + SPEECH)
    assert details(reading) == expected
    assert reading.texts == ["We met on 1 April 2020.", "Yes.", "Good."]


def test_date_that_may_be_either_of_two_days_is_not_guessed(read):
    reading = read("Date: 01/02/2024\n" + SPEECH)
    assert reading.meeting.date is None
    assert "01/02/2024 may be either of two days" in reading.notices


def test_attendees_below_the_speech(read):
    assert details(read(SPEECH + "\n## Attendees\n\n* Ana\n* Cy Day\n")) == (None, None, ("Ana", "Cy Day"))


def test_log_is_dated_by_its_first_time(read):
    assert (
        read("[2026-05-03T10:00:00Z] Ana: Hi.\n[2026-05-03T10:00:05Z] Bo: Hi.\n").meeting.date == "2026-05-03"
    )


def test_json_keys(read):
    data = {
        "title": "Roof",
        "date": "2026-05-03T10:00:00Z",
        "attendees": ["Ana", {"name": "Bo"}],
        "transcript": SPEECH,
    }
    assert details(read(data)) == ("Roof", "2026-05-03", ("Ana", "Bo"))
