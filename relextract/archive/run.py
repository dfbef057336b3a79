"""One run over files and folders."""

from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Protocol

from relextract.archive.finished import FinishedMeetings
from relextract.archive.inputs import Failure, failure, find_sources, read_sources
from relextract.archive.workers import outcomes
from relextract.corpora.meeting import Meeting
from relextract.records.decisions import MeetingDecisions
from relextract.report.formats import FORMATS, format_of, render, write_report
from relextract.report.fragment import to_fragment
from relextract.resources.cache import without_cache
from relextract.resources.errors import (
    InputError,
    OutputError,
    RelextractError,
    ResourceError,
    check_choice,
)
from relextract.resources.outputs import check_output
from relextract.resources.progress import progress
from relextract.text.language import warn_unless_english


class MeetingSummarizer(Protocol):
    """What an archive needs of `relextract.pipeline.Summarizer`. With several jobs, it must pickle."""

    @property
    def fingerprint(self) -> str:
        """Differs whenever the same meeting could get other decisions."""

    def __call__(self, meeting: Meeting) -> MeetingDecisions: ...


@dataclass(frozen=True)
class Archive:
    """The meetings that went through, in argument order, and the files that did not.

    `reused` counts the meetings that were already finished in the cache.
    """

    meetings: tuple[MeetingDecisions, ...]
    failures: tuple[Failure, ...] = ()
    reused: int = 0

    def __str__(self) -> str:
        return render(self.meetings)

    def _repr_html_(self) -> str:
        failed = "".join(f"<p>Left out: {escape(each.message)}</p>" for each in self.failures)
        return failed + to_fragment(self.meetings)


def summarize_archive(
    paths: str | Path | Iterable[str | Path],
    *,
    summarizer: MeetingSummarizer | None = None,
    output: str | Path | None = None,
    format: str | None = None,
    jobs: int = 1,
    cache: bool = True,
    layout: str | None = None,
    encoding: str | None = None,
) -> Archive:
    """Find the decisions of transcripts, and of those in folders. `-` is standard input.

    A file that fails is listed in the result's `failures`, and the rest go through. The report is
    written to `output` if any meeting did, in `format` or by the extension. The output path is
    checked and every file is read before a model loads.

    Each of several `jobs` is a process with its own copy of the models, so a script must call this
    under `if __name__ == "__main__":`. Without `cache`, nothing derived from a transcript is kept.
    """
    if jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    if format is not None:
        check_choice("format", format, FORMATS)
    sources, empty = find_sources([paths] if isinstance(paths, str | Path) else paths)
    if output is not None:
        check_output(output, sources)
        format = format or format_of(output)
    with nullcontext() if cache else without_cache():
        meetings, unread = read_sources(sources, layout, encoding)
        done = _summarize(meetings, summarizer or _shipped(), jobs, cache) if meetings else Archive(())
    if output is not None and done.meetings:
        write_report(done.meetings, output, format=format)
    return Archive(done.meetings, (*empty, *unread, *done.failures), done.reused)


def _shipped() -> MeetingSummarizer:
    from relextract.pipeline import Summarizer

    return Summarizer()


def _summarize(
    meetings: Sequence[tuple[str, Meeting]], summarizer: MeetingSummarizer, jobs: int, cache: bool
) -> Archive:
    finished = FinishedMeetings(summarizer.fingerprint)
    results = {n: result for n, (_, meeting) in enumerate(meetings) if (result := finished.get(meeting))}
    waiting = {n: meeting for n, (_, meeting) in enumerate(meetings) if n not in results}
    for result in results.values():
        # The summarizer said so on the first run, but does not see a finished meeting again.
        warn_unless_english(result.meeting)
    failures = {}
    with closing(outcomes(summarizer, waiting, jobs, cache)) as arriving:
        for n, outcome in progress(arriving, "Meetings", len(waiting)) if len(waiting) > 1 else arriving:
            source, meeting = meetings[n]
            if isinstance(outcome, ResourceError | OutputError):
                raise outcome  # A model that cannot be fetched or stored would fail every other meeting too.
            if isinstance(outcome, RelextractError):
                failures[n] = failure(source, outcome)
            else:
                finished.put(meeting, outcome)
                results[n] = replace(outcome, meeting=meeting)
    return Archive(
        tuple(results[n] for n in sorted(results)),
        tuple(failures[n] for n in sorted(failures)),
        reused=len(meetings) - len(waiting),
    )
