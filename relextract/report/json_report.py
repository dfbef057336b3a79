"""Decisions as JSON, and the schema of it."""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from relextract.records.decisions import MeetingDecisions
from relextract.report.phrases import CONTROL_CODES

SCHEMA = 1


def to_json(results: Sequence[MeetingDecisions]) -> str:
    """Every text exactly as it was read. Control codes are escaped, so it is safe on a terminal."""
    return json_text({"schema": SCHEMA, "meetings": [result.to_json() for result in results]})


def json_text(data: object) -> str:
    lines = json.dumps(data, ensure_ascii=False, indent=2).split("\n")
    return "".join(CONTROL_CODES.sub(lambda code: f"\\u{ord(code[0]):04x}", line) + "\n" for line in lines)


def json_schema() -> dict[str, Any]:
    """The JSON Schema of what `summarize --format json` writes."""
    schema: dict[str, Any] = json.loads((files("relextract.report") / "decisions.schema.json").read_bytes())
    return schema
