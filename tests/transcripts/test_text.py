import pytest

TURNS = [
    ("Ana Ruiz", "Shall we fix the roof first?"),
    ("Bo", "Yes. One thing though: it costs more."),
    ("Ana Ruiz", "Then we start at 10:30."),
    ("Cy O'Neil", "Agreed."),
]
STARTS = [3, 12, 65, 70]


def written(pattern, turns=TURNS):
    return "".join(
        pattern.format(
            name=name,
            text=text,
            short=f"{start // 60}:{start % 60:02}",
            long=f"00:{start // 60:02}:{start % 60:02}",
            day=f"14:{start // 60:02}:{start % 60:02}",
        )
        for (name, text), start in zip(turns, STARTS, strict=True)
    )


TIMED = [
    "[{long}] {name}: {text}\n",
    "[{short}] {name}: {text}\n\n",
    "({short}) {name}: {text}\n",
    "{long} {name}: {text}\n",
    "{short} - {name}: {text}\n",
    "{long}\t{name}\t{text}\n",
    "{short} | {name} | {text}\n",
    "{long} {name}\n{text}\n\n",
    "{short} | {name}\n{text}\n",
    "{long}\n{name}: {text}\n\n",
    "{long}\n{name}\n{text}\n\n",
    "{name}\n{short}\n{text}\n\n",
    "{name}\n{short}\n{text}\n",
    "{name}:\n{long}\n{text}\n",
    "{name} ({short}): {text}\n",
    "{name} ({long}):\n{text}\n\n",
    "{name} [{long}] {text}\n",
    "{name} ({short})\n{text}\n",
    "{name}: [{long}] {text}\n",
    "{name}: ({short})\n{text}\n\n",
    "{name}: {long}\n{text}\n\n",
    "{name} {short}\n{text}\n\n",
    "{name} {long}: {text}\n",
    "{name} - {short}\n{text}\n",
    "{name}   {short}\n\n{text}\n\n",
    "{name}   {short}{text}\n",
    "{name}\t{short}\t{text}\n",
    "[{long}] [{name}] {text}\n",
    "[{long}] <{name}> {text}\n",
    "[{long}.000 --> {long}.900]  {name}: {text}\n",
    "{long} - {long}\n{name}\n{text}\n\n",
    "**{name}** ({short}): {text}\n\n",
    "**[{long}] {name}:** {text}\n\n",
    "- `{short}` **{name}**: {text}\n",
    "**{name}** *[{short}]*: {text}\n",
    "### {long} {{#{long}}}\n\n**{name}:** {text}  \n",
    "[{short}](https://example.com/v) **{name}:** {text}\n",
    "{long} From {name} to Everyone:\n\t{text}\n",
]
UNTIMED = [
    "{name}: {text}\n",
    "{name} : {text}\n\n",
    "{name}:{text}\n",
    "{name}:\t{text}\n",
    "{name}:\n{text}\n\n",
    "{name}\n{text}\n\n",
    "{name}\n{text}\n",
    "{name} - {text}\n",
    "{name} — {text}\n",
    "[{name}] {text}\n",
    "[{name}]: {text}\n",
    "[{name}]\n{text}\n",
    ">> {name}: {text}\n",
    "- {name}: {text}\n",
    "• {name}: {text}\n",
    "1. {name}: {text}\n",
    "**{name}:** {text}\n\n",
    "**{name}**: {text}\n",
    "*{name}*: {text}\n",
    "_{name}:_ {text}\n",
    "__{name}__: {text}\n",
    "> **{name}:** {text}\n>\n",
    "* **{name}** – {text}\n",
    "**{name}**\n\n{text}\n\n",
    "## {name}\n\n{text}\n\n",
]
TITLES = [
    "",
    "Weekly sync: roof\n\n",
    "Date: 3 May 2026\nChair: Ana Ruiz\n\n",
    "Roof Committee\n\n",
    "# Roof committee\nDate: 3 May 2026\nPresent: Ana, Bo\n\n---\n\n",
]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("pattern", TIMED + UNTIMED)
def test_usual_spellings_of_names_and_times(read, pattern, title):
    reading = read(title + written(pattern))
    assert reading.turns == TURNS
    assert reading.starts == (STARTS if pattern in TIMED else [None] * 4)


