"""Summarizes many transcripts in one run that survives bad files and can be resumed, and searches them."""

from relextract.archive.executors import dask_executor
from relextract.archive.inputs import Failure
from relextract.archive.run import Archive, summarize_archive
from relextract.archive.search import Found, search_archive
from relextract.archive.upkeep import clear_cache, prefetch
from relextract.records.hits import Hit

__all__ = [
    "Archive",
    "Failure",
    "Found",
    "Hit",
    "clear_cache",
    "dask_executor",
    "prefetch",
    "search_archive",
    "summarize_archive",
]
