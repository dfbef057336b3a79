"""The command with the shipped models."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import jsonschema

from relextract.archive import summarize_archive
from relextract.archive.finished import FinishedMeetings
from relextract.pipeline import Summarizer
from relextract.report import json_schema, render
from relextract.report.quotes import highlighted

SAMPLES = Path(__file__).parents[1] / "samples"


def test_real_decisions_fit_the_schema_the_highlights_and_the_cache(request):
    files = [SAMPLES / "teams.vtt", SAMPLES / "otter.txt"]
    # Workers get the summarizer as a pickle.
    archive = summarize_archive(
        files, summarizer=pickle.loads(pickle.dumps(Summarizer(min_confidence=0.1))), cache=False
    )
    assert not archive.failures
    jsonschema.validate(json.loads(render(archive.meetings, "json")), json_schema())
    request.getfixturevalue("empty_cache")  # Only now, so that the models were not downloaded again.
    finished = FinishedMeetings("shipped")
    for result in archive.meetings:
        assert result.items
        for decision in result.items:
            assert decision.anchor in decision.evidence
            roles = {role for utterance in decision.evidence for _, role in highlighted(decision, utterance)}
            assert ("indicator" in roles) == bool(decision.relations)
        finished.put(result.meeting, result)
        assert finished.get(result.meeting) == result


def test_a_bad_file_is_refused_before_any_model_library_is_imported(tmp_path):
    (tmp_path / "bad.vtt").write_bytes(bytes(range(256)))
    command = [sys.executable, "-X", "importtime", "-m", "relextract", "summarize", tmp_path / "bad.vtt"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 1 and "bad.vtt" in run.stderr and "relextract.pipeline" in imported
    assert not imported & {"torch", "spacy", "transformers", "pyro", "sklearn"}