@pytest.mark.parametrize(
    "name",
    [
        "kbrandt42",
        "maren",
        "Ruiz, Ana",
        "Dr. J. van der Berg",
        "田中",
        "Олена",
        "محمد",
        "SPEAKER_01",
        "Speaker 2",
        "Ana (she/her)",
        "Ana | Sales",
        "Ana’s iPhone",
        "A",
        "Q",
        "ana@example.com",
        "THE CHAIR",
        "+44 20 7946 0000",
        "Will",
        "An Do",
    ],
)
@pytest.mark.parametrize(
    "pattern", ["{name}: {text}\n", "{name}  {short}\n{text}\n\n", "[{name}] {day}\n{text}\n"]
)
def test_untidy_name_that_speaks_once_is_kept_as_written(read, pattern, name):
    turns = [*TURNS[:3], (name, "Agreed.")]
    assert read(written(pattern, turns)).turns == turns


@pytest.mark.parametrize(
    "remark",
    [
        "Note",
        "Decision",
        "ACTION",
        "Action item 2",
        "The short version",
        "My view",
        "Option A",
        "Biggest worry",
        "Final Decision",
    ],
)
def test_remark_before_a_colon_is_speech(read, remark):
    reading = read(f"Ana: Is it dry?\nBo: Not yet.\n{remark}: we wait a week.\nAna: Fine.\nBo: Good.\n")
    assert reading.turns[1] == ("Bo", f"Not yet. {remark}: we wait a week.")


@pytest.mark.parametrize(
    "text", ["Ana: We fix the roof.", "Ana  0:03\nWe fix the roof.", "[0:03] Ana: We fix the roof."]
)
def test_one_turn_is_a_meeting(read, text):
    assert read(text).turns == [("Ana", "We fix the roof.")]


def test_prose_has_no_speakers_and_loses_no_word(read):
    text = (
        "We met in the hall at 10:30. The roof\nleaks again, so we agreed to fix it.\n\n"
        "Decision: the work starts in May.\n\nOne worry remains: the cost.\n\n"
        "See https://example.com/plan for more."
    )
    reading = read(text)
    assert reading.turns == [(None, " ".join(text.split()))]
    assert reading.texts[1] == "The roof leaks again, so we agreed to fix it."
    assert not reading.notices


def test_list_items_without_full_stops_stay_apart(read):
    reading = read(
        "# Roof\n\n- roof leaks again\n- agreed to fix it in May\n\n## Hall\n\n- Paint it **blue**\n"
    )
    assert reading.texts == ["roof leaks again", "agreed to fix it in May", "Paint it blue"]
    assert "2 headings skipped (lines 1, 6)" in reading.notices


@pytest.mark.parametrize("pattern", ["{name}\n{text}\n\n", "{name}: {text}\nAnd more.\nAnd more.\n\n"])
@pytest.mark.parametrize("name", ["maren", "Jo | Silence Labs"])
def test_odd_name_is_believed_where_every_block_has_one(read, pattern, name):
    reading = read(written(pattern) + written(pattern, [*TURNS[:3], (name, "Fine.")]))
    assert reading.turns[-1][0] == name


def test_lower_case_notes(read):
    reading = read("ana: shall we fix it\nbo: yes\nana: ok in may then\nand the hall after\ncy: fine\n")
    assert [speaker for speaker, _ in reading.turns] == ["ana", "bo", "ana", "cy"]


def test_spoken_times_are_not_stamps(read):
    otter = "Ana  0:01\nWhen?\n\nBo  0:03\n10:30\n\nAna  0:05\nMaybe 11:30\n\nBo  0:09\n11:00\n"
    assert [text for _, text in read(otter).turns] == ["When?", "10:30", "Maybe 11:30", "11:00"]
    notes = "Ana: When?\nBo: 10:30\nAna: Or else\n11:30 suits me.\nBo: Fine.\n"
    assert [text for _, text in read(notes).turns] == ["When?", "10:30", "Or else 11:30 suits me.", "Fine."]


def test_otter_summary_and_footer_are_not_speech(read):
    top = (
        "Roof\nMon, Feb 24, 2026 10:00AM • 2:14\n\nSUMMARY KEYWORDS\nroof, cost\n\nSPEAKERS\nAna Ruiz, Bo\n\n"
    )
    reading = read(top + written("{name}  {short}\n{text}\n\n") + "Transcribed by https://otter.ai\n")
    assert reading.turns == TURNS
    assert "of title or notes skipped" in reading.notices


