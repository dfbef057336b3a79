"""What every stage may need: errors, the cache, safe writes, downloads and pretrained models."""

from relextract.resources.errors import (
    InputError,
    OutputError,
    RelextractError,
    RelextractWarning,
    ResourceError,
)

__all__ = ["InputError", "OutputError", "RelextractError", "RelextractWarning", "ResourceError"]
