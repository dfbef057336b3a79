"""Rebuilds the shipped detector: `python -m relextract.detection.training --help`."""
