"""`relextract convert`: print a transcript as it was read."""

from pathlib import Path

import click

from relextract.corpora.labelled import format_meeting
from relextract.corpora.transcripts import LAYOUTS, read_transcript
from relextract.resources.atomic import write_atomically
from relextract.resources.outputs import check_output


@click.command("convert")
@click.argument("file")
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    help="Read as this layout, not the detected one.",
)
@click.option("--encoding", metavar="NAME", help="Decode as this, such as cp1250 or shift_jis.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write here, not to standard output.")
def command(file: str, layout: str | None, encoding: str | None, output: Path | None) -> None:
    """Print a transcript as it was read: JSON, one sentence an utterance.

    FILE is WebVTT, SRT, SBV, Word, text, Markdown, CSV, TSV or a speech recogniser's JSON;
    - is standard input. The output can be corrected or labelled, and given to any command.

    \b
    Examples:
      relextract convert meeting.vtt
      relextract convert notes.txt --encoding cp1250 -o notes.json
      cat call.srt | relextract convert -
    """
    if output is not None and str(output) != "-":
        check_output(output, [file])
    text = format_meeting(read_transcript(file, layout=layout, encoding=encoding))
    if output is None or str(output) == "-":
        click.echo(text, nl=False)
    else:
        write_atomically(output, text)
