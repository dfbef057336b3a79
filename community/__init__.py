"""Abstractive community detection (Shang et al. 2020).

Names are imported on first use, because most of them need PyTorch.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relextract.community.encoder import CommunityEncoder

__all__ = ["CommunityEncoder"]

_MODULES = {"CommunityEncoder": "encoder"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
