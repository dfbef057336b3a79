"""Fills the cache for offline use, and empties it.

`$RELEXTRACT_CACHE` may name a folder that holds other things, so nothing is deleted for its place alone.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from relextract.archive.finished import STORE
from relextract.corpora.nxt.ami_download import AMI_URL
from relextract.resources import spacy_model
from relextract.resources.cache import DERIVED, DerivedStore, cache_root
from relextract.resources.errors import OutputError, ResourceError
from relextract.resources.pretrained import MINILM, model_folder
from relextract.resources.wordnet import wordnet_folder

_STORES = (STORE, "answers", "corpora", "embeddings", "parses", "search")
_STORE_TABLE = b"CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB)"
_SQLITE_PAGE_BYTES = 4096
_MODELS = (spacy_model.MODEL, MINILM.replace("/", "--"), "wordnet", "stanza")


def prefetch() -> dict[str, Path]:
    """Fetch spaCy's model, MiniLM and WordNet unless they are there, and return their folders by name.

    Whatever is damaged is fetched again or, if it was derived from transcripts, deleted. All three
    are tried before a `ResourceError` names those that cannot be had.
    """
    for store in _derived(cache_root()):
        if store.suffix == ".sqlite":
            DerivedStore(store.stem).repair()
    fetchers = {
        spacy_model.PACKAGE: spacy_model.spacy_model_folder,
        MINILM: lambda: model_folder(MINILM),
        "WordNet": wordnet_folder,
    }
    folders, errors = {}, []
    for name, fetch in fetchers.items():
        try:
            folders[name] = fetch()
        except ResourceError as error:
            errors.append(str(error))
    if errors:
        raise ResourceError("\n".join(errors))
    return folders


def clear_cache(*, downloads: bool = False) -> int:
    """Delete what was derived from transcripts, and the downloads if asked. Returns the bytes freed."""
    root, freed = cache_root(), 0
    try:
        for path in [*_derived(root), *(_downloaded(root) if downloads else ())]:
            if path.is_dir() and not path.is_symlink():
                freed += sum(file.lstat().st_size for file in path.rglob("*") if not file.is_dir())
                shutil.rmtree(path)
            else:
                with suppress(FileNotFoundError):  # A journal comes and goes while another run writes.
                    freed += path.lstat().st_size
                    path.unlink()
    except OSError as error:
        raise OutputError(f"{error.filename or root}: cannot clear: {error.strerror or error}") from error
    return freed


def _derived(root: Path) -> Iterator[Path]:
    for store in (root / DERIVED).glob("*.sqlite"):
        # Known names go even when damaged, since clearing is the cure for that.
        if store.is_file() and (store.stem in _STORES or _is_store(store)):
            yield from (store, store.with_name(f"{store.name}-journal"))


def _is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return _STORE_TABLE in file.read(_SQLITE_PAGE_BYTES)


def _downloaded(root: Path) -> Iterator[Path]:
    # A model from huggingface.co is in a folder `owner--name`, beside the lock that guarded its download.
    others = [lock.stem for lock in (root / "models").glob("*--*.lock")]
    release = AMI_URL.rsplit("/", 1)[-1]
    downloads = {"models": {*_MODELS, *others}, "corpora": {release, release.replace(".zip", ".lock")}}
    for folder, names in downloads.items():
        name = f"({'|'.join(map(re.escape, names))})"
        ours = re.compile(rf"{name}(\.lock)?|\.{name}\.[0-9a-f]{{8}}\.(part|old)")
        yield from (path for path in (root / folder).glob("*") if ours.fullmatch(path.name))
