"""`relextract ablate`."""

from typing import Any

import click

from relextract.cli.evaluate import corpus_or_documents
from relextract.cli.options import (
    clusters_option,
    documents_option,
    focus_option,
    format_option,
    parser_option,
)


def _sweep(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    sweep: dict[str, list[float]] = {}
    for entry in given:
        name, _, values = entry.partition("=")
        try:
            sweep.setdefault(name.strip(), []).extend(map(float, values.rstrip(", ").split(",")))
        except ValueError:
            raise click.BadParameter(f"{entry!r} is not of the form prevalence=0.2,0.5") from None
    return sweep or None


@click.command("ablate")
@click.argument("corpus", required=False)
@documents_option
@click.option("--relations", type=click.IntRange(1), default=10, help="The number of relation types.")
@click.option("--seeds", type=click.IntRange(1, 1000), default=5, help="Fits of each variant.")
@click.option("--restarts", type=click.IntRange(1), help="Restarts of each fit.  [default: as in fit]")
@click.option("--subsets", is_flag=True, help="Leave out every subset of the families.")
@click.option(
    "--sweep",
    metavar="NAME=VALUE,...",
    multiple=True,
    callback=_sweep,
    help="Vary one of fit's thresholds or slacks, or relations.",
)
@click.option("--preset", default="paper", help="The full model, as in fit.")
@click.option("--without", metavar="NAME,...", multiple=True, help="Families that every variant lacks.")
@clusters_option
@focus_option
@click.option("--split", default="all", help="Fit and score only this split (train) or series (Bmr).")
@parser_option
@click.option(
    "--inference", type=click.Choice(["coordinate", "svi"]), default="coordinate", help="As in fit."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="The first seed, and the bootstrap's.")
@format_option
@click.option(
    "-o", "--output", metavar="DIR", help="Write results.{md,tex,csv,json} here, and resume from its fits."
)
def command(
    corpus: str | None, documents: str | None, without: tuple[str, ...], format_name: str, **options: Any
) -> None:
    """Measure what each constraint family is worth.

    Runs `fit` with several seeds for the full model, and for variants that each leave out one family.
    Prints mean ROUGE, 95% intervals, a paired test against the full model, and what every constraint
    achieved. CORPUS is a zip, a folder of labelled meetings, or "ami"; left out, it is the bundled
    example corpus. With -o, a run that was stopped goes on where it was.

    \b
    Examples:
      relextract ablate ami --seeds 5 --restarts 1 -o ablation
      relextract ablate ami --subsets --format latex
      relextract ablate ami --split train --sweep prevalence=0.2,0.5
    """
    from relextract.evaluation import ablate
    from relextract.evaluation.results import RESULT_FILES
    from relextract.resources.outputs import check_output

    if documents is not None and options["output"] is not None:
        check_output(options["output"], [documents], files=RESULT_FILES)
    families = [name.strip() for names in without for name in names.split(",") if name.strip()]
    ablation = ablate(corpus_or_documents(corpus, documents), without=families, **options)
    click.echo(ablation.render(format_name), nl=False)
