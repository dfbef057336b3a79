"""Meetings, and one reader for each corpus or transcript layout."""

from relextract.corpora.meeting import AdjacencyPair, Corpus, Meeting, SummarySentence, Utterance

__all__ = ["AdjacencyPair", "Corpus", "Meeting", "SummarySentence", "Utterance"]
