import io
import os
import sys
import zipfile

import numpy as np
import pytest

from relextract.resources import pretrained, spacy_model, wordnet
from relextract.resources.cache import without_cache
from relextract.resources.errors import ResourceError
from relextract.resources.sentences import batches_by_length, embed_sentences

pytestmark = pytest.mark.filterwarnings("ignore:downloading")
CONFIG = f"{spacy_model.PACKAGE}/{spacy_model.MODEL}/config.cfg"


def zip_with(name):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, "content")
    return buffer.getvalue()


@pytest.fixture
def no_spacy_model(empty_cache, web_server, monkeypatch, tmp_path):
    monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(spacy_model, "RELEASE_URL", web_server("model.whl"))
    monkeypatch.setenv("PATH", str(tmp_path))


def test_spacy_model_comes_from_its_release_once(no_spacy_model, web_server):
    web_server("model.whl", zip_with(CONFIG))
    assert (spacy_model.spacy_model_folder() / "config.cfg").is_file()
    spacy_model.spacy_model_folder()
    assert len(web_server.requests) == 1


@pytest.mark.skipif(os.name != "posix", reason="the stand-in client is a script")
def test_spacy_model_falls_back_on_a_conda_client(no_spacy_model, tmp_path):
    client = tmp_path / "micromamba"
    client.write_text(
        f"#!{sys.executable}\nimport pathlib, sys\n"
        f"config = pathlib.Path(sys.argv[sys.argv.index('--prefix') + 1], '{CONFIG}')\n"
        "config.parent.mkdir(parents=True)\nconfig.write_text(' '.join(sys.argv))\n",
        encoding="utf-8",
    )
    client.chmod(0o755)
    assert b"--channel conda-forge" in (spacy_model.spacy_model_folder() / "config.cfg").read_bytes()


def test_without_either_one_message_says_what_to_do(no_spacy_model):
    with pytest.raises(ResourceError, match=r"model\.whl.*no conda client.*relextract cache prefetch"):
        spacy_model.spacy_model_folder()


def test_wordnet_is_downloaded_when_not_installed(empty_cache, web_server, monkeypatch, tmp_path):
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path / "nowhere"))
    monkeypatch.setattr(wordnet, "NLTK_DATA_URL", web_server("wordnet.zip"))
    with pytest.raises(ResourceError, match=r"nltk\.downloader wordnet"):
        wordnet.wordnet_folder()
    web_server("wordnet.zip", zip_with("wordnet/data.noun"))
    assert (wordnet.wordnet_folder() / "data.noun").read_bytes() == b"content"


def test_an_interrupted_hub_download_is_not_mistaken_for_a_model(empty_cache, monkeypatch):
    def fail_at_the_weights(name, file, local_dir):
        if file == "model.safetensors":
            raise ConnectionError
        (local_dir / file).touch()

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail_at_the_weights)
    with pytest.raises(ResourceError, match=r"MiniLM.*relextract cache prefetch"):
        pretrained.model_folder(pretrained.MINILM)
    assert [path for path in (empty_cache / "models").iterdir() if path.is_dir()] == []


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
