"""The form of every saved model: versioned JSON beside safetensors."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relextract.resources.atomic import write_atomically
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError

if TYPE_CHECKING:
    import torch


def save_model(
    folder: str | Path,
    kind: str,
    version: int,
    settings: Mapping[str, Any],
    tensors: Mapping[str, "torch.Tensor"],
) -> None:
    """Write `<kind>.json` and its tensors into `folder`, leaving the folder's other files alone.

    The tensor file is named by its content and the JSON is written last, so an interrupted save
    leaves the previous model whole.
    """
    from safetensors.torch import save

    data = save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()})
    weights = Path(folder) / f"{kind}.{content_key(data)[:8]}.safetensors"
    header = {"format": kind, "version": version, "weights": weights.name, "settings": settings}
    write_atomically(weights, data)
    write_atomically(Path(folder) / f"{kind}.json", json.dumps(header, ensure_ascii=False) + "\n")
    for stale in Path(folder).glob(f"{kind}.{'[0-9a-f]' * 8}.safetensors"):
        if stale != weights:
            stale.unlink(missing_ok=True)


def load_model(
    folder: str | Path, kind: str, version: int
) -> tuple[dict[str, Any], dict[str, "torch.Tensor"]]:
    """Read the settings and tensors that `save_model` wrote, in any format version up to `version`."""
    path = Path(folder) / f"{kind}.json"
    if not path.is_file():
        raise InputError(f"{folder}: not a saved model: it has no {path.name}")
    try:
        header = json.loads(path.read_bytes())
        if header["version"] > version:
            raise InputError(f"{path}: format version {header['version']} needs a newer relextract")
        weights, settings = path.with_name(header["weights"]), dict(header["settings"])
        data = weights.read_bytes()
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: damaged model ({type(error).__name__}: {error})") from error
    if content_key(data)[:8] not in weights.name:
        raise InputError(f"{weights}: damaged model: the weights are not the ones that were saved")

    from safetensors.torch import load

    return settings, load(data)
