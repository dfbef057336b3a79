import pytest

from relextract.corpora.transcripts import archives
from relextract.resources.errors import InputError


def run(text):
    return "<w:r>" + "<w:br/>".join(f"<w:t>{line}</w:t>" for line in text.split("\n")) + "</w:r>"


def paragraphs(*texts):
    return "".join(f"<w:p>{run(text)}</w:p>" for text in texts)


def test_tracked_changes_are_accepted(read, docx):
    body = (
        f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('Ana: We will ')}<w:ins>{run('not ')}</w:ins>"
        f"<w:del><w:r><w:delText>never </w:delText><w:br/></w:r></w:del>"
        f"<w:moveFrom>{run('now ')}</w:moveFrom>"
        f"<w:hyperlink>{run('sell')}</w:hyperlink><w:moveTo>{run(' now')}</w:moveTo>{run('.')}</w:p>"
    )
    assert read(docx(body)).turns == [("Ana", "We will not sell now.")]


@pytest.mark.parametrize("split", [False, True])
def test_older_teams_document(read, docx, split):
    cues = [
        "0:0:0.0 --> 0:0:1.250\nRuiz, Ana\nHow many?",
        "0:0:2.90 --> 0:0:4.480\nBo\n12",
        "0:0:5.0 --> 0:0:6.0\nkb42\nOK",
    ]
    reading = read(docx(paragraphs(*("\n".join(cues).split("\n") if split else cues))))
    assert reading.turns == [("Ruiz, Ana", "How many?"), ("Bo", "12"), ("kb42", "OK")]
    assert reading.starts == [0, 2.09, 5]
    assert not reading.notices


def test_teams_events_are_not_speech(read, docx):
    texts = [
        "Ana Ruiz   0:03\nI think Cy left the meeting",
        "Bo Li joined the meeting",
        "Bo Li   0:09\nHello.",
    ]
    assert read(docx(paragraphs(*texts))).turns == [
        ("Ana Ruiz", "I think Cy left the meeting"),
        ("Bo Li", "Hello."),
    ]


@pytest.mark.parametrize("header", [[], [("Time", "Speaker", "Text")]])
def test_transcript_in_a_table(read, docx, header):
    rows = [*header, ("0:01", "Ana", "Shall\nwe?"), ("0:04", "Bo", "Yes.")]
    cells = ("".join(f"<w:tc>{paragraphs(cell)}</w:tc>" for cell in row) for row in rows)
    reading = read(docx("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"))
    assert (reading.turns, reading.starts) == ([("Ana", "Shall we?"), ("Bo", "Yes.")], [1, 4])


def test_entities_are_not_expanded(read, docx):
    with pytest.raises(InputError, match="XML entities"):
        read(docx(paragraphs("&word;"), '<!DOCTYPE d [<!ENTITY word "hello">]>'))


def test_damaged_empty_and_oversized_documents(read, docx, monkeypatch):
    whole = docx(paragraphs("Ana: Hello."))
    for data, message in [
        (whole[:-30], "damaged or cut off"),
        (docx("<w:p>"), "damaged or cut off"),
        (docx(paragraphs(" ")), "no speech found"),
        (docx("<w:sdt>" * 200 + "</w:sdt>" * 200), "nested too deeply"),
    ]:
        with pytest.raises(InputError, match=f"call.docx: .*{message}"):
            read(data, "call.docx")
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="too large unpacked"):
        read(whole)
