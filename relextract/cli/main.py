"""The `relextract` command: finds subcommands, and turns errors and notices into plain lines."""

import errno
import importlib
import os
import signal
import sys
import warnings
from typing import Any

import click

from relextract.resources.errors import RelextractError, RelextractWarning
from relextract.resources.version import __version__

COMMANDS = ("summarize", "search", "convert", "fit", "evaluate", "ablate", "rouge", "community", "cache")
"""Each is a module of this package with a click command named `command`."""

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"relextract.cli.{cmd_name}").command
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        # Outside `invoke`, since --help and --version print too. Click itself ends quietly on a closed pipe.
        try:
            return super().main(*args, **options)
        except OSError as error:
            # Files are written through `resources.atomic`, which names them.
            if error.filename is None and error.errno in _NO_ROOM:
                _tell("error", f"standard output: cannot write: {error.strerror}")
                # Python would otherwise try the buffered text again on its way out.
                sys.stdout = None
            else:
                _tell("error", f"{error.filename}: {error.strerror}" if error.filename else error)
            sys.exit(1)

    def invoke(self, ctx: click.Context) -> object:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("default", RelextractWarning)
            warnings.showwarning = lambda message, *_, **__: _tell("note", message)
            try:
                return super().invoke(ctx)
            except RelextractError as error:
                _tell("error", error)
                ctx.exit(1)
            except KeyboardInterrupt:
                _tell("error", "interrupted")
                ctx.exit(130)


def _tell(level: str, message: object) -> None:
    # Messages quote file names and transcripts, which must not drive the terminal.
    text = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(message))
    click.echo(f"relextract: {level}: {text}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="relextract")
def cli() -> None:
    """Find what a meeting decided. Transcripts stay on this machine unless you name another.

    \b
    Examples:
      relextract summarize meeting.vtt
      relextract summarize calls/ -o decisions.html
      relextract fit ami --relations 10
    """


def main() -> None:
    """Run the command line."""
    # A plain kill then unwinds like Ctrl-C, and leaves no temporary files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    if hasattr(sys.stdout, "reconfigure"):
        # Piped output is UTF-8 whatever the locale; a terminal keeps its own encoding.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    cli(prog_name="relextract")
