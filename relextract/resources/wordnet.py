"""WordNet 3.0 through NLTK: from NLTK's data, a system installation, or a download."""

import hashlib
import os
import shutil
import tempfile
import warnings
import zipfile
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from relextract.resources.atomic import atomic_folder
from relextract.resources.cache import cache_root
from relextract.resources.download import check_checksum, download, fault_in, keep_in_cache
from relextract.resources.errors import ResourceError, notice

NLTK_DATA_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
NLTK_DATA_CHECKSUM = "md5:b3f38606f626e54c6f060548546f71f0"
"""From `index.xml` in nltk/nltk_data."""
SYSTEM_FOLDER = "/usr/share/wordnet"
"""Where Debian's `wordnet-base` puts it. WordNet's own variable, WNSEARCHDIR, names another place."""

DATABASE_FILES = tuple(
    name for pos in ("noun", "verb", "adj", "adv") for name in (f"data.{pos}", f"index.{pos}", f"{pos}.exc")
)
_DIGEST_FILE = "sha256"
_LEXICOGRAPHER_FILES = 45


@cache
def load_wordnet() -> Any:
    """NLTK's reader for WordNet, for one thread at a time. Raises a `ResourceError` if it cannot be had."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Only translations need the map between versions, which is slow and reads NLTK's own copy."""

    folder = wordnet_folder()
    # NLTK reads only from folders on its data path.
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishWordNet(str(folder), None)


def wordnet_folder() -> Path:
    """WordNet's database files in the cache, put there on first use."""
    return keep_in_cache(cache_root() / "models" / "wordnet", _check_copy, _fetch)


def _digest(folder: Path) -> bytes:
    """The SHA-256 of the database, which must be whole."""
    digest = hashlib.sha256()
    for name in DATABASE_FILES:
        content = (folder / name).read_bytes()
        if not content.endswith(b"\n"):
            raise ResourceError(f"{name} is cut off")
        digest.update(content)
    return digest.hexdigest().encode()


def _check_copy(folder: Path) -> None:
    """Debian's files differ from NLTK's, so each copy records its own digest. Release 1.0.0's has none."""
    digest, recorded = _digest(folder), folder / _DIGEST_FILE
    if recorded.exists() and recorded.read_bytes() != digest:
        raise ResourceError("its files have changed since they were copied")
    (folder / "lexnames").stat()


def _fetch(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, atomic_folder(folder) as partial:
        shutil.copytree(_find_database(Path(scratch)), partial, dirs_exist_ok=True)
        if not (partial / "lexnames").exists():
            # Debian leaves out this list. NLTK needs its numbers; nothing here reads its names.
            lines = (f"{number:02}\tfile{number}\t0\n" for number in range(_LEXICOGRAPHER_FILES))
            (partial / "lexnames").write_text("".join(lines), encoding="ascii")
        (partial / _DIGEST_FILE).write_bytes(_digest(partial))


def _find_database(scratch: Path) -> Path:
    import nltk

    unpacked = [Path(root) / "corpora" / "wordnet" for root in nltk.data.path]
    for folder in (*unpacked, Path(os.environ.get("WNSEARCHDIR", SYSTEM_FOLDER))):
        if not fault_in(folder, _digest):
            return folder
    packed = next(filter(Path.is_file, (folder.with_suffix(".zip") for folder in unpacked)), None)
    try:
        if packed is None:
            packed = scratch / "wordnet.zip"
            notice("downloading WordNet (11 MB, once)")
            download(NLTK_DATA_URL, packed, lambda file: check_checksum(file, NLTK_DATA_CHECKSUM))
        with zipfile.ZipFile(packed) as archive:
            archive.getinfo("wordnet/data.noun")
            archive.extractall(scratch)
    except (ResourceError, zipfile.BadZipFile, zlib.error, KeyError) as error:
        cause = error if isinstance(error, ResourceError) else f"{packed} is damaged ({error})"
        raise ResourceError(
            f"WordNet is missing: {cause}. "
            "Run `python -m nltk.downloader wordnet`, or install Debian's wordnet-base"
        ) from error
    return scratch / "wordnet"
