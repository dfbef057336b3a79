"""Finds the items of a raw transcript, in any field. docs/detection.md tells how, and how well."""

from typing import TYPE_CHECKING

from relextract.resources.lazy import lazy_exports

if TYPE_CHECKING:
    from relextract.detection.acts import Act
    from relextract.detection.found import FoundDecision
    from relextract.detection.released import Detector, find_decisions

__all__ = ["Act", "Detector", "FoundDecision", "find_decisions"]

__getattr__ = lazy_exports(
    __name__,
    {
        "detection.acts": ["Act"],
        "detection.found": ["FoundDecision"],
        "detection.released": ["Detector", "find_decisions"],
    },
)
