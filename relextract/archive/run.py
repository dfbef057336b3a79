"""One run over files and folders."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Protocol

from relextract.archive.catalogue import Card
from relextract.archive.executors import outcomes_from
from relextract.archive.finished import FinishedMeetings
from relextract.archive.index import Index
from relextract.archive.inputs import Failure, failure, find_sources
from relextract.archive.shelf import Shelf
from relextract.archive.workers import outcomes
from relextract.corpora.meeting import Meeting
from relextract.records.decisions import MeetingDecisions
from relextract.records.review import as_reviewed
from relextract.records.spellings import Spellings, read_spellings, respelt
from relextract.report.formats import FORMATS, format_of, render, write_report
from relextract.report.fragment import to_fragment
from relextract.report.phrases import counted, one_line
from relextract.resources.cache import without_cache
from relextract.resources.errors import (
    InputError,
    OutputError,
    RelextractError,
    ResourceError,
    check_choice,
    notice,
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
    """The meetings that went through, and the files that did not.

    Meetings come oldest first, then those without a date in argument order.
    `reused` counts the meetings that were already finished in the cache. `spellings` are those
    that were applied, which `render` can give to the page's search.
    """

    meetings: tuple[MeetingDecisions, ...]
    failures: tuple[Failure, ...] = ()
    reused: int = 0
    spellings: Spellings = ()

    def __str__(self) -> str:
        return render(self.meetings)

    def _repr_html_(self) -> str:
        failed = "".join(f"<p>Left out: {escape(one_line(each.message))}</p>" for each in self.failures)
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
    detect: bool = False,
    quotes: bool = True,
    spellings: str | Path | None = None,
    executor: Executor | None = None,
) -> Archive:
    """Find the decisions of transcripts, and of those in folders. `-` is standard input.

    A file that fails is listed in the result's `failures`, and the rest go through. The report is
    written to `output` if any meeting did, in `format` or by the extension. The output path is
    checked and every file is read before a model loads.

    A meeting counts once, however many files hold it. A reviewed one is reported as it stands, unless
    `detect`. `spellings` names a file of the user's own. `quotes` is as for `relextract.report.render`.

    In place of `jobs`, any `concurrent.futures` `executor` may do the work. It is left running.
    Each of several `jobs` is a process with its own copy of the models, so a script must call this
    under `if __name__ == "__main__":`. Without `cache`, nothing derived from a transcript is kept.
    """
    check_jobs(jobs, executor)
    if format is not None:
        check_choice("format", format, FORMATS)
    spelt = () if spellings is None else read_spellings(spellings)
    sources, empty = find_sources([paths] if isinstance(paths, str | Path) else paths, besides=spellings)
    if output is not None:
        check_output(output, sources if spellings is None else [*sources, spellings])
        format = format or format_of(output)
    with nullcontext() if cache else without_cache():
        shelf = Shelf(sources, layout, encoding)
        meetings = shelf.meetings(shelf.cards)
        if not detect and (reviewed := [card.source for card, meeting in meetings if meeting.review]):
            those = reviewed[0] if len(reviewed) == 1 else counted(len(reviewed), "meeting")
            notice(f"{those}: reported as reviewed; --detect looks afresh")
        done, failed, reused = summarize_meetings(meetings, summarizer, jobs, executor, cache, detect)
    results = tuple(respelt(result, spelt) for _, result in done)
    if output is not None and results:
        write_report(results, output, format=format, quotes=quotes, spellings=spelt)
    return Archive(results, (*empty, *shelf.failures, *failed), reused, spelt)


def check_jobs(jobs: int, executor: Executor | None) -> None:
    if jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    if jobs > 1 and executor is not None:
        raise InputError("give jobs or an executor, not both")


def _shipped() -> MeetingSummarizer:
    from relextract.pipeline import Summarizer

    return Summarizer()


def summarize_meetings(
    meetings: Sequence[tuple[Card, Meeting]],
    summarizer: MeetingSummarizer | None,
    jobs: int,
    executor: Executor | None,
    cache: bool,
    detect: bool,
) -> tuple[list[tuple[Card, MeetingDecisions]], list[Failure], int]:
    """The results in order, the failures, and how many results were cached. The results are indexed."""
    results = {n: as_reviewed(m) for n, (_, m) in enumerate(meetings) if m.review and not detect}
    waiting = {n: meeting for n, (_, meeting) in enumerate(meetings) if n not in results}
    failures, reused = {}, 0
    if waiting:
        summarizer = summarizer or _shipped()
        finished = FinishedMeetings(summarizer.fingerprint)
        for n, meeting in list(waiting.items()):
            if result := finished.get(meeting):
                # The summarizer said so on the first run, but does not see a finished meeting again.
                warn_unless_english(waiting.pop(n))
                results[n], reused = result, reused + 1
        arriving = (
            outcomes(summarizer, waiting, jobs, cache)
            if executor is None
            else outcomes_from(executor, summarizer, waiting, cache)
        )
        with closing(arriving):
            for n, outcome in progress(arriving, "Meetings", len(waiting)) if len(waiting) > 1 else arriving:
                card, meeting = meetings[n]
                if isinstance(outcome, ResourceError | OutputError):
                    raise outcome  # A model that cannot be fetched or stored would fail every other meeting.
                if isinstance(outcome, RelextractError):
                    failures[n] = failure(card.source, outcome)
                else:
                    finished.put(meeting, outcome)
                    results[n] = replace(outcome, meeting=meeting)
    done = [(meetings[n][0], results[n]) for n in sorted(results)]
    if cache:
        # A search finds what the reviewer left, whatever a fresh look has found since.
        Index().put([(card, result) for card, result in done if not (detect and result.meeting.review)])
    return done, [failures[n] for n in sorted(failures)], reused
