"""Meetings, and one reader for each corpus or transcript layout."""

from relextract.corpora.documents import read_documents
from relextract.corpora.loading import load_corpus
from relextract.corpora.meeting import AdjacencyPair, Corpus, Meeting, SummarySentence, Utterance
from relextract.corpora.transcripts import read_transcript

__all__ = [
    "AdjacencyPair",
    "Corpus",
    "Meeting",
    "SummarySentence",
    "Utterance",
    "load_corpus",
    "read_documents",
    "read_transcript",
]
