"""Summarizes an archive into one log, and compares the CPU time of that with that of `relextract search`.

python benchmarks/archive.py meetings.zip FOLDER [--meetings N] [--jobs N] [--stand-in]

FOLDER gets the transcripts, `log.html` and a cache of its own, which starts with only the downloaded models.
Run the same command again to go on after an interruption. Needs Unix.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path

from relextract.archive import prefetch, summarize_archive
from relextract.archive.run import MeetingSummarizer
from relextract.corpora import Meeting
from relextract.evaluation.finding_baselines import keyword_picks, random_picks
from relextract.pipeline import Decision, MeetingDecisions, Summarizer
from relextract.resources.cache import CACHE_VARIABLE, DERIVED, cache_root

REPEATS = 3
SEARCHES = ("68000", "budget", "motion carries", "--open")


@dataclass
class Timed:
    """Notes each meeting's CPU time as it finishes, so that an interrupted run still counts."""

    summarizer: MeetingSummarizer
    ledger: Path

    @property
    def fingerprint(self) -> str:
        return self.summarizer.fingerprint

    def __call__(self, meeting: Meeting) -> MeetingDecisions:
        start = time.process_time()
        result = self.summarizer(meeting)
        with self.ledger.open("a", encoding="utf-8") as file:
            print(json.dumps([meeting.id, time.process_time() - start]), file=file)
        return result

    def times(self) -> list[tuple[str, float]]:
        self.ledger.touch()
        return list(map(json.loads, self.ledger.read_text(encoding="utf-8").splitlines()))


class StandIn:
    """Lists up to ten utterances of a meeting, so that a log of any size can be timed without the models."""

    fingerprint = "stand-in"

    def __call__(self, meeting: Meeting) -> MeetingDecisions:
        picks = meeting.select(u.id for u in (*keyword_picks(meeting), *random_picks(meeting, 0)))
        return MeetingDecisions.of(meeting, [Decision(u.text, 0.5, u, (u,)) for u in picks])


def cpu_so_far() -> float:
    """Of this process and of those that it has waited for."""
    return sum(os.times()[:4])


def unpack(source: Path, number: int | None, folder: Path) -> list[str]:
    with zipfile.ZipFile(source) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".vtt"))
        number = min(number or len(names), len(names))
        return [archive.extract(names[n * len(names) // number], folder) for n in range(number)]


def use_cache(cache: Path) -> None:
    """Moves to a cache that shares only the downloads with the user's."""
    cache.mkdir(parents=True, exist_ok=True)
    for folder in cache_root().iterdir():
        if folder.name != DERIVED and not (cache / folder.name).exists():
            (cache / folder.name).symlink_to(folder.resolve())
    os.environ[CACHE_VARIABLE] = str(cache)


def summarize(timed: Timed, meetings: Path, log: Path, jobs: int) -> float:
    """CPU seconds: of every meeting, whenever it ran, and of reading the files and writing the log once."""
    earlier, start = len(timed.times()), cpu_so_far()
    archive = summarize_archive(meetings, summarizer=timed, output=log, jobs=jobs)
    if archive.failures:
        sys.exit("\n".join(failure.message for failure in archive.failures))
    times = timed.times()
    around = cpu_so_far() - start - sum(seconds for _, seconds in times[earlier:])
    cpu, results = around + sum(dict(times).values()), archive.meetings
    words = sum(len(u.text.split()) for result in results for u in result.meeting.utterances)
    items = sum(len(result.items) for result in results)
    print(
        f"{len(results)} meetings, {words:,} words, {items:,} items; {log}: {log.stat().st_size / 1e6:.1f} MB"
    )
    print(f"{'summarize':22} {cpu:8.1f} CPU-s, {3600 * len(results) / cpu:.0f} meetings a core-hour")
    return cpu


def search(words: str, meetings: Path) -> tuple[float, int]:
    """The CPU seconds of a whole process, and its hits."""
    start, command = cpu_so_far(), [sys.executable, "-m", "relextract", "search", words, meetings]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace"))
    return cpu_so_far() - start, done.stdout.count(b"\n")


def measure(summarizer: MeetingSummarizer, source: Path, folder: Path, number: int | None, jobs: int) -> None:
    meetings = folder / f"meetings-{number or 'all'}"
    unpack(source, number, meetings)
    # Other code or weights start afresh: parses that an earlier run left would flatter them.
    run = folder / f"run-{number or 'all'}-{summarizer.fingerprint[:8]}"
    use_cache(run / "cache")
    cpu = summarize(Timed(summarizer, run / "cpu.jsonl"), meetings, folder / "log.html", jobs)
    for words in SEARCHES:
        used, hits = map(
            statistics.median, zip(*(search(words, meetings) for _ in range(REPEATS)), strict=True)
        )
        print(f"search {words:15} {used:8.2f} CPU-s, {cpu / used:.0f} times less, {hits:,} hits")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("source", type=Path, help="a zip of WebVTT files")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--meetings", type=int, help="only this many, spread evenly over the zip")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--stand-in", action="store_true", help="list utterances without the models")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    warnings.formatwarning = lambda message, *_: f"note: {message}\n"
    prefetch()
    summarizer = StandIn() if options.stand_in else Summarizer()
    measure(summarizer, options.source, options.folder, options.meetings, options.jobs)


if __name__ == "__main__":
    main()
