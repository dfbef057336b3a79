"""Builds the wheel, checks what it holds, and runs both main commands from it outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ("relextract", "corpora", "constraints", "community")
MOST_SHIPPED_BYTES = 60 * 10**6


def tracked_files() -> list[str]:
    listing = subprocess.run(["git", "ls-files"], cwd=ROOT, check=True, capture_output=True, text=True)
    return listing.stdout.splitlines()


def build(scratch: Path) -> Path:
    """From a copy of the tracked files, so that nothing stale or untracked can make the wheel whole."""
    for name in tracked_files():
        (scratch / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, scratch / "source" / name)
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch]
    subprocess.run([*command, scratch / "source"], check=True)
    return next(scratch.glob("relextract-*.whl"))


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        sizes = {
            entry.filename: entry.file_size
            for entry in archive.infolist()
            if ".dist-info/" not in entry.filename
        }
    sources = [name for name in tracked_files() if name.startswith(tuple(f"{s}/" for s in SOURCES))]
    expected = {name if name.startswith("relextract/") else f"relextract/{name}" for name in sources}
    if difference := expected ^ set(sizes):
        sys.exit(f"The wheel and the source folders differ in: {sorted(difference)}")
    if sum(size for name, size in sizes.items() if "/shipped/" in name) > MOST_SHIPPED_BYTES:
        sys.exit("The shipped weights exceed 60 MB")


def check_commands(wheel: Path, scratch: Path) -> None:
    site = scratch / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True
    )

    def python(*arguments: str | Path) -> str:
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=scratch, env=environment, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    if not python("-c", "import relextract.corpora as c; print(c.__file__)").startswith(str(site)):
        sys.exit("The checkout was imported in place of the wheel")
    if "ROUGE" not in python("-m", "relextract", "fit", "--relations", "10"):
        sys.exit("fit printed no scores")
    report = python("-m", "relextract", "summarize", ROOT / "tests/samples/teams.vtt", "--format", "json")
    if not json.loads(report)["meetings"][0]["decisions"]:
        sys.exit("summarize found no decisions")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        built = build(Path(folder))
        check_contents(built)
        check_commands(built, Path(folder).resolve())
    print("The wheel is whole, and fit and summarize run from it.")
