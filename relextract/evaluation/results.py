"""Results in the five formats of `relextract evaluate`, and the folder that they are written to."""

import csv
import io
import json
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from relextract.evaluation.tables import Table
from relextract.resources.atomic import write_atomically
from relextract.resources.errors import OutputError, check_choice

_SUFFIXES = {"markdown": "md", "latex": "tex", "csv": "csv", "json": "json"}
FORMATS = ("text", *_SUFFIXES)


class Results(ABC):
    """Figures that can be printed and saved."""

    @property
    @abstractmethod
    def signature(self) -> str:
        """One line that states the settings."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The rounded figures, for reading."""

    @abstractmethod
    def records(self) -> list[dict[str, Any]]:
        """The rows of the CSV, all with the same keys."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Every figure."""

    def render(self, format: str = "text") -> str:
        """The results as `text`, `markdown`, `latex`, `csv` or `json`."""
        check_choice("format", format, FORMATS)
        if format == "json":
            return json.dumps(self.to_json(), indent=2) + "\n"
        if format == "csv":
            records, stream = self.records(), io.StringIO()
            writer = csv.DictWriter(stream, list(records[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows({key: _cell(value) for key, value in record.items()} for record in records)
            return stream.getvalue()
        write, frame = {
            "text": (Table.to_text, "{}"),
            "markdown": (Table.to_markdown, "`{}`"),
            "latex": (Table.to_latex, "% {}"),
        }[format]
        signature = "".join(c for c in self.signature if c.isprintable() and c != "`")
        return "\n\n".join([*map(write, self.tables()), frame.format(signature)]) + "\n"

    def save(self, folder: str | Path) -> None:
        """Write `results.md`, `results.tex`, `results.csv` and `results.json`."""
        for format, suffix in _SUFFIXES.items():
            write_atomically(Path(folder) / f"results.{suffix}", self.render(format))

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def check_output_folder(folder: str | Path, corpus: str | Path | None) -> None:
    """Raise, before any long work, if results cannot go to `folder` or would land among the inputs."""
    try:
        target = Path(folder).resolve()
        existing = next(path for path in (target, *target.parents) if path.exists())
    except (OSError, RuntimeError) as error:
        raise OutputError(f"{folder}: cannot write: {error}") from error
    if not existing.is_dir():
        raise OutputError(f"{folder}: cannot write: {existing} is not a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise OutputError(f"{folder}: cannot write: permission denied")
    if corpus is None or corpus == "ami" or not Path(corpus).exists():
        return
    source = Path(corpus).resolve()
    if target.is_relative_to(source):
        raise OutputError(
            f"{folder}: results here would be read as part of the corpus; choose another folder"
        )
    if source.parent == target and (source.stem in ("results", "references") or source.suffix == ".jsonl"):
        raise OutputError(f"{folder}: results here could overwrite {corpus}; choose another folder")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    # A spreadsheet would run a series named "=..." as a formula.
    return (
        f"'{value}"
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        else value
    )
