"""`relextract cache`."""

import click

from relextract.resources.cache import cache_root


@click.group("cache")
def command() -> None:
    """Show, clear or fill the cache.

    It holds downloaded models, and what was derived from transcripts: parses, embeddings and the
    decisions of finished meetings. Only you can read it. Set RELEXTRACT_CACHE to move it.

    \b
    Examples:
      relextract cache path
      relextract cache clear
      relextract cache prefetch
    """


@command.command()
def path() -> None:
    """Print where the cache is.

    \b
    Example:
      du -sh "$(relextract cache path)"
    """
    click.echo(cache_root())


@command.command()
@click.option("--downloads", is_flag=True, help="Also delete the downloaded models and corpora.")
def clear(downloads: bool) -> None:
    """Delete everything derived from transcripts.

    Files that relextract did not make are left alone.

    \b
    Examples:
      relextract cache clear
      relextract cache clear --downloads
    """
    from relextract.archive import clear_cache

    freed = clear_cache(downloads=downloads)
    size = f"{freed / 1e6:,.1f} MB" if freed >= 1e6 else f"{freed / 1e3:.0f} kB"
    click.echo(f"Cleared {size} from {cache_root()}" if freed else f"Nothing to clear in {cache_root()}")


@command.command()
def prefetch() -> None:
    """Download the models now, to work offline later.

    Fetches spaCy's English model, MiniLM and WordNet, unless they are there already. Checks what is
    there, and mends what is damaged.

    \b
    Examples:
      relextract cache prefetch
      RELEXTRACT_CACHE=portable-cache relextract cache prefetch
    """
    from relextract import archive

    for name, folder in archive.prefetch().items():
        click.echo(f"{name}: {folder}")
