import pytest

from relextract.resources.errors import InputError

TURNS = [("Ana", "Well, shall we?"), ("Bo", "Yes.")]


@pytest.mark.parametrize(
    "table",
    [
        'speaker,start,end,text\nAna,1.5,3,"Well, shall we?"\nBo,64,65,Yes.\n',
        "speaker,start,end,text\nAna,1.5,3,Well, shall we?\nBo,64,65,Yes.\n",
        'Speaker, Start, Text\nAna, 1.5, "Well, shall we?"\nBo, 64, "Yes."\n',
        "sep=;\nSPEAKER;START (s);TEXT\nAna;1,5;Well, shall we?\nBo;64,0;Yes.\n",
        'Roof meeting,,\n,,\nText,Name,Timestamp\n"Well,\nshall we?",Ana,0:01.5\n,,\nYes.,Bo,1:04\n',
        "start\tend\tspeaker\ttext\n1500\t3000\tAna\tWell, shall we?\n64000\t65000\tBo\tYes.\n",
        "start\tend\tspeaker\ttext\n1,500\t3,000\tAna\tWell, shall we?\n64,000\t65,000\tBo\tYes.\n",
        "start_ms;speaker_name;utterance\n1500;Ana;Well, shall we?\n64000;Bo;Yes.\n",
        "#;Who;Time;Content;Comment\n2;Bo;00:01:04;Yes.;late\n1;Ana;00:00:01,500;Well, shall we?;\n",
        "In;Out;Speaker;Dialogue\n00:00:01:15;00:00:03:29;Ana;Well, shall we?\n"
        "00:01:04:00;00:01:05:00;Bo;Yes.\n",
        "Time;Speaker;Text\n0:01.5 - 0:03;Ana;Well, shall we?\n1:04 - 1:05;Bo;Yes.\n",
        "| Time | Speaker | Text |\n|---|:--|---|\n| 0:01.5 | Ana | Well, shall we? |\n"
        "| 1:04 | Bo | Yes. |\n",
    ],
)
def test_ways_of_saving_a_table(read, table):
    reading = read(table)
    assert (reading.turns, reading.starts) == (TURNS, [1.5, 64])


def test_whole_seconds_are_not_milliseconds(read):
    assert read("start,end,speaker,text\n1000,1002,Ana,Shall we?\n2000,2001,Bo,Yes.\n").starts == [1000, 2000]


@pytest.mark.parametrize(
    "times",
    [
        ("2026-05-03T23:59:50Z", "2026-05-04T00:00:05Z"),
        ("03/05/2026 23:59:50", "04/05/2026 00:00:05"),
        ("2:00:00 PM", "2:00:15 PM"),
        ("1777800000", "1777800015"),
    ],
)
def test_dates_and_times_of_day_count_from_the_first_words(read, times):
    assert read("time,speaker,text\n{},Ana,Shall we?\n{},Bo,Yes.\n".format(*times)).starts == [0, 15]


def test_quotation_marks_in_whisper_tsv_are_speech(read):
    reading = read('start\tend\ttext\n0\t2000\t"Stop\n2000\t3000\tit," she said.\n4000\t5000\t"No."\n')
    assert reading.texts == ['"Stop it," she said.', '"No."']


def test_faulty_rows_are_counted(read):
    reading = read("speaker,start,text\nAna,1,Shall we?\nBo,soon,Yes.\nCy,5\n")
    assert reading.texts == ["Shall we?", "Yes."]
    assert "1 row with no text skipped (line 4)" in reading.notices
    assert "1 row with no readable time; the text is kept (line 3)" in reading.notices


def test_text_column_alone_and_an_enormous_cell(read):
    assert read("text\n" + "We fix it. " * 15000, "one.csv").texts == ["We fix it."] * 15000


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("item,price\nnails,3\n", "no row of column names"),
        ('speaker,text\nAna,Hi.\nBo,"Well, I\n', "line 3: a quotation mark is never closed"),
        ("text,speaker\nWell, no,Ana\n", "line 2: 3 cells under 2 column names"),
        ("speaker,text\n", "no speech found"),
    ],
)
def test_unusable_table_is_refused(read, table, message):
    with pytest.raises(InputError, match=f"rows.csv: {message}"):
        read(table, "rows.csv")
