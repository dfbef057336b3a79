"""Candidate indicators and arguments, and the features that describe them."""

from relextract.features.candidates import AnalysedDocument, Phrase, analyse
from relextract.features.feature_set import FEATURES, FeatureSet

__all__ = ["FEATURES", "AnalysedDocument", "FeatureSet", "Phrase", "analyse"]
