"""Rebuilds the shipped phrase selector: python -m relextract.baselines.selector CORPUS..."""

from pathlib import Path

import click

from relextract.baselines.selector.model import SHIPPED
from relextract.baselines.selector.training import TrainingSet, training_meetings
from relextract.corpora import load_corpus
from relextract.resources.errors import RelextractError


@click.command()
@click.argument("corpora", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default=SHIPPED,
    help="The folder to write.",
)
def command(corpora: tuple[str, ...], output: Path) -> None:
    """Train the system `best` on CORPORA. Test meetings and ICSI's Bmr are left out.

    \b
    Example:
      python -m relextract.baselines.selector ami ICSI_plus_NXT.zip
    """
    try:
        selector = TrainingSet(
            [m for source in corpora for m in training_meetings(load_corpus(source))]
        ).fit()
        selector.save(output)
    except (RelextractError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Learned from {len(selector.trained_on)} meetings; saved in {output}")


if __name__ == "__main__":
    command()
