"""Decisions as text, Markdown, JSON, CSV or one self-contained page."""

from relextract.report.formats import FORMATS, render, write_report
from relextract.report.json_report import json_schema

__all__ = ["FORMATS", "json_schema", "render", "write_report"]
