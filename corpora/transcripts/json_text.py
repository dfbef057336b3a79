"""Parses JSON and JSON Lines within the limit on nesting."""

import json
import re

from relextract.corpora.transcripts.limits import MAX_NESTING
from relextract.resources.errors import InputError

_LAST_TOKEN = re.compile(r"[-\w.\\]{0,6}\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_json(text: str, name: str) -> object:
    """The file's value; for JSON Lines, the list of its values."""
    too_deep = InputError(f"{name}: the JSON is nested too deeply: the limit is {MAX_NESTING} levels")
    decoder = json.JSONDecoder(strict=False)
    values, position, space = [], 0, re.compile(r"\s*")
    try:
        while (blank := space.match(text, position)) and blank.end() < len(text):
            value, position = decoder.raw_decode(text, blank.end())
            values.append(value)
    except json.JSONDecodeError as error:
        cut = _LAST_TOKEN.fullmatch(text, error.pos) or error.msg.startswith("Unterminated")
        cause = "the JSON ends early; is the file cut off?" if cut else f"not valid JSON: {error.msg}"
        raise InputError(f"{name}: line {error.lineno}, column {error.colno}: {cause}") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InputError(f"{name}: not valid JSON: a number is too long") from None
    data = values[0] if len(values) == 1 else values
    if _too_deep(data):
        raise too_deep
    if _SURROGATE.search(text):
        # Half an emoji is valid JSON, but cannot be written or parsed later on.
        return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(data, ensure_ascii=False)))
    return data


def _too_deep(data: object) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)
