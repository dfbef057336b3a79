"""A layout that is not understood is reported, and one that is understood is not."""

import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples"
SAID = [
    "Shall we fix the roof?",
    "Yes, it leaks.",
    "It costs more.",
    "Then we wait.",
    "Not for long.",
    "Agreed.",
]


def written(pattern, count=6):
    return "".join(
        pattern.format(name=["Ana", "Bo Li"][n % 2], text=SAID[n % 6], n=n + 1, s=f"{7 * n % 60:02}")
        for n in range(count)
    )


@pytest.mark.parametrize("count", [3, 6])
@pytest.mark.parametrize(
    "pattern",
    [
        "00.00.{s} {name}: {text}\n",
        "00h00m{s} {name}: {text}\n",
        "{name} @@00:00:{s}@@ {text}\n",
        "{name} said at 0:{s} {text}\n",
        "{text} ({name}, 0:{s})\n",
        "{s}.0 {s}.9 {name} {text}\n",
        "{n}000|{n}900|{name}|{text}\n",
        "{name} => {text}\n",
        "{name} / {text}\n",
        "{{{name}}} {text}\n",
        "«{name}» {text}\n",
        "{text} [{name}]\n",
        "{{'speaker': '{name}', 'text': '{text}'}}\n",
        '<turn who="{name}">{text}</turn>\n',
        "- who: {name} said so.\n  text: {text}\n",
        "00:{s}.000 --> 00:{s}.900\n{name} => {text}\n\n",
        '00:{s}.000 --> 00:{s}.900\n{{"speaker": "{name}", "u": "{text}"}}\n\n',
    ],
)
def test_unknown_layout_is_reported_with_the_way_out(read, pattern, count):
    notices = read(written(pattern, count), "call.txt").notices
    assert "call.txt: the layout was not understood" in notices
    assert "--layout" in notices


@pytest.mark.parametrize(
    ("pattern", "sign"),
    [
        ("Turn{n} {name}: {text}\n", "nearly every speaker occurs once"),
        ("L{n}00 {name}: {text}\n", "nearly every speaker occurs once"),
        ("({n}) {text}\n", "remain in the speech"),
    ],
)
def test_counters_are_reported(read, pattern, sign):
    assert sign in read(written(pattern, 12)).notices


def test_giving_the_layout_silences_the_notice(read):
    assert not read(written("{name} => {text}\n"), layout="text").notices


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{name}: Aye.\n" for name in ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gil"]),
        "Ana: Shall we say 10:30?\nBo: Not 10:30, please.\nAna: Then 11:00.\nBo: Fine, 11:00.\n",
        "Ana: Note: it is wet.\nBo: Note: it is cold. [LAUGHTER]\nAna: Note: [inaudible] [LAUGHTER]\n",
        "Ana: See https://example.com/a?id=3.\nBo: And version 2.10.15.\nAna: Good.\n",
        "1. Fix the roof\n2. Paint the hall\n3. Buy slates\n4. Call Bo\n5. Pay him\n6. Go home\n",
    ],
)
def test_ordinary_speech_raises_no_alarm(read, text):
    assert not read(text).notices


@pytest.mark.parametrize("name", json.loads((SAMPLES / "expected.json").read_bytes())["files"])
def test_samples_raise_no_alarm(read, name):
    assert "not understood" not in read((SAMPLES / name).read_bytes(), name).notices
