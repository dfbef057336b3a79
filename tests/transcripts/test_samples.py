"""One meeting in 18 layouts, each checked against the known turns."""

import json
import subprocess
import sys
from itertools import groupby, pairwise
from pathlib import Path

import pytest

from relextract.corpora.transcripts import parse_transcript, read_transcript

SAMPLES = Path(__file__).parents[1] / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_bytes())
FILES = sorted(EXPECTED["files"])
TEXT_FILES = [name for name in FILES if not name.endswith(".docx")]

pytestmark = pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")


def sample_text(name):
    encoding = "utf-16" if "utf16" in name else "cp1252" if "cp1252" in name else "utf-8-sig"
    return (SAMPLES / name).read_text(encoding=encoding)


@pytest.mark.parametrize("name", [name for name in FILES if name != "youtube_rolling.vtt"])
def test_sample_gives_the_expected_turns(name):
    rule = EXPECTED["files"][name]
    turns = [
        list(turn) for _, turn in groupby(read_transcript(SAMPLES / name).utterances, lambda u: u.speaker)
    ]
    straight = str.maketrans("‘’“”", "''\"\"")
    assert [
        (rule["speaker_labels"].get(turn[0].speaker), " ".join(u.text for u in turn).translate(straight))
        for turn in turns
    ] == [(turn["speaker"], turn["text"]) for turn in EXPECTED["turns"]]
    for turn, expected in zip(turns, EXPECTED["turns"], strict=True):
        if rule["times"] == "none":
            assert turn[0].start is None
        else:
            assert turn[0].start == pytest.approx(expected["start"], abs=rule["tolerance_seconds"])


def test_rolling_captions_give_each_word_once_in_short_utterances():
    utterances = read_transcript(SAMPLES / "youtube_rolling.vtt").utterances
    spoken = [word.lower().strip('.,?:"') for turn in EXPECTED["turns"] for word in turn["text"].split()]
    assert [word for u in utterances for word in u.text.split()] == spoken
    assert max(len(u.text.split()) for u in utterances) <= 30
    starts = {u.start for u in utterances}
    assert sum(turn["start"] in starts for turn in EXPECTED["turns"]) >= 18


@pytest.mark.parametrize("name", [name for name in FILES if name != "youtube_rolling.vtt"])
def test_every_layout_gives_the_same_sentences(name):
    sentences = [u.text for u in read_transcript(SAMPLES / "teams.vtt").utterances]
    utterances = read_transcript(SAMPLES / name).utterances
    assert "We will not support 32-bit Windows in 2.4." in sentences
    assert [len(u.text) for u in utterances] == [len(sentence) for sentence in sentences]
    assert all((before.start or 0) <= (after.start or 0) for before, after in pairwise(utterances))


@pytest.mark.parametrize("name", FILES)
def test_layout_is_found_without_the_file_name(name):
    nameless = parse_transcript((SAMPLES / name).read_bytes(), "upload")
    assert nameless.utterances == read_transcript(SAMPLES / name).utterances


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="old Mac line ends"),
        pytest.param(lambda text: text.replace("\n", "\r\r\n").encode(), id="doubled line ends"),
        pytest.param(lambda text: text.encode("utf-8-sig"), id="UTF-8 with a mark"),
        pytest.param(lambda text: text.encode("utf-16-be"), id="UTF-16 with no mark"),
        pytest.param(lambda text: text.encode("utf-32"), id="UTF-32"),
        pytest.param(lambda text: text.encode("cp1252"), id="Windows-1252"),
        pytest.param(lambda text: f"\n\n{text}\n\n\n".encode(), id="blank lines around"),
        pytest.param(lambda text: text.replace("\n", "  \n").encode(), id="trailing spaces"),
        pytest.param(lambda text: text.replace("\n\n", "\n\n\n").encode(), id="more blank lines"),
        pytest.param(lambda text: text.replace("\n\n", "\n").encode(), id="no blank lines"),
    ],
)
@pytest.mark.parametrize("name", TEXT_FILES)
def test_saving_another_way_changes_nothing(name, save):
    assert parse_transcript(save(sample_text(name)), name) == read_transcript(SAMPLES / name)


def test_reading_imports_no_heavy_package():
    code = (
        "import sys; from relextract.corpora.transcripts import read_transcript\n"
        "for path in sys.argv[1:]: read_transcript(path)\n"
        "print(sorted({'torch', 'spacy', 'numpy'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, *(str(SAMPLES / name) for name in FILES)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == "[]"
