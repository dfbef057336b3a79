"""Times `relextract summarize` on an archive, and then `relextract search` on it, as whole processes.

python benchmarks/archive.py meetings.zip [NUMBER_OF_MEETINGS]

The meetings are spread evenly over the zip's WebVTT files; without a number, all are used. Models are on
disk, and nothing derived from the transcripts is cached at the start. The user's cache is left alone.
Needs Unix.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from relextract.resources.cache import CACHE_VARIABLE, DERIVED, cache_root

REPEATS = 3
SEARCHES = (["68000"], ["budget"], ["motion carries"], ["--open"])


def run(*arguments: str | Path) -> tuple[float, float, int]:
    """Seconds, CPU seconds, and the lines printed."""
    start, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, "-m", "relextract", *arguments], capture_output=True, check=False)
    seconds, after = time.perf_counter() - start, os.times()
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace"))
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, used, done.stdout.count(b"\n")


def unpack(source: str, number: int | None, folder: Path) -> list[str]:
    with zipfile.ZipFile(source) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".vtt"))
        number = min(number or len(names), len(names))
        return [archive.extract(names[n * len(names) // number], folder) for n in range(number)]


def borrow_downloads(cache: Path) -> None:
    """Moves the cache to an empty one that has only links to the downloads."""
    cache.mkdir()
    for folder in cache_root().iterdir():
        if folder.name != DERIVED:
            (cache / folder.name).symlink_to(folder.resolve())
    os.environ[CACHE_VARIABLE] = str(cache)


def main(source: str, number: int | None, scratch: Path) -> None:
    folder, log = scratch / "meetings", scratch / "log.html"
    files = unpack(source, number, folder)
    os.environ["OMP_NUM_THREADS"] = "1"
    run("summarize", "--no-cache", files[0])  # Fetches the models, and fills the disk cache.
    borrow_downloads(scratch / "cache")

    seconds, cpu, _ = run("summarize", folder, "-o", log)
    print(f"{len(files)} meetings, in a log of {log.stat().st_size / 1e6:.1f} MB")
    print(f"{'summarize':22} {seconds:7.1f} s {cpu:7.1f} CPU-s  {3600 * len(files) / cpu:.0f} meetings a core-hour")
    for words in SEARCHES:
        runs = [run("search", *words, folder) for _ in range(REPEATS)]
        taken, used, hits = map(statistics.median, zip(*runs, strict=True))
        label = f"search {words[0]}"
        print(f"{label:22} {taken:7.2f} s {used:7.2f} CPU-s  {cpu / used:.0f} times less CPU, {hits:,} hits")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else None, Path(temporary))
