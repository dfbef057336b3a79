"""Summarizes many transcripts in one run that survives bad files and can be resumed."""

from relextract.archive.inputs import Failure
from relextract.archive.run import Archive, summarize_archive
from relextract.archive.upkeep import clear_cache, prefetch

__all__ = ["Archive", "Failure", "clear_cache", "prefetch", "summarize_archive"]
