"""Pretrained models by name: from huggingface.co at a pinned revision, and from disk ever after."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from relextract.resources.atomic import atomic_folder
from relextract.resources.cache import cache_root
from relextract.resources.download import check_checksum, fault_in, keep_in_cache
from relextract.resources.errors import ResourceError, check_choice, notice, root_cause

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Pin:
    """A commit of a model's repository, and the SHA-256 of each file that is taken from it."""

    revision: str
    files: Mapping[str, str]

    def check(self, folder: Path) -> None:
        for file, digest in self.files.items():
            check_checksum(folder / file, f"sha256:{digest}")


PINS = {
    # The shipped weights were trained on top of exactly these values.
    MINILM: Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            "tokenizer_config.json": "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b",
            "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    ),
}


def model_folder(name: str) -> Path:
    """A folder with the model's configuration, tokenizer and safetensors weights, all verified."""
    check_choice("pretrained model", name, PINS)
    folder = cache_root() / "models" / name.replace("/", "--")
    return keep_in_cache(folder, PINS[name].check, lambda folder: _fetch(name, PINS[name], folder))


def _fetch(name: str, pin: Pin, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    notice(f"downloading {name} (once)")
    with atomic_folder(folder) as partial:
        try:
            for file in pin.files:
                hf_hub_download(name, file, revision=pin.revision, local_dir=partial)
        except Exception as error:  # The hub client passes on its HTTP library's errors, which share no base.
            raise ResourceError(
                f"cannot download {name} from huggingface.co ({root_cause(error)}). With a network, run "
                f"`relextract cache prefetch`; or put the {', '.join(pin.files)} of its revision "
                f"{pin.revision[:7]} into {folder}"
            ) from error
        if fault := fault_in(partial, pin.check):
            raise ResourceError(f"huggingface.co did not give the pinned {name}: {fault}")
