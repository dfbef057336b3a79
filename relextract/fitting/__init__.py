"""`relextract fit`: from a corpus to a fitted relation model and its scored summaries."""

from relextract.fitting.run import fit

__all__ = ["fit"]
