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
from relextract.resources.cache import cache_folder, cache_root
from relextract.resources.download import download
from relextract.resources.errors import ResourceError, notice

if TYPE_CHECKING:
    from spacy.language import Language

PACKAGE = "en_core_web_md"
VERSION = "3.8.0"
MODEL = f"{PACKAGE}-{VERSION}"
RELEASE_URL = f"https://github.com/explosion/spacy-models/releases/download/{MODEL}/{MODEL}-py3-none-any.whl"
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
            f"{folder}: spaCy cannot load this model ({error}); delete it to fetch it again"
        ) from error


def spacy_model_folder() -> Path:
    """The model's data folder, fetched into the cache unless it is there or installed."""
    installed = importlib.util.find_spec(PACKAGE)
    if installed and installed.origin and (data := Path(installed.origin).with_name(MODEL)).is_dir():
        return data
    folder = cache_root() / "models" / MODEL
    if not folder.is_dir():
        from filelock import FileLock

        with FileLock(cache_folder("models") / f"{MODEL}.lock"):
            if not folder.is_dir():
                _fetch(folder)
    return folder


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
            if config := next(Path(scratch).rglob(f"{PACKAGE}/{MODEL}/config.cfg"), None):
                with atomic_folder(folder) as partial:
                    shutil.copytree(config.parent, partial, dirs_exist_ok=True)
                return
            failures.append(f"the download holds no {MODEL}")
    raise ResourceError(
        f"spaCy's model {PACKAGE} is missing: {'; '.join(failures)}. "
        "With a network, run `relextract cache prefetch`; or fetch that wheel elsewhere and pip install it"
    )


def _from_release(scratch: Path) -> None:
    wheel = scratch / f"{MODEL}.whl"
    download(RELEASE_URL, wheel)
    try:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(scratch)
    except zipfile.BadZipFile as error:
        raise ResourceError(f"{RELEASE_URL} did not give a wheel") from error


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
        raise ResourceError(f"{Path(client).name} could not fetch it from conda-forge") from error
