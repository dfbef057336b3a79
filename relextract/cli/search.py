"""`relextract search`."""

import os
import sys

import click

from relextract.cli.archives import in_colour, reading_options, show, tell
from relextract.report.hits import hits_to_json, hits_to_text


@click.command("search")
@click.argument("words")
@click.argument("paths", metavar="FILE_OR_FOLDER...", nargs=-1, type=click.Path(readable=False))
@click.option("--since", metavar="DATE", help="Only meetings from this day on: 2026-03-17, 2026-03 or 2026.")
@click.option("--owner", metavar="NAME", help="Only this person's actions.")
@click.option("--open", "open_only", is_flag=True, help="Only actions that nobody has marked as done.")
@click.option(
    "--only",
    type=click.Choice(("items", "lines")),
    help="Only items, or only spoken lines, which need no model.",
)
@click.option("--format", type=click.Choice(("text", "json")), default="text")
@reading_options
def command(
    words: str,
    paths: tuple[str, ...],
    since: str | None,
    owner: str | None,
    open_only: bool,
    only: str | None,
    format: str,
    spellings: str | None,
    jobs: int,
    layout: str | None,
    encoding: str | None,
    no_cache: bool,
) -> None:
    """Find when something was decided or said, oldest first.

    Prints the items and spoken lines that hold all the WORDS, whatever their case, accents and
    punctuation: 68000 finds "$68,000". A word also finds longer ones that start with it, and a phrase
    in double quotes is found whole. With --since, --owner or --open, the WORDS may be left out.

    The items are those of a reviewed file, or else those that `summarize` last listed. A transcript
    that it has not seen is summarized first, once.

    \b
    Examples:
      relextract search 68000 meetings/
      relextract search "snow plough" meetings/ --since 2025
      relextract search '"motion fails"' meetings/ --only lines
      relextract search --open --owner Kofi meetings/
    """
    from relextract.archive import search_archive

    if (since or owner or open_only) and (not paths or _is_path(words)):
        words, paths = "", (words, *paths)
    if not paths:
        raise click.UsageError("give the words to find, and then the files or folders to search")
    found = search_archive(
        words,
        paths,
        since=since,
        owner=owner,
        open_only=open_only,
        only=only,
        spellings=spellings,
        jobs=jobs,
        cache=not no_cache,
        layout=layout,
        encoding=encoding,
    )
    try:
        if format == "json":
            show(hits_to_json(found.hits))
        else:
            show(hits_to_text(found.hits, grouped=sys.stdout.isatty(), colour=in_colour()))
    finally:
        for failure in found.failures:
            tell(f"error: {failure.message}")
    if found.failures:
        sys.exit(1)
    if not found.hits:
        tell("nothing matches")


def _is_path(argument: str) -> bool:
    """A plain word stays a word, although a folder may have that name too."""
    if not os.path.exists(argument):  # noqa: PTH110  (pathlib raises on a long name)
        return False
    if argument.isalnum():
        tell(f"note: searching for the word {argument}; for the folder, write ./{argument}")
    return not argument.isalnum()
