"""The options and the printing that `summarize` and `search` share."""

import os
import sys
from collections.abc import Callable

import click

from relextract.corpora.transcripts import LAYOUTS
from relextract.report.phrases import one_line
from relextract.resources.errors import OutputError

_OPTIONS = (
    click.option(
        "--spellings",
        type=click.Path(readable=False),
        help="Your own spellings of names and jargon, in lines like: cooper netties -> Kubernetes",
    ),
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        default=1,
        help="Meetings to work on at once. Each job holds its own copy of the models.",
    ),
    click.option(
        "--layout", type=click.Choice(LAYOUTS), help="The files' layout, if it is detected wrongly."
    ),
    click.option("--encoding", metavar="NAME", help="The files' encoding, if it is detected wrongly."),
    click.option(
        "--no-cache", is_flag=True, help="Neither keep nor reuse anything derived from transcripts."
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def tell(message: str) -> None:
    click.echo(f"relextract: {one_line(message)}", err=True)


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(report: str) -> None:
    try:
        # As bytes, so that a redirected report equals the file that -o writes on every system.
        click.echo(report if sys.stdout.isatty() else report.encode(errors="replace"), nl=False)
    except BrokenPipeError:
        raise  # The reader has seen enough, as `head` does, and click ends quietly.
    except OSError as error:
        # Python would try the unwritten rest again as it exits, and print that error too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OutputError(f"standard output: cannot write: {error.strerror or error}") from error
