"""Results in the five formats of `evaluate` and `ablate`, and the folder that they are written to."""

import csv
import io
import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from relextract.evaluation.result_folder import write_results
from relextract.resources.errors import check_choice
from relextract.resources.tables import Table

_SUFFIXES = {"markdown": "md", "latex": "tex", "csv": "csv", "json": "json"}
FORMATS = ("text", *_SUFFIXES)
RESULT_FILES = (*(f"results.{suffix}" for suffix in _SUFFIXES.values()), "references.txt", "documents.jsonl")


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
        """Write `results.md`, `results.tex`, `results.csv` and `results.json`.

        A file of such a name that is not as relextract wrote it is kept as NAME.bak, with a notice.
        """
        write_results(folder, self._files(Path(folder)))

    def _files(self, folder: Path) -> dict[str, str]:
        return {f"results.{suffix}": self.render(format) for format, suffix in _SUFFIXES.items()}

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    if not isinstance(value, str):
        return value
    # A series' name must not drive the terminal, nor run as a formula in a spreadsheet.
    text = "".join(character if character.isprintable() else " " for character in value)
    return f"'{text}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else text
