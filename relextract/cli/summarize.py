"""`relextract summarize`."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from relextract.cli.archives import in_colour, reading_options, show, tell
from relextract.cli.llm import llm_options
from relextract.llm import LanguageModel
from relextract.records.decisions import MeetingDecisions
from relextract.records.spellings import Spellings
from relextract.report import FORMATS, render
from relextract.report.phrases import counted, tally
from relextract.report.terminal import to_text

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
@click.option("--detect", is_flag=True, help="Look afresh at a reviewed meeting, whatever its reviewer left.")
@click.option("--no-quotes", is_flag=True, help="Leave the quotes out, as for minutes to post.")
@click.option("--cluster", metavar="ADDRESS", help="Send the transcripts to this Dask scheduler's workers.")
@llm_options
@reading_options
def command(
    paths: tuple[str, ...],
    format: str | None,
    output: str | None,
    model: Path | None,
    min_confidence: float | None,
    procedure: bool,
    detect: bool,
    no_quotes: bool,
    cluster: str | None,
    llm: LanguageModel | None,
    spellings: str | None,
    jobs: int,
    layout: str | None,
    encoding: str | None,
    no_cache: bool,
) -> None:
    """List the decisions of meeting transcripts.

    Adopted, rejected and deferred matters and actions each come with their time, speaker and quote.
    A file saved from the page is reported as its reviewer left it. Folders are searched for
    transcripts, and "-" reads standard input. Several meetings make one log. A file that cannot be
    read is named, the rest go through, and the exit status is 1. Finished meetings are cached, so
    an interrupted run resumes: see `relextract cache`.

    \b
    Examples:
      relextract summarize meeting.vtt
      relextract summarize meeting.docx -o decisions.html
      relextract summarize meeting.vtt --format markdown --min-confidence 0.7
      relextract summarize meeting.labelled.json --no-quotes -o minutes.md
      relextract summarize meeting.vtt --llm llama3.1:8b
      relextract summarize calls/ --jobs 2 -o log.html
      cat notes.txt | relextract summarize - --format json
    """
    from relextract.archive import dask_executor, summarize_archive
    from relextract.pipeline import Summarizer
    from relextract.resources.outputs import check_output

    output = None if output == "-" else output
    if output is not None and model is not None:
        check_output(output, _model_files(model))
    if cluster is not None and jobs > 1:
        raise click.UsageError("give --jobs or --cluster, not both")
    with nullcontext() if cluster is None else dask_executor(cluster) as executor:
        archive = summarize_archive(
            paths,
            summarizer=Summarizer(model=model, min_confidence=min_confidence, procedure=procedure, llm=llm),
            output=output,
            format=format,
            jobs=jobs,
            cache=not no_cache,
            layout=layout,
            encoding=encoding,
            detect=detect,
            quotes=not no_quotes,
            spellings=spellings,
            executor=executor,
        )
    results = archive.meetings
    try:
        if results and output is None:
            _print(results, format or "text", not no_quotes, archive.spellings)
    finally:
        # After the report, which would scroll them out of sight.
        for failure in archive.failures:
            tell(f"error: {failure.message}")
    # CSV has no place to say that a meeting decided nothing.
    if results and (output is not None or archive.failures or format == "csv"):
        tell(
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


def _print(results: Sequence[MeetingDecisions], format: str, quotes: bool, spellings: Spellings) -> None:
    if format == "text" and sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, _WIDEST_LINE)
        show(to_text(results, quoting=quotes, colour=in_colour(), width=width))
    else:
        show(render(results, format, quotes=quotes, spellings=spellings))
