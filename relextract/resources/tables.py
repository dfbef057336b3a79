"""One table of strings, written as terminal text, Markdown or LaTeX."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

_LATEX_SPECIALS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
}
_TEXT_WIDTH = 110


@dataclass(frozen=True)
class Table:
    """The first column names the rows; the others hold figures. `notes` go underneath."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def to_text(self) -> str:
        lines = columns([self.header, *self.rows])
        lines.insert(1, "-" * len(lines[0]))
        notes = [textwrap.fill(_printable(note), _TEXT_WIDTH, break_long_words=False) for note in self.notes]
        return "\n".join([_printable(self.title), "", *lines, *([""] if notes else []), *notes])

    def to_markdown(self) -> str:
        rule = ["---", *["---:"] * (len(self.header) - 1)]
        escaped = [[_markdown(cell) for cell in row] for row in (self.header, rule, *self.rows)]
        lines = "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)
        return "\n\n".join([f"**{_markdown(self.title)}**", lines, *map(_markdown, self.notes)])

    def to_latex(self) -> str:
        """A `table` environment that needs no package."""
        escaped = [[_latex(cell) for cell in row] for row in (self.header, *self.rows)]
        header, *rows = (" & ".join(cells) + r" \\" for cells in _aligned(escaped))
        return "\n".join(
            [
                r"\begin{table}",
                r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
                rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
                *(r"\hline", header, r"\hline", *rows, r"\hline"),
                r"\end{tabular}",
                rf"\caption{{{_latex(' '.join([self.title + '.', *self.notes]))}}}",
                r"\end{table}",
            ]
        )


def percent(share: float | None) -> str:
    """A share from 0 to 1 as a cell."""
    return "-" if share is None else f"{100 * share:.1f}"


def columns(rows: Sequence[Sequence[str]], *, left: int = 1) -> list[str]:
    """Lines for a terminal. The first `left` columns are flush left, and the others flush right."""
    return ["  ".join(cells).rstrip() for cells in _aligned(rows, left)]


def _aligned(rows: Sequence[Sequence[str]], left: int = 1) -> list[list[str]]:
    cells = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        [*map(str.ljust, row[:left], widths), *map(str.rjust, row[left:], widths[left:])] for row in cells
    ]


def _printable(text: str) -> str:
    # Titles quote the names of users' folders.
    return "".join(character if character.isprintable() else " " for character in text)


def _markdown(text: str) -> str:
    # The "<" of "<.001" cannot open a tag.
    return re.sub(r"([\\`*_\[\]|&]|<(?!\.))", r"\\\1", _printable(text))


def _latex(text: str) -> str:
    return "".join(_LATEX_SPECIALS.get(character, character) for character in _printable(text))
