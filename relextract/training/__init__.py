"""Trains the tagger, the grouping of items and their confidence. docs/models.md has the command."""
