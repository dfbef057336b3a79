"""WordNet 3.0 through NLTK: from NLTK's data, a system installation, or a download."""

import os
import shutil
import tempfile
import warnings
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

from relextract.resources.atomic import atomic_folder
from relextract.resources.cache import cache_folder
from relextract.resources.download import download
from relextract.resources.errors import ResourceError

NLTK_DATA_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
SYSTEM_FOLDER = "/usr/share/wordnet"
"""Where Debian's `wordnet-base` puts it. WordNet's own variable, WNSEARCHDIR, names another place."""

_LEXICOGRAPHER_FILES = 45


@cache
def load_wordnet() -> Any:
    """NLTK's reader for WordNet. Raises a `ResourceError` where WordNet cannot be had."""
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
    from filelock import FileLock

    folder = cache_folder("models") / "wordnet"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, atomic_folder(folder) as partial:
                shutil.copytree(_find_database(Path(scratch)), partial, dirs_exist_ok=True)
                if not (partial / "lexnames").exists():
                    # Debian leaves out this list. NLTK needs its numbers; nothing here reads its names.
                    lines = (f"{number:02}\tfile{number}\t0\n" for number in range(_LEXICOGRAPHER_FILES))
                    (partial / "lexnames").write_text("".join(lines), encoding="ascii")
    return folder


def _find_database(scratch: Path) -> Path:
    import nltk

    unpacked = [Path(root) / "corpora" / "wordnet" for root in nltk.data.path]
    for folder in (*unpacked, Path(os.environ.get("WNSEARCHDIR", SYSTEM_FOLDER))):
        if (folder / "data.noun").is_file():
            return folder
    packed = next(filter(Path.is_file, (folder.with_suffix(".zip") for folder in unpacked)), None)
    try:
        if packed is None:
            packed = scratch / "wordnet.zip"
            download(NLTK_DATA_URL, packed)
        with zipfile.ZipFile(packed) as archive:
            archive.getinfo("wordnet/data.noun")
            archive.extractall(scratch)
    except (ResourceError, zipfile.BadZipFile, KeyError) as error:
        raise ResourceError(
            f"WordNet is missing: {error}. "
            "Run `python -m nltk.downloader wordnet`, or install Debian's wordnet-base"
        ) from error
    return scratch / "wordnet"
