"""Decisions as text, Markdown, JSON, CSV or one self-contained page."""

from relextract.records.decisions import RENDERERS
from relextract.report.formats import FORMATS, render, write_report
from relextract.report.fragment import to_fragment
from relextract.report.json_report import json_schema
from relextract.report.terminal import to_text

__all__ = ["FORMATS", "json_schema", "render", "write_report"]

RENDERERS.update(text=to_text, html=to_fragment)
