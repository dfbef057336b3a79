import pytest


def vtt(*texts, step=2):
    cues = (
        f"00:{n * step:02}.000 --> 00:{(n + 1) * step:02}.000\n{text}\n\n" for n, text in enumerate(texts)
    )
    return "WEBVTT\n\n" + "".join(cues)


def test_webvtt_as_specified(read):
    reading = read(
        "WEBVTT - a title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:low\n\n"
        "NOTE a comment\nBo: on two lines\n\nintro\n00:01.000 --> 00:02.500 line:0 position:20%\n"
        "<v.loud Ana &amp; Co>Is <c.red><b>1 &lt; 2</b></c>&nbsp;in <lang fr>R&D</lang>?\n\n"
        "NOTE\nanother\n\n100:00:03.000 --> 100:00:05.000\n"
        "<v Bo>Yes.</v> <v Cy><ruby>No<rt>nope</rt></ruby>.</v>\n"
    )
    assert reading.turns == [("Ana & Co", "Is 1 < 2 in R&D?"), ("Bo", "Yes."), ("Cy", "No.")]
    assert reading.starts[:2] == [1, 360003]
    assert not reading.notices


def test_subrip_markup_and_dashes(read):
    reading = read(
        '1\n00:00:01,000 --> 00:00:03,000 X1:10 X2:20\n{\\an8}<font color="red">- Ready?</font>\n- Yes.\n\n'
        "2\n00:00:04,000 --> 00:00:05,000\n[Music]\n\n3\n00:00:05,000 --> 00:00:06,000\nIf a <3 and b> 2.\n"
    )
    assert reading.texts == ["Ready?", "Yes.", "If a <3 and b> 2."]
    assert "1 caption of music" in reading.notices


@pytest.mark.parametrize(
    "label", ["{}: ", "[{}]: ", "[{}] ", "({})\n", "({}) ", ">> {}: ", "- {}: ", "{}\n", "<v {}>"]
)
@pytest.mark.parametrize(
    "names", [("Ana Ruiz", "Bo"), ("SPEAKER_00", "SPEAKER_01"), ("speaker 0", "speaker 1")]
)
def test_ways_of_naming_speakers(read, label, names):
    turns = [(names[0], "Ready?"), (names[1], "Yes."), (names[0], "Good."), (names[1], "Go.")]
    assert read(vtt(*(label.format(name) + text for name, text in turns))).turns == turns


def test_colons_in_captions_without_speakers_are_speech(read):
    texts = ["Here is the plan: we wait.", "Note: it is wet.", "Then we paint.", "Paris: lovely.", "We go."]
    assert read(vtt(*texts)).turns == [(None, " ".join(texts))]


def test_cue_without_a_name_among_named_ones(read):
    reading = read(
        vtt("Ana: One.", "Ana: Two.", "Ana: Three.", "Ana: Four and", "five.", "Hello?", "Bo: Hi.", "Bo: Go.")
    )
    assert reading.turns == [("Ana", "One. Two. Three. Four and five."), (None, "Hello?"), ("Bo", "Hi. Go.")]


def test_scrolling_lines_are_read_once_and_real_repeats_kept(read):
    assert read(vtt("we said", "we said\nno", "no\nno", "no\nto that")).turns == [
        (None, "we said no no to that")
    ]


def test_growing_captions_are_read_once(read):
    reading = read(vtt("We", "We fix", "We fix the roof.", "Then", "Then the hall."))
    assert reading.texts == ["We fix the roof.", "Then the hall."]


@pytest.mark.parametrize("texts", [("Aye.", "Aye.", "Aye."), ("Ana: Aye.", "Ana: Aye.", "Bo: Aye.")])
def test_repeated_cues_are_kept(read, texts):
    assert read(vtt(*texts)).texts == ["Aye."] * 3


@pytest.mark.parametrize(
    "timing", ["00:0x.000 --> 00:04.000\n", "00:02.000 -> 00:04.000\n", "00:02.000 -->\n", ""]
)
def test_malformed_cue_keeps_its_text_and_is_reported(read, timing):
    reading = read(vtt("Ana: One.", "Bo: Two.", "Ana: Three.").replace("00:02.000 --> 00:04.000\n", timing))
    assert reading.turns == [("Ana", "One."), ("Bo", "Two."), ("Ana", "Three.")]
    assert "1 malformed cue with no readable time; the text is kept (line 6)" in reading.notices


@pytest.mark.parametrize(
    "tail", ["3", "3\n00:0", "00:04.000 --", "00:04.000 --> 00:0", "00:04.000 --> 00:06.000\n"]
)
def test_cut_off_file_is_reported(read, tail):
    reading = read(vtt("One.", "Two.") + tail)
    assert reading.texts == ["One.", "Two."]
    assert "cut off" in reading.notices


def test_file_cut_inside_a_voice_is_reported(read):
    reading = read(vtt("<v Ana>One.</v>", "<v Bo>Two.</v>", "<v Ana>Thr"))
    assert "line 9: the file seems cut off" in reading.notices


def test_joined_recordings_keep_their_order(read):
    reading = read("10:00.000 --> 10:02.000\nFirst part.\n\n00:01.000 --> 00:02.000\nSecond part.\n")
    assert reading.texts == ["First part.", "Second part."]
    assert "backwards" in reading.notices
