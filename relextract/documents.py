"""The import path that release 1.0.0 showed for these names."""

from relextract.records.documents import DecisionDocument, Relation, Summary, true_documents

__all__ = ["DecisionDocument", "Relation", "Summary", "true_documents"]
