"""Rebuilds the models of `summarize`: python -m relextract.training MEETINGS [CORPUS...]"""

from pathlib import Path
from typing import Any

import click

from relextract.resources.errors import RelextractError
from relextract.training.building import build

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("meetings")
@click.argument("corpora", nargs=-1)
@click.option("--data", type=_FOLDER, default="data", help="The folder of minutes/, traps/ and excerpts/.")
@click.option("--work", type=_FOLDER, required=True, help="Keeps checkpoints, from which a run resumes.")
@click.option("--epochs", type=click.IntRange(1), default=5, help="Passes of the tagger over the meetings.")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("-o", "--output", type=_FOLDER, help="Where to save.  [default: over the shipped models]")
def command(**options: Any) -> None:
    """Train on the labelled meetings of MEETINGS' train split, and on those of CORPORA."""
    try:
        click.echo(f"Learned from {len(build(**options).trained_on)} meetings")
    except RelextractError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    command()
