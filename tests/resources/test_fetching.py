import hashlib
import io
import os
import sys
import zipfile

import numpy as np
import pytest

from relextract.resources import pretrained, spacy_model, wordnet
from relextract.resources.cache import content_key, without_cache
from relextract.resources.download import download
from relextract.resources.errors import RelextractWarning, ResourceError
from relextract.resources.sentences import batches_by_length, embed_sentences

pytestmark = pytest.mark.filterwarnings("ignore:downloading")
CONFIG = f"{spacy_model.PACKAGE}/{spacy_model.MODEL}/config.cfg"


def zip_with(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), "content\n")
    return buffer.getvalue()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def forbid_writing(monkeypatch):
    """As in a read-only cache. Permissions would not stop the root user."""

    def refuse(lock, *arguments, **options):
        raise PermissionError(13, "Permission denied", lock.lock_file)

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)


@pytest.fixture
def no_spacy_model(empty_cache, web_server, monkeypatch, tmp_path):
    monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(spacy_model, "RELEASE_URL", web_server("model.whl"))
    monkeypatch.setattr(spacy_model, "RELEASE_CHECKSUM", f"sha256:{sha256(zip_with(CONFIG))}")
    monkeypatch.setattr(spacy_model, "LOADED_FILES", ["config.cfg"])
    monkeypatch.setattr(spacy_model, "CONTENT_KEY", content_key("content\n"))
    monkeypatch.setenv("PATH", str(tmp_path))


def test_spacy_model_comes_from_its_release_once(no_spacy_model, web_server):
    web_server("model.whl", zip_with(CONFIG))
    assert (spacy_model.spacy_model_folder() / "config.cfg").is_file()
    spacy_model.spacy_model_folder()
    assert len(web_server.requests) == 1


def test_another_wheel_is_refused(no_spacy_model, web_server):
    web_server("model.whl", zip_with(CONFIG, "extra"))
    with pytest.raises(ResourceError, match=r"expected file: en_core_web_md-3.8.0.whl has the sha256"):
        spacy_model.spacy_model_folder()


def test_a_truncated_spacy_model_is_fetched_again(no_spacy_model, web_server):
    web_server("model.whl", zip_with(CONFIG))
    (spacy_model.spacy_model_folder() / "config.cfg").write_bytes(b"con")
    with pytest.warns(RelextractWarning, match="is damaged"):
        assert (spacy_model.spacy_model_folder() / "config.cfg").read_bytes() == b"content\n"


@pytest.mark.skipif(os.name != "posix", reason="the stand-in client is a script")
@pytest.mark.parametrize(
    ("last_line", "cause"),
    [
        ("config.write_text('content\\n')", None),
        ("config.write_text('other')", "not the expected one"),
        ("sys.exit('the proxy said no')", "the proxy said no"),
    ],
)
def test_spacy_model_falls_back_on_a_conda_client(no_spacy_model, tmp_path, last_line, cause):
    client = tmp_path / "micromamba"
    client.write_text(
        f"#!{sys.executable}\nimport pathlib, sys\nassert '--channel conda-forge' in ' '.join(sys.argv)\n"
        f"config = pathlib.Path(sys.argv[sys.argv.index('--prefix') + 1], '{CONFIG}')\n"
        f"config.parent.mkdir(parents=True)\n{last_line}\n",
        encoding="utf-8",
    )
    client.chmod(0o755)
    if cause:
        with pytest.raises(ResourceError, match=cause):
            spacy_model.spacy_model_folder()
    else:
        assert (spacy_model.spacy_model_folder() / "config.cfg").is_file()


def test_without_either_one_message_says_what_to_do(no_spacy_model):
    with pytest.raises(ResourceError, match=r"model\.whl.*no conda client.*relextract cache prefetch"):
        spacy_model.spacy_model_folder()


WORDNET = zip_with(*(f"wordnet/{name}" for name in wordnet.DATABASE_FILES))


@pytest.fixture
def no_wordnet(empty_cache, web_server, monkeypatch, tmp_path):
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path / "nowhere"))
    monkeypatch.setattr(wordnet, "NLTK_DATA_URL", web_server("wordnet.zip", WORDNET))
    monkeypatch.setattr(wordnet, "NLTK_DATA_CHECKSUM", f"md5:{hashlib.md5(WORDNET).hexdigest()}")


def test_wordnet_is_downloaded_when_not_installed(no_wordnet, web_server):
    web_server("wordnet.zip", b"<html>Sign in</html>")
    with pytest.raises(ResourceError, match=r"md5 checksum.*nltk\.downloader wordnet"):
        wordnet.wordnet_folder()
    web_server("wordnet.zip", WORDNET)
    assert (wordnet.wordnet_folder() / "data.noun").read_bytes() == b"content\n"


