"""Damaged samples are read or refused, and never crash. RELEXTRACT_FUZZ_ROUNDS lengthens the run."""

import io
import json
import os
import random
import re
import zipfile
from pathlib import Path

import pytest

from relextract.corpora.labelled import format_meeting
from relextract.corpora.transcripts import LAYOUTS
from relextract.resources.errors import InputError

SAMPLES = Path(__file__).parents[1] / "samples"
FILES = sorted(json.loads((SAMPLES / "expected.json").read_bytes())["files"])
ROUNDS = int(os.environ.get("RELEXTRACT_FUZZ_ROUNDS", "25"))
SCRAPS = [
    *"\n\n\n\t :;,.|\"'<>[](){}-*_#&\\\0\x1c\x85\xa0\u2028²٣。İ",
    *(
        "\n\n",
        "-->",
        "<v ",
        "</v>",
        "<00:01.000>",
        "&#x110000;",
        "&#0;",
        "**",
        ">> ",
        "NOTE",
        "Transcript\n",
        "9" * 30,
    ),
    *(
        "0:00",
        "[1:02] ",
        "99:99:99,9",
        " 1:00 PM",
        "1e99",
        "\nAna: ",
        "\nBo  0:01\n",
        "\ntext,start\n",
        "1 minute1:00\n",
    ),
]
VALUES = [
    None,
    True,
    "",
    " ",
    "x y",
    "1:02",
    -1,
    0,
    1e308,
    10**400,
    float("nan"),
    [],
    {},
    [[]],
    [{}],
    [1, 2],
    {"a": 1},
]


def damage_text(text, rng):
    for _ in range(rng.choice([1, 2, 5, 20])):
        at = rng.randrange(len(text) + 1)
        until = at + rng.choice([0, 0, 1, 5, 40, 400, len(text)])
        text = text[:at] + rng.choice([rng.choice(SCRAPS), "", text[at:until][:400] * 2]) + text[until:]
    return text[rng.choice([0, 0, 0, len(text) // 2]) :]


def damage_json(value, rng, rate):
    if rng.random() < rate:
        return rng.choice(VALUES)
    if isinstance(value, dict):
        return {key: damage_json(item, rng, rate) for key, item in value.items() if rng.random() > rate}
    return [damage_json(item, rng, rate) for item in value[:6]] if isinstance(value, list) else value


def damage(data, name, rng):
    if rng.random() < 0.15:
        broken = bytearray(data)
        for _ in range(4):
            broken[rng.choice([1, -1]) * rng.randrange(min(len(data), 1500))] = rng.randrange(256)
        return bytes(broken)
    if name.endswith(".json"):
        return json.dumps(damage_json(json.loads(data), rng, rng.choice([0.02, 0.1, 0.2])))
    if name.endswith(".docx"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            xml = archive.read("word/document.xml").decode()
        xml = re.sub(
            r"(?<=<w:t>)[^<&]+", lambda m: damage_text(m[0], rng) if rng.random() < 0.03 else m[0], xml
        )
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            archive.writestr("word/document.xml", xml)
        return stream.getvalue()
    return damage_text(data.decode("utf-16" if "utf16" in name else "utf-8", "replace"), rng)


def check(read, content, name, layout):
    try:
        meeting = read(content, name, layout=layout).meeting
    except InputError as error:
        assert str(error).startswith(f"{name}: ")
    else:
        assert meeting.utterances
        assert read(format_meeting(meeting)).meeting == meeting


@pytest.mark.parametrize("name", [*FILES, "bakery.json"])
def test_damaged_sample(read, name):
    data = (SAMPLES / name if name in FILES else SAMPLES.parents[1] / "corpora/example" / name).read_bytes()
    for seed in range(ROUNDS):
        rng = random.Random(f"{name} {seed}")
        check(read, damage(data, name, rng), name, rng.choice([None] * 24 + list(LAYOUTS)))


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("layouts").glob("[0-9]*")), ids=lambda p: p.name
)
def test_damaged_small_file(read, path):
    for seed in range(2 * ROUNDS):
        rng = random.Random(f"{path.name} {seed}")
        check(read, damage(path.read_bytes(), path.name, rng), path.name, None)


@pytest.mark.parametrize("layout", [None, "vtt", "text", "csv"])
def test_scraps_of_every_layout(read, layout):
    scraps = [
        *SCRAPS,
        "Ana",
        "we go",
        "\n",
        "\n0:01.0 --> 0:02.0\n",
        "speaker\tstart\tend\ttext\n",
        "1",
        "\t",
    ]
    for seed in range(20 * ROUNDS):
        rng = random.Random(seed)
        check(read, "".join(rng.choices(scraps, k=rng.randrange(1, 25))), "scraps", layout)
