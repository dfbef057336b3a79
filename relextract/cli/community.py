"""`relextract community`."""

import json
import re
from collections.abc import Callable
from typing import Any

import click

_Command = Callable[..., None]


def _training_options(function: _Command) -> _Command:
    options = (
        click.option(
            "--seed", type=click.IntRange(0, 2**32), default=0, help="Seed of the weights and samples."
        ),
        click.option("--device", default="cpu", help="Where to train: cpu, cuda or cuda:N."),
        click.option(
            "--word2vec",
            type=click.Path(exists=True, dir_okay=False),
            help="Word vectors in word2vec's format (.bin, text, or either as .gz).  [default: spaCy's]",
        ),
    )
    for option in reversed(options):
        function = option(function)
    return function


def _context(_: click.Context, __: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,3}), ?(\d{1,3})", value)):
        raise click.BadParameter("expected two numbers of utterances from 0 to 999, such as 11,11")
    return int(match[1]), int(match[2])


@click.group("community")
def command() -> None:
    """Group utterances by the summary sentence they support (Shang et al. 2020).

    CORPUS is a zip or folder whose summaries are linked to utterances, or "ami"; left out, it is the
    bundled example corpus.

    \b
    Examples:
      relextract community detect ami --split test -o communities.jsonl
      relextract community evaluate ami --systems position,shipped
      relextract community train ami -o encoder
    """


@command.command()
@click.argument("corpus", required=False)
@click.option("-o", "--output", metavar="DIR", default="community-encoder", help="Where to save the encoder.")
@click.option(
    "--encoder",
    type=click.Choice(["paper", "ca-s", "s-s", "ld", "han", "plain"]),
    default="paper",
    help="The paper's, one of its variants or baselines, or plain: the kind that ships.",
)
@click.option(
    "--loss", type=click.Choice(["triplet", "siamese"]), default="triplet", help="The training loss."
)
@click.option(
    "--context",
    metavar="PRE,POST",
    callback=_context,
    help="Utterances read before and after.  [default: 11,11; 3,0 for ld]",
)
@click.option(
    "--epochs", type=click.IntRange(1), help="Passes over the meetings.  [default: 30; 8 for plain]"
)
@click.option("--patience", type=click.IntRange(1), help="Stop after this many epochs without a better one.")
@click.option("--hold-out", metavar="SERIES", help="Keep this series out of training, as test meetings are.")
@click.option(
    "--also",
    nargs=2,
    multiple=True,
    metavar="CORPUS SERIES",
    help="Also train on this series (or all) of a corpus.",
)
@_training_options
def train(corpus: str | None, also: tuple[tuple[str, str], ...], **options: Any) -> None:
    """Train an encoder, keeping the epoch with the lowest validation loss.

    Every epoch is saved: run the same command again to resume, or with more --epochs to go on.

    \b
    Examples:
      relextract community train ami -o encoder
      relextract community train ami --loss siamese --context 3,0 --device cuda -o siamese
      relextract community train ami --encoder plain --also icsi.zip Bro -o plain
    """
    from relextract.community import train_encoder
    from relextract.corpora import load_corpus

    further = [load_corpus(source).subset(series) for source, series in also]
    click.echo(train_encoder(corpus, also=further, **options))
    click.echo(f"Saved the encoder in {click.format_filename(options['output'])}", err=True)


@command.command()
@click.argument("corpus", required=False)
@click.option(
    "--systems",
    metavar="NAME,...",
    multiple=True,
    help="Rows to run, such as triplet, siamese-ca-s, lcseg, mlp-w2v, position, shipped.  [default: all]",
)
@click.option(
    "--task",
    type=click.Choice(["all", "abstract"]),
    help="Only the communities of every summary section, or only those of the abstract.  [default: both]",
)
@click.option("--split", help="The split or series to score; the rest trains.  [default: test]")
@click.option("--seeds", type=click.IntRange(1), default=3, help="Runs of the triplet and siamese rows.")
@click.option("--epochs", type=click.IntRange(1), default=30, help="Most epochs for any row.")
@click.option(
    "--variant-epochs",
    type=click.IntRange(1),
    default=8,
    help="Most epochs for rows but triplet and siamese.",
)
@click.option(
    "--patience",
    type=click.IntRange(0),
    default=4,
    help="Epochs without a better one that end a run; 0: never.",
)
@click.option("--model", metavar="DIR", help="A plain encoder to score in place of the shipped one.")
@click.option("--runs", metavar="DIR", help="Where checkpoints and scores are kept.  [default: the cache]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each seed's figures.")
@_training_options
def evaluate(
    corpus: str | None,
    systems: tuple[str, ...],
    task: str | None,
    patience: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Print the paper's table 2 and its ABSTRACT-only task, with its figures beside ours.

    The whole table takes about half an hour of one core on AMI. Finished runs are kept and an
    interrupted one resumes, so a second call takes seconds.

    \b
    Examples:
      relextract community evaluate ami --systems position,shipped
      relextract community evaluate ami --systems triplet --seeds 1 --task all
      relextract community evaluate icsi.zip --split Bmr --systems position,shipped
    """
    from relextract.community import evaluate_communities

    names = [name.strip() for listed in systems for name in listed.split(",") if name.strip()]
    tasks = [task] if task else ["all", "abstract"]
    table = evaluate_communities(corpus, systems=names, tasks=tasks, patience=patience or None, **options)
    click.echo(json.dumps(table.to_json(), indent=1) if as_json else table)


@command.command()
@click.argument("corpus", required=False)
@click.option("--split", default="all", help="Only this split (test) or series (Bmr).")
@click.option(
    "--task",
    type=click.Choice(["summary", "decisions"]),
    default="summary",
    help="Group all linked utterances, or those of decisions, one group a decision.",
)
@click.option("--model", metavar="DIR", help="An encoder from `community train`.  [default: the shipped one]")
@click.option("-o", "--output", metavar="FILE", help="Write the JSON Lines here.  [default: standard output]")
def detect(corpus: str | None, output: str | None, **options: Any) -> None:
    """Group the summary-linked utterances of each meeting, not told how many groups there are.

    \b
    Examples:
      relextract community detect ami --split test -o communities.jsonl
      relextract community detect --task decisions
    """
    from relextract.community.detecting import detect_communities, json_lines

    found = detect_communities(corpus, output=None if output == "-" else output, **options)
    if output in (None, "-"):
        click.echo(json_lines(found), nl=False)
