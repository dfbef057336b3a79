"""The command that rebuilds the shipped detector."""

from pathlib import Path

import click

from relextract.corpora import load_corpus
from relextract.detection.training.building import Schedule, train_detector
from relextract.detection.training.sources import gather_talks
from relextract.resources.errors import RelextractError

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("corpora", nargs=-1, required=True)
@click.option("--data", type=_FOLDER, default="data", help="The repository's folder of exchanges and labels.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--bfloat16", is_flag=True, help="Tune MiniLM in bfloat16. Slow on processors that lack it.")
@click.option("-o", "--output", type=_FOLDER, required=True, help="Where to write the detector.")
def command(corpora: tuple[str, ...], data: Path, seed: int, bfloat16: bool, output: Path) -> None:
    """Train the decision detector on CORPORA: AMI, ICSI and the Zoom calls.

    With --bfloat16 it takes about 90 minutes on one core.

    \b
    Example, from the repository's root:
      python -m relextract.detection.training ami icsi.zip zoom_calls.zip --bfloat16 -o detector
    """
    try:
        talks = gather_talks([load_corpus(source) for source in corpora], data, seed)
        output.mkdir(parents=True, exist_ok=True)
        train_detector(talks, Schedule(bfloat16=bfloat16), seed).save(output)
    except (RelextractError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    command()
