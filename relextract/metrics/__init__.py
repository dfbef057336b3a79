"""ROUGE, matching, clustering scores and resampling."""
