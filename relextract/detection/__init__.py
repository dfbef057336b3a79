"""Finds the decisions of a raw transcript, in any field. docs/detection.md tells how, and how well."""

from relextract.detection.acts import Act
from relextract.detection.detector import Detector
from relextract.detection.finding import find_decisions
from relextract.detection.found import FoundDecision

__all__ = ["Act", "Detector", "FoundDecision", "find_decisions"]
