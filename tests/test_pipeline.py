import json
import socket
from pathlib import Path

import pytest

import relextract
from relextract import Meeting, Utterance
from relextract.resources.cache import without_cache
from relextract.text.language import looks_english
from relextract.wording.grounding import ungrounded_words

SAMPLES = Path(__file__).with_name("samples")
LAYOUTS = sorted(json.loads((SAMPLES / "expected.json").read_bytes())["files"])


def meeting_of(*lines):
    turns = (line.partition(": ") for line in lines)
    return Meeting(
        "m", tuple(Utterance(f"u{n}", who, None, None, text) for n, (who, _, text) in enumerate(turns))
    )


@pytest.fixture(scope="module")
def summarizer():
    return relextract.Summarizer()


@pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_three_decisions(summarizer, name):
    result = summarizer(relextract.read_transcript(SAMPLES / name))
    texts = [decision.text.lower() for decision in result.decisions]
    found = [
        any("march 17" in text for text in texts),
        any("32-bit" in text and "not" in text for text in texts),
        any("beta channel" in text for text in texts),
    ]
    assert not any("plugin" in text for text in texts)
    assert len(texts) <= 3
    assert all(found), texts
    for decision in result.decisions:
        assert decision.anchor in decision.evidence
        assert ungrounded_words(decision.text, result.meeting) == []
        assert {relation.utterance for relation in decision.relations} <= {u.id for u in decision.evidence}


def test_a_meeting_without_decisions_says_so(summarizer):
    result = summarizer(
        meeting_of("Ada: The samples came back on Tuesday.", "Bo: How did they look?", "Ada: Cloudy.")
    )
    assert result.decisions == ()
    assert "no decisions" in str(result).lower()


def test_nothing_touches_the_network_once_the_models_are_there(summarizer, monkeypatch):
    expected = summarizer(relextract.read_transcript(SAMPLES / "otter.txt"))
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda self, address: attempts.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **options: attempts.append(address))
    with without_cache():
        result = relextract.summarize(SAMPLES / "otter.txt")
    assert [decision.text for decision in result.decisions] == [
        decision.text for decision in expected.decisions
    ]
    assert attempts == []


def test_another_language_gets_a_warning(summarizer):
    with pytest.warns(relextract.RelextractWarning, match="English"):
        summarizer(
            meeting_of(
                "Uta: Also gut, dann verschieben wir das Sommerfest auf den dritten Juli.",
                "Jan: Ja, das passt.",
            )
        )


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("We zijn het eens, de vergadering is in maart en we nemen een nieuwe bakker aan in de stad.", False),
        ("On a décidé de repousser la fête à juillet, et on va en parler à la mairie dès demain.", False),
        ("我们决定把会议推迟到三月", False),
        ("Okay.", True),
        ("I move that we accept the bid for the roof, and the gutters can wait until May.", True),
    ],
)
def test_language_check(text, english):
    assert looks_english(meeting_of(f"A: {text}")) is english


def test_every_corpus_meeting_looks_english(example, icsi):
    assert all(map(looks_english, example.meetings + icsi.meetings))


@pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
def test_a_model_fitted_on_unlabelled_transcripts_serves_summarize(example, run_cli, tmp_path):
    (tmp_path / "calls").mkdir()
    for meeting in example.meetings[:3]:
        lines = "\n".join(f"{u.speaker}: {u.text}" for u in meeting.utterances)
        (tmp_path / "calls" / f"{meeting.id}.txt").write_text(lines, encoding="utf-8")
    assert run_cli("fit", tmp_path / "calls", "--relations", 2, "-o", tmp_path / "model").exit_code == 0
    result = relextract.summarize(SAMPLES / "teams.vtt", model=tmp_path / "model")
    types = {relation.type for decision in result.decisions for relation in decision.relations}
    assert types
    assert types <= {0, 1}
    assert relextract.Summarizer(model=tmp_path / "model").fingerprint != relextract.Summarizer().fingerprint


def test_bad_options_are_refused(tmp_path):
    with pytest.raises(relextract.InputError, match="from 0 to 1"):
        relextract.Summarizer(min_confidence=70)
    with pytest.raises(relextract.InputError, match="not a saved model"):
        relextract.summarize(SAMPLES / "teams.vtt", model=tmp_path)
