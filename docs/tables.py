"""Rewrites the manual's tables from what their commands print: python docs/tables.py [NAME...]

A table stands between `<!-- output NAME: COMMAND -->` and `<!-- end of output -->`. Commands name corpora
by their file names, which are looked for under the folder `$RELEXTRACT_DATA`, by default `../shared`.
A command that ends in `# tables 1 3` keeps those Markdown tables, without their notes, and its signature.
"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Collection
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"(<!-- output ([\w-]+): (.+?) -->\n).*?(<!-- end of output -->)", re.DOTALL)
_COPIES = {"ami": "ami_public_manual_1.6.2.zip", "ICSI_plus_NXT.zip": "icsi_bmr_bro.zip"}


def run(command: str) -> str:
    """What the command prints, in a fence unless it is a Markdown table."""
    data = Path(os.environ.get("RELEXTRACT_DATA", ROOT.parent / "shared"))
    files = {path.name: str(path) for path in data.glob("*/*.zip")}
    given = shlex.split(command, comments=True)
    program, *words = (files.get(word) or files.get(_COPIES.get(word, ""), word) for word in given)
    start = [sys.executable, *(["-m", "relextract"] if program == "relextract" else [])]
    printed = subprocess.run([*start, *words], cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return printed.stdout if "| ---" in printed.stdout else f"```text\n{printed.stdout}```\n"


def chosen(command: str, printed: str) -> str:
    """The part of a command's output that its comment asks for."""
    if not (numbers := command.partition(" # tables ")[2].split()):
        return printed
    tables = re.findall(r"^\*\*.*\n\n(?:\|.*\n)+", printed, re.MULTILINE)
    signature = re.findall(r"^`.*`\n", printed, re.MULTILINE)
    return "\n".join([*(tables[int(number) - 1] for number in numbers), *signature])


def rewritten(page: str, names: Collection[str], run: Callable[[str], str] = run) -> str:
    """The page with fresh output in the named blocks, or in all."""
    return BLOCK.sub(
        lambda b: b[1] + chosen(b[3], run(b[3])) + b[4] if not names or b[2] in names else b[0], page
    )


if __name__ == "__main__":
    pages = {path: path.read_text(encoding="utf-8") for path in sorted((ROOT / "docs").glob("*.md"))}
    known = {block[2] for page in pages.values() for block in BLOCK.finditer(page)}
    if unknown := set(sys.argv[1:]) - known:
        sys.exit(f"no table is named {', '.join(unknown)}; choose from {', '.join(sorted(known))}")
    for path, page in pages.items():
        path.write_text(rewritten(page, sys.argv[1:]), encoding="utf-8")
