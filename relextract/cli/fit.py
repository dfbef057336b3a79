"""`relextract fit`."""

from collections.abc import Callable
from typing import Any

import click

from relextract.cli.options import documents_option, focus_option, parser_option

_THRESHOLDS = {
    "syntactic": ("Least share of documents in which a type matches a syntactic pattern.", 0.8),
    "prevalence": ("Least share of documents in which a type has an instance.", 0.8),
    "discourse": ("Least share of a type's instances from the last quarter of a document.", 0.5),
    "indicator_uses": ("Most types that one word may be the indicator of.", 2),
    "word_uses": ("Most arguments that one word may be part of.", 2),
    "span_uses": ("Most types that one span may be the argument of.", 1),
    "syntactic_slack": ("Price in nats of each document short of --syntactic.", 20),
    "prevalence_slack": ("Price of each document short of --prevalence.", 10),
    "discourse_slack": ("Price of each instance short of --discourse.", 10),
    "occurrence_slack": ("Price of each use over one of the three limits.", 200),
}


def _threshold_options(function: Callable[..., None]) -> Callable[..., None]:
    # They default to None so that a preset keeps its own values.
    for name, (text, default) in reversed(_THRESHOLDS.items()):
        option = click.option(f"--{name.replace('_', '-')}", type=float, help=f"{text}  [default: {default}]")
        function = option(function)
    return function


@click.command("fit")
@click.argument("corpus", required=False)
@documents_option
@click.option("--relations", type=click.IntRange(1), default=10, help="The number of relation types.")
@click.option(
    "--clusters",
    type=click.Choice(["true", "community", "lda"]),
    help="How utterances are grouped into documents.  [default: true given gold links, else community]",
)
@focus_option
@click.option("--split", default="all", help="Use only this split (train) or series (Bmr).")
@click.option(
    "--without",
    metavar="NAME,...",
    multiple=True,
    help="Constraint families to drop: syntactic, prevalence, occurrence, discourse.",
)
@parser_option
@click.option(
    "--inference",
    type=click.Choice(["coordinate", "svi"]),
    default="coordinate",
    help="Exact coordinate ascent, or Pyro's SVI on minibatches.",
)
@click.option("--restarts", type=click.IntRange(1), help="Random restarts.  [default: 10; 1 with svi]")
@click.option("--steps", type=click.IntRange(1), help="Steps of SVI.  [default: 30 epochs, and at least 100]")
@click.option("--learning-rate", type=float, help="SVI's first learning rate.  [default: 0.2]")
@click.option("--batch-size", type=click.IntRange(1), help="Documents in a step of SVI.  [default: 64]")
@click.option(
    "--preset",
    default="paper",
    help="paper; semantic, for types that can be named, with thresholds of its own; or best.",
)
@click.option("--held-out", is_flag=True, help="Add a score for comparing values of --relations. Fits twice.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Seed of the restarts and the intervals.")
@click.option(
    "--compare/--no-compare",
    default=True,
    help="Beside true clusters, also score the community encoder's documents.",
)
@click.option(
    "-o", "--output", metavar="DIR", help="Write the model, summaries.jsonl, instances.csv and fit.json here."
)
@_threshold_options
def command(corpus: str | None, without: tuple[str, ...], **options: Any) -> None:
    """Fit the relation model of Wang and Cardie (2012) to a corpus.

    Prints the relation types, sample summaries, which constraints were met and, given gold abstracts,
    ROUGE. CORPUS is a zip, a folder of transcripts (labelled or not), or "ami"; left out, it is the
    bundled example corpus.

    \b
    Examples:
      relextract fit --relations 10
      relextract fit ami --preset semantic -o model
      relextract fit --documents decisions.csv --preset semantic --held-out
      relextract fit ami --without discourse --prevalence 0.5
      relextract fit calls/ -o model && relextract summarize call.vtt --model model
    """
    from relextract.fitting import fit

    thresholds = {name: value for name in _THRESHOLDS if (value := options.pop(name)) is not None}
    families = [name.strip() for names in without for name in names.split(",") if name.strip()]
    click.echo(fit(corpus, without=families, thresholds=thresholds, **options))
