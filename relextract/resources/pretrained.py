"""Pretrained models by name, from huggingface.co on first use and from disk ever after."""

import os
from pathlib import Path

from relextract.resources.atomic import atomic_folder
from relextract.resources.cache import cache_folder, cache_root
from relextract.resources.errors import ResourceError, notice

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def model_folder(name: str) -> Path:
    """A folder with the model's configuration, tokenizer and safetensors weights."""
    folder = cache_root() / "models" / name.replace("/", "--")
    if not _is_complete(folder):
        from filelock import FileLock

        with FileLock(cache_folder("models") / f"{folder.name}.lock"):
            if not _is_complete(folder):
                _fetch(name, folder)
    return folder


def _is_complete(folder: Path) -> bool:
    return all((folder / file).is_file() for file in _FILES)


def _fetch(name: str, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    notice(f"downloading {name} (once)")
    with atomic_folder(folder) as partial:
        for file in _FILES:
            try:
                hf_hub_download(name, file, local_dir=partial)
            except (
                Exception
            ) as error:  # The hub client passes on its HTTP library's errors, which share no base.
                raise ResourceError(
                    f"cannot download {name} from huggingface.co ({type(error).__name__}). With a network, "
                    f"run `relextract cache prefetch`; or put its {', '.join(_FILES)} into {folder}"
                ) from error
