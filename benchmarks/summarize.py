"""Times `relextract summarize` as a whole process, against release 1.0.0. Run it in a git clone, on Unix.

python benchmarks/summarize.py zoom_calls.zip

The meeting is the call nearest to an hour. Ten times the meeting is ten different such calls end to end.
Models are on disk, and nothing derived from the transcripts is cached.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from relextract.corpora import Meeting, Utterance, load_corpus
from relextract.corpora.labelled import format_meeting

REPEATS = 3
RELEASE = "08ec30e"


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s  {self.cpu_seconds:6.1f} CPU-s  {self.gigabytes:.2f} GB"


def install_release(folder: Path) -> Path:
    """A folder in which `python -m relextract` is the release."""
    repository = Path(__file__).resolve().parents[1]
    subprocess.run(["git", "clone", "-q", repository, folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "-q", RELEASE], check=True)
    for part in ("corpora", "constraints", "community"):
        (folder / part).rename(folder / "relextract" / part)
    return folder


def run(folder: Path, *arguments: str | Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    resident = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, resident / 1e9)


def length(meeting: Meeting) -> float:
    return (meeting.utterances[-1].end or 0) - (meeting.utterances[0].start or 0)


def end_to_end(meetings: list[Meeting]) -> Meeting:
    utterances: list[Utterance] = []
    for meeting in meetings:
        shift = (utterances[-1].end or 0) if utterances else 0
        utterances += [
            replace(u, id=f"{meeting.id}.{u.id}", start=(u.start or 0) + shift, end=(u.end or 0) + shift)
            for u in meeting.utterances
        ]
    return Meeting("ten calls", tuple(utterances))


def main(corpus: str, folder: Path) -> None:
    calls = sorted(
        (m.unannotated() for m in load_corpus(corpus).meetings), key=lambda m: abs(length(m) - 3600)
    )
    one, ten, report = folder / "one.json", folder / "ten.json", folder / "report.json"
    words = []
    for path, meeting in ((one, calls[0]), (ten, end_to_end(calls[:10]))):
        path.write_text(format_meeting(meeting), encoding="utf-8")
        words.append(sum(len(utterance.text.split()) for utterance in meeting.utterances))
    summarize = ("-m", "relextract", "summarize", "--no-cache", "-o", report)

    # One untimed run of each fetches its models and fills the disk cache.
    folders = install_release(folder / "old"), folder
    _, *pairs = ([run(where, *summarize, one) for where in folders] for _ in range(REPEATS + 1))
    old, ours = (sorted(costs)[REPEATS // 2] for costs in zip(*pairs, strict=True))
    long = run(folder, *summarize, ten)
    last = json.loads(report.read_bytes())["meetings"][0]["decisions"][-1]["anchor"]["start"]

    print(f"release 1.0.0,  {words[0]:6} words {old}")
    print(f"summarize,      {words[0]:6} words {ours}  {ours.seconds / old.seconds:.2f} x 1.0.0")
    print(f"summarize,      {words[1]:6} words {long}  {long.seconds / ours.seconds:.2f} x one hour")
    print(f"the last decision of the ten calls is in hour {last / 3600:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
