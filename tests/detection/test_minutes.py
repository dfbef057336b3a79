"""Labelled minutes: their anchors, their measure, and training on them."""

import json
import runpy
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np
import pytest

from relextract import Decision, InputError, Utterance
from relextract.corpora.minutes import LabelledItem, read_minutes
from relextract.detection.items import ItemFinder, shipped_finder
from relextract.metrics.minutes import count, holds_facts, is_found, is_stated
from relextract.records.tags import Tag, WordTag
from relextract.training import building
from relextract.training.building import build
from relextract.training.examples import Targets
from relextract.training.traps import in_succession, read_traps
from relextract.wording.sentences import SpanRanker

DATA = Path(__file__).resolve().parents[2] / "data"
LINES = ["Morning, all.", "I move we, um, buy the oak shelter for $6,200.", "Second.", "That carries."]
DRAFT = {
    **{"kind": "decision", "outcome": "adopted", "weight": "main", "text": "Buy the oak shelter."},
    **{"facts": [["shelter"], ["oak"]], "evidence": ["2-4"], "settled": "4"},
    "spans": [[2, "buy the oak shelter for $6,200"]],
}
LABELLING = runpy.run_path(DATA / "minutes/labelling.py")


def write_meeting(path, lines, drafts, *, opening=""):
    """One line a minute. `opening` adds words that the labeller did not see."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cues = (
        f"00:{n:02}:00.000 --> 00:{n:02}:05.000\n{opening * (not n)}{text}\n\n"
        for n, text in enumerate(lines)
    )
    path.with_suffix(".vtt").write_text("WEBVTT\n\n" + "".join(cues), encoding="utf-8")
    sheet = LABELLING["Sheet"]([{"text": t, "start": 60 * n, "end": 60 * n + 5} for n, t in enumerate(lines)])
    labels = [LABELLING["anchored"](draft, sheet) for draft in drafts]
    path.with_suffix(".items.json").write_text(json.dumps(labels), encoding="utf-8")


@pytest.mark.parametrize("opening", ["", "Is this thing on? Good. "])
def test_labels_find_their_words_however_the_transcript_is_read(tmp_path, opening):
    write_meeting(tmp_path / "train/formal/parish--may", LINES, [DRAFT], opening=opening)
    (minutes,) = read_minutes(tmp_path, split="formal")
    targets = Targets(minutes)
    of_lines, of_words = targets.marked(minutes.items)

    def marked(column):
        return " ".join(np.array(targets.words)[column == 1])

    assert marked(of_words[:, WordTag.IN_SPAN]) == "buy the oak shelter for $6,200."
    assert marked(of_words[:, WordTag.FACT]) == "oak shelter"
    assert marked(of_lines[:, Tag.SETTLES]) == "That carries."
    assert (minutes.meeting.split, minutes.meeting.series) == ("train", "parish")


@pytest.mark.parametrize(
    ("labels", "message"),
    [("{}", "expected a list"), ('[{"kind": "decision"}]', "item 1: it has no 'weight'"), ("[3]", "item 1")],
)
def test_bad_labels_name_their_file(tmp_path, labels, message):
    write_meeting(tmp_path / "a", LINES, [])
    (tmp_path / "a.items.json").write_text(labels, encoding="utf-8")
    with pytest.raises(InputError, match=f"a.items.json: {message}"):
        read_minutes(tmp_path)


def test_facts_are_runs_of_stems():
    item = LabelledItem(kind="decision", facts=[["mill lane", "resurfacing"], ["68000"]])
    assert holds_facts("Resurface it for $68,000.", item)
    assert not holds_facts("Pave the lane by the mill for $68,000.", item)


def test_counts_equal_the_best_of_all_matchings():
    random = Random(0)
    for _ in range(60):
        items = [
            LabelledItem(
                kind="decision",
                outcome="adopted",
                main=random.random() < 0.6,
                facts=[["van"]],
                seconds=[(t, t + 5)],
            )
            for t in random.sample(range(120), 4)
        ]
        anchors = [Utterance("u", None, t, None, "") for t in random.sample(range(120), 4)]
        listed = [Decision(random.choice(["van", "bus"]), random.random(), u, (u,)) for u in anchors]
        right, minor = max(
            (
                sum(item.main and is_stated(ours, item) for ours, item in zip(listed, order, strict=True)),
                sum(not item.main and is_found(ours, item) for ours, item in zip(listed, order, strict=True)),
            )
            for order in permutations(items)
        )
        assert count(listed, items, "decision", stated=True) == (right, 4 - minor, sum(i.main for i in items))


def test_evaluate_prints_found_and_stated_beside_the_baselines(tmp_path, run_cli):
    write_meeting(tmp_path / "test/formal/parish--may", LINES, [DRAFT])
    write_meeting(tmp_path / "test/working/crew--june", ["The tide is late.", "So it is."], [])
    result = run_cli("evaluate", tmp_path, "--end-to-end", "--split", "test", "--format", "json")
    rows = {(row["system"], row["group"]): row for row in json.loads(result.stdout)["rows"]}
    assert {system for system, _ in rows} == {"summarize", "detector 1.0.0", "keyword"}
    assert rows["summarize", "formal"]["stated F"] == rows["summarize", "all"]["found F"] == 1


def test_every_trap_marks_its_spans():
    traps = read_traps(DATA / "traps")
    assert len(traps) >= 600
    assert all(item.spans and all(item.spans) and item.evidence for trap in traps for item in trap.items)


def test_the_held_back_meetings_are_labelled_ones_of_train():
    data = Path(__file__).resolve().parents[2] / "data"
    labelled = {path.name.removesuffix(".items.json") for path in data.glob("minutes/train/*/*.items.json")}
    assert set() < building.held_back(data) < labelled


def test_a_tiny_run_trains_every_model_and_resumes_to_the_same_weights(tmp_path, monkeypatch):
    # A few steps teach too little, so the later models are given the shipped tagger's tags.
    tag_all, tagger = building.tag_all, shipped_finder().tagger
    monkeypatch.setattr(building, "tag_all", lambda _, *rest, **options: tag_all(tagger, *rest, **options))
    talk = [*LINES, *["The weather has been poor lately."] * 12, "Let's buy a new kettle.", "Fine."]
    other = {**DRAFT, "facts": [["shelter"], ["oak", "morning"]], "text": "Buy the oak shelter."}
    for body in ("parish", "club", "guild", "choir", "podman", "polygon"):
        group = "formal" if body < "d" else "working"
        write_meeting(
            tmp_path / f"data/minutes/train/{group}/{body}--1", talk, [other if body < "pol" else DRAFT]
        )
    (tmp_path / "data/traps").mkdir()
    for epochs, work in ((1, "resumed"), (2, "resumed"), (2, "unbroken")):
        options = {"data": tmp_path / "data", "work": tmp_path / work, "output": tmp_path / work / "models"}
        build(tmp_path / "data/minutes", epochs=epochs, **options)
    resumed, unbroken = (
        [(tmp_path / work / f"{kind}.json").read_bytes() for kind in ("tagger", "focused-tagger")]
        for work in ("resumed/models", "unbroken/models")
    )
    assert resumed == unbroken
    assert len(ItemFinder.load(tmp_path / "resumed/models").trained_on) == 6
    assert SpanRanker.load(tmp_path / "resumed/models").quality.weights


def test_exchanges_keep_their_labels_when_joined():
    def quoted(meetings):
        return sorted(
            [m.meeting.utterances[u].text[at:] for u, at in (*item.subject, *item.spans[0])]
            + [m.meeting.utterances[u].text for u in sorted(item.evidence) + sorted(item.settles)]
            for m in meetings
            for item in m.items
        )

    traps = read_traps(DATA / "traps")[::10]
    assert len(in_succession(traps)) < len(traps) / 3 and quoted(in_succession(traps)) == quoted(traps)
