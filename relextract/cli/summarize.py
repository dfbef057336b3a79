"""`relextract summarize`."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from relextract.corpora.transcripts import LAYOUTS
from relextract.records.decisions import MeetingDecisions
from relextract.report import FORMATS, render
from relextract.report.phrases import counted, one_line, tally
from relextract.report.terminal import to_text
from relextract.resources.errors import OutputError

_WIDEST_LINE = 110


@click.command("summarize")
@click.argument(
    "paths", metavar="FILE_OR_FOLDER...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option(
    "--format", type=click.Choice(FORMATS), help="Left out, it follows the extension of -o, or is text."
)
@click.option("-o", "--output", type=click.Path(readable=False), help="Write the report to this file.")
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A relation model saved by `relextract fit`, in place of the shipped one.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="Leave out decisions below this confidence. Lower finds more, and more that are wrong.",
)
@click.option("--procedure", is_flag=True, help="Also list procedure, such as approving the agenda.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    default=1,
    help="Meetings to work on at once. Each job holds its own copy of the models.",
)
@click.option("--layout", type=click.Choice(LAYOUTS), help="The files' layout, if it is detected wrongly.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, if it is detected wrongly.")
@click.option("--no-cache", is_flag=True, help="Neither keep nor reuse anything derived from transcripts.")
def command(
    paths: tuple[str, ...],
    format: str | None,
    output: str | None,
    model: Path | None,
    min_confidence: float | None,
    procedure: bool,
    jobs: int,
    layout: str | None,
    encoding: str | None,
    no_cache: bool,
) -> None:
    """List the decisions of meeting transcripts.

    Each decision comes with its time, speaker and supporting quote. Folders are searched for
    transcripts, and "-" reads standard input. Several meetings make one log. A file that cannot be
    read is named, the rest go through, and the exit status is 1. Finished meetings are cached, so
    an interrupted run resumes: see `relextract cache`.

    \b
    Examples:
      relextract summarize meeting.vtt
      relextract summarize meeting.docx -o decisions.html
      relextract summarize meeting.vtt --format markdown --min-confidence 0.7
      relextract summarize calls/ --jobs 2 -o log.html
      cat notes.txt | relextract summarize - --format json
    """
    from relextract.archive import summarize_archive
    from relextract.pipeline import Summarizer
    from relextract.resources.outputs import check_output

    output = None if output == "-" else output
    if output is not None and model is not None:
        check_output(output, _model_files(model))
    archive = summarize_archive(
        paths,
        summarizer=Summarizer(model=model, min_confidence=min_confidence, procedure=procedure),
        output=output,
        format=format,
        jobs=jobs,
        cache=not no_cache,
        layout=layout,
        encoding=encoding,
    )
    results = archive.meetings
    try:
        if results and output is None:
            _print(results, format or "text")
    finally:
        # After the report, which would scroll them out of sight.
        for failure in archive.failures:
            _tell(f"error: {failure.message}")
    # CSV has no place to say that a meeting decided nothing.
    if results and (output is not None or archive.failures or format == "csv"):
        _tell(
            f"{tally(results)} in {counted(len(results), 'meeting')}"
            + (f" ({archive.reused} from the cache)" if archive.reused else "")
            + (f", written to {output}" if output is not None else "")
            + (f"; {counted(len(archive.failures), 'input')} failed" if archive.failures else "")
        )
    if archive.failures:
        sys.exit(1)


def _model_files(folder: Path) -> list[Path]:
    """Each saved model is a `<kind>.json` beside its `<kind>.<digest>.safetensors`."""
    weights = list(folder.glob("*.safetensors"))
    return weights + [folder / f"{file.name.partition('.')[0]}.json" for file in weights]


def _tell(message: str) -> None:
    click.echo(f"relextract: {one_line(message)}", err=True)


def _print(results: Sequence[MeetingDecisions], format: str) -> None:
    report: str | bytes
    if not sys.stdout.isatty():
        # As bytes, so that a redirected report equals the file that -o writes on every system.
        report = render(results, format).encode(errors="replace")
    elif format == "text":
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        report = to_text(results, colour=colour, width=min(shutil.get_terminal_size().columns, _WIDEST_LINE))
    else:
        report = render(results, format)
    try:
        click.echo(report, nl=False)
    except BrokenPipeError:
        raise  # The reader has seen enough, as `head` does, and click ends quietly.
    except OSError as error:
        # Python would try the unwritten rest again as it exits, and print that error too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OutputError(f"standard output: cannot write: {error.strerror or error}") from error