@pytest.mark.parametrize("heading", ["## Transcript\n", "Transcript:\n", ""])
def test_generated_notes_are_not_speech(read, heading):
    notes = "## Summary\nThey agreed to sell the hall.\n\n- Hall Sale: It was agreed.\n\n"
    assert read(notes + heading + written("{name}: {text}\n")).turns == TURNS


def test_sentences_before_the_first_label_are_kept(read):
    assert read("Is everyone here?\n" + written("{name}: {text}\n")).turns == [
        (None, "Is everyone here?"),
        *TURNS,
    ]


def test_text_copied_from_the_teams_pane(read):
    text = (
        "AI-generated content may be incorrect\nAR\n\nAna Ruiz\n0 minutes 3 seconds0:03\n"
        "Ana Ruiz 0 minutes 3 seconds\nHow long?\n\nBo\n1 minute1:00\nBo 1 minute\nAbout 5 minutes\n"
        "Bo 1 minute 2 seconds\nat most.\nAR\nAna Ruiz\n1 hour 1 second1:00:01\n"
        "Ana Ruiz 1 hour 1 second\nOK\n"
    )
    reading = read(text)
    assert reading.turns == [
        ("Ana Ruiz", "How long?"),
        ("Bo", "About 5 minutes at most."),
        ("Ana Ruiz", "OK"),
    ]
    assert reading.starts == [3, 60, 3601]


@pytest.mark.parametrize(
    ("first", "second", "seconds"),
    [
        ("23:59:50", "00:00:05", 15),
        ("12:59:50", "01:00:05", 15),
        ("11:59 AM", "12:01 PM", 120),
        ("02:00:00", "02:00:07", 7),
    ],
)
def test_times_of_day_count_from_the_first_words(read, first, second, seconds):
    assert read(f"[Ana] {first}\nReady?\n\n[Bo] {second}\nYes.\n").starts == [0, seconds]


def test_hours_and_minutes_are_told_from_minutes_and_seconds_by_pace(read):
    speech = "We talked this over at some length and then we talked it over again. " * 3
    assert read(f"[10:00] Ana: {speech}\n[10:02] Bo: Yes.").starts == [0, 120]
    assert read(f"[10:00] Ana: {speech}\n[10:20] Bo: Yes.").starts == [600, 620]


@pytest.mark.parametrize(
    "text",
    [
        "[00:01.000 --> 00:03.000]  We fix the roof.\n[00:04.000 --> 00:05.000]  In May.\n",
        "[1.00s -> 3.00s] We fix the roof.\n[4.00s -> 5.00s] In May.\n",
        "0:01\nWe fix the roof.\n0:04\nIn May.\n",
        "0:01 We fix the roof.\n0:04 In May.\n",
    ],
)
def test_times_without_speakers(read, text):
    assert [(u.speaker, u.start, u.text) for u in read(text).utterances] == [
        (None, 1, "We fix the roof."),
        (None, 4, "In May."),
    ]


def test_turn_without_text_at_the_end_is_reported(read):
    assert "line 4: the file seems cut off" in read("Ana  0:01\nReady?\n\nBo  0:03\n").notices


def test_notes_below_a_finished_transcript_are_not_speech(read):
    notes = "Transcription ended after 00:02:00\n\nSummary\nThey agreed to sell the hall.\n"
    assert read(written("{name}: {text}\n") + notes).turns == TURNS


def test_wrapped_line_may_start_with_a_capital(read):
    assert read("Ana: We will drop\nWindows support.\nBo: Good.").texts[0] == "We will drop Windows support."
    assert read("Ana: Drop it\nKeep the rest\nBo: Good").texts[:2] == ["Drop it", "Keep the rest"]


def test_long_notes_with_a_stray_label_are_kept(read):
    items = [f"agreed to repair window {n}" for n in range(30)]
    notes = "Notes\n" + "".join(f"- {item}\n" for item in items) + "Bo: Fine.\nBo: Done.\n"
    assert read(notes).texts[:30] == items


def test_list_inside_a_turn(read):
    reading = read("Ana: Ready?\nBo: Two ways:\n- paint it\n- sell it\nAna: Paint.\n")
    assert reading.texts == ["Ready?", "Two ways:", "paint it", "sell it", "Paint."]


def test_turns_run_into_one_line(read):
    assert read(written("{name}: {text} ") * 2).turns == TURNS * 2
