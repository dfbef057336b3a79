import pytest

from relextract.archive import upkeep
from relextract.resources.cache import DerivedStore
from relextract.resources.errors import ResourceError

DOWNLOADS = {
    "models/en_core_web_md-3.8.0/config.cfg",
    "models/en_core_web_md-3.8.0.lock",
    "models/sentence-transformers--all-MiniLM-L6-v2/config.json",
    "models/google--flan-t5-small/config.json",
    "models/google--flan-t5-small.lock",
    "models/stanza/1.10.0/resources.json",
    "models/.wordnet.0123abcd.part/data.noun",
    "corpora/ami_public_manual_1.6.2.zip",
    "corpora/ami_public_manual_1.6.2.lock",
}
SOMEONE_ELSES = {
    "notes.txt",
    "derived/mine.sqlite",
    "models/mine/config.json",
    "models/uv.lock",
    "corpora/a.zip",
}


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def used_cache(empty_cache):
    for store in ("meetings", "parses", "a-later-store"):
        DerivedStore(store).put({"key": b"what was said"})
    for name in DOWNLOADS | SOMEONE_ELSES | {"derived/embeddings.sqlite", "derived/parses.sqlite-journal"}:
        (empty_cache / name).parent.mkdir(parents=True, exist_ok=True)
        (empty_cache / name).write_bytes(b"content")
    return empty_cache


def test_path_and_clear_create_nothing(run_cli, empty_cache):
    assert run_cli("cache", "path").stdout == f"{empty_cache}\n"
    assert run_cli("cache", "clear", "--downloads").stdout.startswith("Nothing to clear")
    assert not empty_cache.exists()


def test_clear_deletes_what_came_from_transcripts(run_cli, used_cache):
    assert run_cli("cache", "clear").stdout.startswith("Cleared")
    assert files_in(used_cache) == DOWNLOADS | SOMEONE_ELSES


def test_clearing_downloads_spares_what_relextract_did_not_make(run_cli, used_cache):
    run_cli("cache", "clear", "--downloads")
    assert files_in(used_cache) == SOMEONE_ELSES


def test_clearing_does_not_follow_a_link(run_cli, used_cache, tmp_path):
    (tmp_path / "system").mkdir()
    (tmp_path / "system" / "data.noun").touch()
    (used_cache / "models" / "wordnet").symlink_to(tmp_path / "system")
    run_cli("cache", "clear", "--downloads")
    assert files_in(tmp_path / "system") == {"data.noun"}


def test_prefetch_lists_each_resource_and_tries_all_before_failing(
    run_cli, monkeypatch, tmp_path, used_cache
):
    fetched = []

    def fetch(name="other"):
        fetched.append(name)
        return tmp_path

    def offline():
        raise ResourceError("spaCy's model is missing")

    monkeypatch.setattr(upkeep, "model_folder", fetch)
    monkeypatch.setattr(upkeep, "wordnet_folder", fetch)
    monkeypatch.setattr(upkeep.spacy_model, "spacy_model_folder", offline)
    failed = run_cli("cache", "prefetch")
    assert (failed.exit_code, len(fetched)) == (1, 2) and "spaCy's model is missing" in failed.stderr
    assert "the cache of embeddings was damaged" in failed.stderr
    assert DerivedStore("parses").get(["key"]) and (used_cache / "derived/mine.sqlite").exists()

    monkeypatch.setattr(upkeep.spacy_model, "spacy_model_folder", fetch)
    names = [line.partition(":")[0] for line in run_cli("cache", "prefetch").stdout.splitlines()]
    assert names == ["en_core_web_md", "sentence-transformers/all-MiniLM-L6-v2", "WordNet"]
