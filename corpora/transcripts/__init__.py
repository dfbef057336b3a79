"""Reads the transcripts that meeting tools, speech recognisers and people write."""

from relextract.corpora.transcripts.folders import transcript_files
from relextract.corpora.transcripts.reading import LAYOUTS, parse_transcript, read_transcript

__all__ = ["LAYOUTS", "parse_transcript", "read_transcript", "transcript_files"]