@pytest.mark.parametrize("damaged", [b"con", b"c0ntent\n"])
def test_a_damaged_wordnet_is_fetched_again(no_wordnet, damaged):
    (wordnet.wordnet_folder() / "data.verb").write_bytes(damaged)
    with pytest.warns(RelextractWarning, match="is damaged"):
        assert (wordnet.wordnet_folder() / "data.verb").read_bytes() == b"content\n"


def test_a_read_only_cache_serves_what_it_has(no_wordnet, hub, monkeypatch):
    folder = wordnet.wordnet_folder()
    (folder / "sha256").unlink()  # As release 1.0.0 left it.
    forbid_writing(monkeypatch)
    assert wordnet.wordnet_folder() == folder
    with pytest.raises(ResourceError, match=r"cannot be written \(Permission denied\); set RELEXTRACT_CACHE"):
        pretrained.model_folder(pretrained.MINILM)


@pytest.fixture
def hub(empty_cache, monkeypatch):
    """The files that a stand-in for the hub holds at the pinned revision."""
    files = {"config.json": b"{}", "model.safetensors": b"weights"}
    pin = pretrained.Pin("abc", {name: sha256(content) for name, content in files.items()})

    def fetch(name, file, revision, local_dir):
        assert revision == pin.revision
        if file not in files:
            raise RuntimeError("An error happened") from ConnectionRefusedError(111, "Connection refused")
        (local_dir / file).write_bytes(files[file])

    monkeypatch.setitem(pretrained.PINS, pretrained.MINILM, pin)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    return files


def test_an_interrupted_hub_download_gives_its_cause_and_leaves_nothing(hub, empty_cache):
    del hub["model.safetensors"]
    with pytest.raises(ResourceError, match=r"MiniLM.*\(Connection refused\).*relextract cache prefetch"):
        pretrained.model_folder(pretrained.MINILM)
    assert [path for path in (empty_cache / "models").iterdir() if path.is_dir()] == []


def test_other_weights_than_the_pinned_are_refused(hub):
    hub["model.safetensors"] = b"retrained"
    with pytest.raises(ResourceError, match=r"did not give the pinned .* model\.safetensors has the sha256"):
        pretrained.model_folder(pretrained.MINILM)


def test_a_truncated_model_is_fetched_again_or_named(hub):
    weights = pretrained.model_folder(pretrained.MINILM) / "model.safetensors"
    weights.write_bytes(b"wei")
    with pytest.warns(RelextractWarning, match="is damaged"):
        pretrained.model_folder(pretrained.MINILM)
    assert weights.read_bytes() == b"weights"
    weights.write_bytes(b"wei")
    hub.clear()
    with pytest.warns(RelextractWarning), pytest.raises(ResourceError, match=r"v2 is damaged.*refused"):
        pretrained.model_folder(pretrained.MINILM)


def test_downloads_trust_certifi_without_a_system_store(monkeypatch, tmp_path):
    import certifi

    trusted = []

    def send(adapter, request, verify, **options):
        pool = adapter.get_connection_with_tls_context(request, verify)
        adapter.cert_verify(pool, request.url, verify, None)
        trusted.append((pool.cert_reqs, pool.ca_certs))
        raise ConnectionError

    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("requests.adapters.HTTPAdapter.send", send)
    with pytest.raises(ResourceError):
        download("https://localhost/model", tmp_path / "model", print)
    assert trusted == [("CERT_REQUIRED", certifi.where())]


def test_batches_cover_everything_within_the_limit():
    lengths = np.random.default_rng(0).integers(1, 60, 200).tolist()
    batches = list(batches_by_length(lengths, 100))
    assert sorted(index for batch in batches for index in batch) == list(range(200))
    assert all(len(batch) * max(lengths[index] for index in batch) <= 100 for batch in batches)


def test_embeddings_equal_the_reference_library():
    reference = pytest.importorskip("sentence_transformers")
    texts = ["We will repaint the hall in March, if the grant arrives.", "Yes.", ""]
    with without_cache():
        ours = embed_sentences(texts)
    modules = reference.sentence_transformer.modules
    encoder = modules.Transformer(str(pretrained.model_folder(pretrained.MINILM)))
    model = reference.SentenceTransformer(modules=[encoder, modules.Pooling(384)], device="cpu")
    np.testing.assert_allclose(ours, model.encode(texts, normalize_embeddings=True), atol=1e-3)
