"""Reads the files of `relextract rouge`, and lines their items up."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relextract.corpora.rows import Row, column_names, is_json, json_rows, read_bytes, table_rows
from relextract.corpora.transcripts.decoding import decode
from relextract.resources.errors import InputError, notice
from relextract.text.stems import ascii_words

_CANDIDATE_KEYS = ("candidate", "prediction", "summary", "hypothesis", "generated", "output", "pred", "text")
_REFERENCE_KEYS = ("references", "reference", "summary", "target", "gold", "highlights", "ref", "text")
_NAMING_KEYS = ("id", "meeting", "decision")
_SPACED = bytes.maketrans(b"\v\f", b"  ")


@dataclass(frozen=True)
class Item:
    """A candidate or the references of one item, with the values of any keys that name it."""

    place: str
    texts: tuple[str, ...]
    names: dict[str, str] = field(default_factory=dict)


def read_aligned(
    candidates: Sequence[str | Path], references: Sequence[str | Path]
) -> tuple[list[list[Item]], list[list[str]]]:
    """Each system's candidates, and each item's references from all their files."""
    paths = [*candidates, *references]
    if paths.count("-") > 1:
        raise InputError("only one of the files can be standard input")
    files = [_read(path, _CANDIDATE_KEYS) for path in candidates]
    files += [_read(path, _REFERENCE_KEYS, single=len(files[0]) == 1) for path in references]
    # Blank last lines are items only as far as another file has something there.
    filled = [_filled(items) for items in files]
    size = max(*filled, 1)
    for path, items, length in zip(paths, files, filled, strict=True):
        if len(items) < size:
            raise InputError(
                f"the files differ in length: {paths[filled.index(size)]} has {size} items and {path} has "
                f"{length}; they must have one line or row for each item"
            )
    files = [items[:size] for items in files]
    for row in zip(*files, strict=True):
        _check_names(row)
    systems = files[: len(candidates)]
    for path, items in zip(candidates, systems, strict=True):
        for item in items:
            if len(item.texts) != 1:
                raise InputError(f"{item.place}: a candidate is one text, not a list of them")
        if empty := sum(not item.texts[0].strip() for item in items):
            notice(f"{path}: {empty} of {size} candidates are empty, and score 0")
    # A blank stands for "no further reference" when items have unequal numbers of them.
    rows = zip(*files[len(candidates) :], strict=True)
    return systems, [[t for item in row for t in item.texts if t.strip()] or [""] for row in rows]


def _filled(items: Sequence[Item]) -> int:
    """How many items there are before any blank last lines."""
    return max((n for n, item in enumerate(items, 1) if item.names or "".join(item.texts).strip()), default=0)


def _check_names(row: Sequence[Item]) -> None:
    for key in _NAMING_KEYS:
        named = [item for item in row if key in item.names]
        for item in named[1:]:
            # pandas writes 7 as 7.0 in a column that has a gap.
            if item.names[key].removesuffix(".0") != named[0].names[key].removesuffix(".0"):
                raise InputError(
                    f"{item.place}: its {key} is {item.names[key]!r} but that of {named[0].place} is "
                    f"{named[0].names[key]!r}; the files must be in the same order"
                )


def _read(path: str | Path, keys: Sequence[str], *, single: bool = False) -> list[Item]:
    """With `single`, one item is expected, so that one line's list of texts is its references."""
    # Decoding takes a form feed for a line's end, which would shift every later item.
    text = decode(read_bytes(path).translate(_SPACED), str(path), None)
    items = [_item(row, keys) for row in _rows(text, str(path), keys)]
    if not items:
        raise InputError(f"{path}: the file is empty")
    texts = [text for item in items for text in item.texts]
    if foreign := sum(any(map(str.isalpha, text)) and not ascii_words(text) for text in texts):
        notice(f"{path}: ROUGE reads only a-z and 0-9, so {foreign} of its texts count as empty")
    if single and re.fullmatch(r'\s*\[\s*".*\s*', text):
        return [Item(items[0].place, tuple(texts))]
    return items


def _rows(text: str, name: str, keys: Sequence[str]) -> list[Row]:
    suffix = Path(name).suffix.lower()
    if is_json(text, name):
        if suffix not in (".json", ".jsonl", ".ndjson") and text.lstrip().startswith("["):
            # A summary may itself open with a bracket.
            with suppress(InputError):
                return json_rows(text, name)
        else:
            return json_rows(text, name)
    known = (*keys, *_NAMING_KEYS)
    is_table = suffix in (".csv", ".tsv")
    # Under another name, a file is a table only if it opens as one: a line of text is no title.
    names = column_names(text if is_table else text.lstrip().partition("\n")[0], known)
    has_text = any(key in names for key in keys)
    is_header = len(names) > 1 and all(re.fullmatch(r"\w*", column) for column in names)
    if text.strip() and (is_table or (has_text and is_header)):
        if not has_text:
            raise InputError(
                f"{name}: its first row must name the column of texts, as one of {', '.join(keys)}; "
                "if each whole line is a text, end the file's name in .txt"
            )
        rows = table_rows(text, name, known)
        # Only in a table of one column can a blank line be an item.
        return [r for r in rows if len(names) == 1 or (isinstance(r.value, dict) and any(r.value.values()))]
    # str.splitlines would also break at U+2028.
    lines = text.removesuffix("\n").split("\n") if text else []
    return [Row(f"{name}, line {number}", line) for number, line in enumerate(lines, 1)]


def _item(row: Row, keys: Sequence[str]) -> Item:
    value, names = row.value, {}
    if isinstance(value, dict):
        names = {key: str(value[key]) for key in _NAMING_KEYS if value.get(key) not in (None, "")}
        key = next((key for key in keys if key in value), None)
        if key is None:
            raise InputError(f"{row.place}: no text: the object has none of the keys {', '.join(keys)}")
        value = value[key]
    texts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{row.place}: the text must be a string or a list of strings")
    return Item(row.place, tuple(texts), names)
