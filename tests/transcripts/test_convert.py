"""The command, bad input and folders."""

import gzip
import json
import random
from pathlib import Path

import pytest

from relextract.corpora.transcripts import limits, read_transcript, transcript_files
from relextract.resources.errors import InputError, RelextractWarning

SAMPLES = Path(__file__).parents[1] / "samples"


def test_output_reads_back_unchanged(run_cli, tmp_path):
    first = run_cli("convert", SAMPLES / "teams.docx")
    assert (first.exit_code, first.stderr) == (0, "")
    data = json.loads(first.stdout)
    assert data["id"] == "teams"
    assert list(data["utterances"][0]) == ["id", "speaker", "start", "end", "text"]
    assert run_cli("convert", "-", "-o", tmp_path / "again.json", input=first.stdout).stdout == ""
    assert (tmp_path / "again.json").read_text(encoding="utf-8") == first.stdout


def test_layout_and_encoding_can_be_given(run_cli):
    data = "Łukasz: Tak.\n".encode("cp1250")
    assert "Windows-1252" in run_cli("convert", "-", input=data).stderr
    result = run_cli("convert", "-", "--encoding", "cp1250", "--layout", "text", input=data)
    assert (json.loads(result.stdout)["utterances"][0]["speaker"], result.stderr) == ("Łukasz", "")
    for option, value, message in [
        ("--encoding", "utf-8", "line 1: not valid utf-8"),
        ("--encoding", "klingon", "unknown encoding"),
        ("--encoding", "base64", "unknown encoding"),
        ("--layout", "vtt", "no speech found (read as vtt)"),
        ("--layout", "docx", "not a Word"),
    ]:
        result = run_cli("convert", "-", option, value, input=data)
        assert result.exit_code == 1
        assert message in result.stderr


def test_input_is_never_overwritten(run_cli, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"Ana: Hi.")
    assert run_cli("convert", path, "-o", path).exit_code == 1
    assert path.read_bytes() == b"Ana: Hi."


BAD_FILES = {
    "empty.vtt": (b"", "empty"),
    "blank.txt": (b"\xef\xbb\xbf \r\n\n", "empty"),
    "header.vtt": (b"WEBVTT\n\nNOTE nothing\n", "no speech found"),
    "silent.srt": (b"1\n00:00:01,000 --> 00:00:02,000\n[Music]\n", "no speech found"),
    "cut.srt": (b"1\n00:00:01,0", "no speech found"),
    "fields.txt": (b"Title: Roof\nDate: 3 May 2026\n", "no speech found"),
    "teams.txt": (
        b"Roof-20260503-Meeting Recording\nMay 3, 2026, 10:00AM\n9s\nAna started transcription\n",
        "no speech",
    ),
    "meet.txt": (
        b"May 3, 2026\nRoof - Transcript\n00:00:00\n\nTranscription ended after 00:00:09\n",
        "no speech",
    ),
    "notes.txt": (b"Summary\nThey agreed.\n\nTranscript\n", "no speech found"),
    "marks.txt": (b"... ?!\n", "no speech found"),
    "random.txt": (random.Random(0).randbytes(3000), "binary"),
    "zeros.vtt": (bytes(3000), "binary"),
    "sound.vtt": (b"RIFF\x24\0\0\0WAVEfmt ", "transcribe it first"),
    "sound.m4a": (b"\x01\x02\x03", "transcribe it first"),
    "film.txt": (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "transcribe it first"),
    "song": (b"ID3\x04\0\0\0\0\0\x23", "transcribe it first"),
    "picture.txt": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
    "packed.vtt": (gzip.compress(b"WEBVTT\n"), "unpack it first"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "password"),
    "paper.txt": (b"%PDF-1.7\n", "a PDF"),
    "rich.txt": (rb"{\rtf1 Hello}", "save it as .docx"),
    "old.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .docx"),
    "login.vtt": (b"<!DOCTYPE html><html>Sign in</html>", "HTML"),
    "cut.json": (b'{"segments": [\n{"text": "He', "line 2, column 10: the JSON ends early"),
    "other.json": (b'{"name": "roof", "size": 3}', "no speech found"),
    "silent.json": (b'{"text": "", "segments": []}', "no speech found"),
    "deep.json": (b"[" * 100_000, "nested too deeply"),
    "deep-valid.json": (b'{"a":' * 101 + b"1" + b"}" * 101, "nested too deeply"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file_gets_one_message_with_its_name_and_cause(run_cli, tmp_path, name):
    data, cause = BAD_FILES[name]
    (tmp_path / name).write_bytes(data)
    result = run_cli("convert", tmp_path / name, "-o", tmp_path / "out.json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr.partition(f"{name}: ")[2]
    assert not (tmp_path / "out.json").exists()


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match=r"none\.vtt: cannot read"):
        read_transcript(tmp_path / "none.vtt")
    with pytest.raises(InputError, match="is a folder"):
        read_transcript(tmp_path)


@pytest.mark.parametrize(
    "limit", ["MAX_FILE_BYTES", "MAX_TEXT_CHARACTERS", "MAX_LINES", "MAX_SPEECH_CHARACTERS"]
)
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(InputError, match=r"otter\.txt: too large"):
        read_transcript(SAMPLES / "otter.txt")


@pytest.mark.parametrize("text", ["Ana: €5\n", "Inés: Sí.", "Ana: It’s £5 – or less.\n" * 500])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_usual_encodings_are_found_and_a_guess_is_reported(read, text, encoding):
    reading = read(text.encode(encoding))
    assert reading.turns == read(text, encoding="utf-8").turns
    assert ("read as Windows-1252" in reading.notices) == (encoding == "cp1252")


def test_text_in_no_usual_encoding_asks_for_one(read):
    for data in ("Inés: Sí".encode("utf-16")[:-1], "田中: はい、そうです。".encode("sjis")):
        with pytest.raises(InputError, match="give the encoding"):
            read(data)


@pytest.mark.parametrize(
    "text",
    ["Đức: Đồng ý sửa mái.", "राम: हाँ ठीक है।", "ก: ใช่ครับ", "Jo: 👍👍 ½ §§ ©", "José: ÉÉ àéîõü ½ ¼ §§ ©"],
)
def test_short_utf8_of_any_script_is_utf8(read, text):
    assert read(text).turns == [tuple(text.split(": "))]


@pytest.mark.parametrize("speaker", ["BMW", "MZ", "ID3", "GIFT AID"])
def test_text_that_starts_like_a_binary_file_is_read(read, speaker):
    assert read(f"{speaker}: We agree.\n").turns == [(speaker, "We agree.")]


def test_folder_is_searched_in_order_with_one_notice(tmp_path):
    names = ["b.VTT", "a/z.docx", "c.txt", ".hidden.txt", ".git/x.txt", "~$z.docx", "call.mp4", "README.md"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.warns(
        RelextractWarning, match=r"2 items .*: (README\.md, call\.mp4|call\.mp4, README\.md)"
    ) as notices:
        assert transcript_files(tmp_path) == [tmp_path / "a/z.docx", tmp_path / "b.VTT", tmp_path / "c.txt"]
    assert len(notices) == 1


def test_pasted_text_reads_like_the_file(read):
    plain = '{"segments": [{"speaker": "Inés", "text": "Sí."}]}'
    for text in (f"```json\n{plain}\n```\n", f"// exported\n{plain}", plain.replace("é", "e\u0301")):
        assert read(text).turns == [("Inés", "Sí.")]
    assert read("Inés: \x1b[32mSí.\x1b[0m\nIne\u0301s:\xa0No.").turns == [("Inés", "Sí. No.")]
