"""spaCy's English model: installed, cached, or fetched on first use."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from relextract.resources.atomic import atomic_folder
from relextract.resources.cache import cache_root, content_key
from relextract.resources.download import check_checksum, download, fault_in, keep_in_cache
from relextract.resources.errors import ResourceError, notice

if TYPE_CHECKING:
    from spacy.language import Language

PACKAGE = "en_core_web_md"
VERSION = "3.8.0"
MODEL = f"{PACKAGE}-{VERSION}"
RELEASE_URL = f"https://github.com/explosion/spacy-models/releases/download/{MODEL}/{MODEL}-py3-none-any.whl"
RELEASE_CHECKSUM = "sha256:5e6329fe3fecedb1d1a02c3ea2172ee0fede6cea6e4aefb6a02d832dba78a310"
"""From the model's record in explosion/spacy-models."""
CONTENT_KEY = "015b32419df3c6044ec3339107743bfe6f5b7d5be35793a9f8e8c5aa42e484d9"
"""`content_key` of `LOADED_FILES`, computed from conda-forge's package. It holds however they are packed."""
LOADED_FILES = tuple(
    "attribute_ruler/patterns config.cfg lemmatizer/lookups/lookups.bin meta.json parser/cfg parser/model "
    "parser/moves tagger/cfg tagger/model tok2vec/cfg tok2vec/model tokenizer vocab/key2row "
    "vocab/lookups.bin vocab/strings.json vocab/vectors vocab/vectors.cfg".split()
)
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")


@cache
def load_spacy() -> "Language":
    """The tagger, parser, lemmatiser and word vectors. Named entities are not loaded."""
    folder = spacy_model_folder()
    import spacy

    try:
        return spacy.load(folder, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"{folder}: spaCy {spacy.about.__version__} cannot load this model ({error})"
        ) from error


def spacy_model_folder() -> Path:
    """The model's verified data folder, fetched into the cache unless it is there or installed."""
    installed = importlib.util.find_spec(PACKAGE)
    if installed and installed.origin and (data := Path(installed.origin).with_name(MODEL)).is_dir():
        if not (fault := fault_in(data, _check_content)):
            return data
        notice(f"the installed {data} is damaged ({fault}); using a copy in the cache")
    return keep_in_cache(cache_root() / "models" / MODEL, _check_content, _fetch)


def _check_content(folder: Path) -> None:
    if content_key(*((folder / file).read_bytes() for file in LOADED_FILES)) != CONTENT_KEY:
        raise ResourceError(f"its files are not those of {MODEL}")


def _fetch(folder: Path) -> None:
    notice(f"downloading spaCy's {PACKAGE} (33 MB, once)")
    failures = []
    for source in (_from_release, _from_conda_forge):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            try:
                source(Path(scratch))
            except ResourceError as error:
                failures.append(str(error))
                continue
            data = next(Path(scratch).rglob(f"{PACKAGE}/{MODEL}"), Path(scratch))
            if not (fault := fault_in(data, _check_content)):
                with atomic_folder(folder) as partial:
                    shutil.copytree(data, partial, dirs_exist_ok=True)
                return
            failures.append(f"the download is not the expected one ({fault})")
    raise ResourceError(
        f"spaCy's model {PACKAGE} is missing: {'; '.join(failures)}. "
        "With a network, run `relextract cache prefetch`; or fetch that wheel elsewhere and pip install it"
    )


def _from_release(scratch: Path) -> None:
    wheel = scratch / f"{MODEL}.whl"
    download(RELEASE_URL, wheel, lambda file: check_checksum(file, RELEASE_CHECKSUM))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)


def _from_conda_forge(scratch: Path) -> None:
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if client is None:
        raise ResourceError(f"no conda client ({', '.join(_CONDA_CLIENTS)}) is on PATH to try conda-forge")
    command = [client, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(scratch / "env")]
    command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{PACKAGE}={VERSION}"]
    try:
        # The package is found where it is unpacked, whether or not the client can link it without a Python.
        environment = os.environ | {"CONDA_PKGS_DIRS": str(scratch / "packages")}
        subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=900, check=True
        )
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip().splitlines()
        cause = said[-1].strip() if said else error
        raise ResourceError(f"{Path(client).name} could not fetch it from conda-forge ({cause})") from error
