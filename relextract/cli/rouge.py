"""`relextract rouge`."""

import json

import click


@click.command("rouge")
@click.argument("candidates")
@click.argument("references", nargs=-1, required=True)
@click.option("--stem/--no-stem", default=True, help="Compare stems, as Perl's -m does.")
@click.option(
    "--remove-stopwords/--keep-stopwords", default=True, help="Drop ROUGE's stop list, as Perl's -s does."
)
@click.option("--resamples", type=click.IntRange(1, 1_000_000), default=1000, help="Bootstrap resamples.")
@click.option("--seed", type=int, default=0, help="Seed of the bootstrap.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with scores from 0 to 1.")
@click.option("--per-item", is_flag=True, help="Print JSON that also holds every item's scores.")
def command(
    candidates: str,
    references: tuple[str, ...],
    stem: bool,
    remove_stopwords: bool,
    resamples: int,
    seed: int,
    as_json: bool,
    per_item: bool,
) -> None:
    """Score summaries by ROUGE-1, -2, -L and -SU4.

    Line n of CANDIDATES is scored against line n of each file of REFERENCES, as Perl's ROUGE-1.5.5
    scores it. Files are plain text or JSON Lines: a string on each line, or an object with "summary"
    or "text". A line of references may hold a list. "-" reads standard input.

    \b
    Examples:
      relextract rouge system.txt gold.txt
      relextract rouge system.txt gold-a.txt gold-b.txt --keep-stopwords
      relextract rouge results/whole.jsonl results/references.txt --json
    """
    from relextract.evaluation import Rouge, score_files

    rouge = Rouge(stemming=stem, remove_stopwords=remove_stopwords)
    report = score_files(candidates, *references, rouge=rouge, seed=seed, resamples=resamples)
    click.echo(
        json.dumps(report.to_json(per_item=per_item), indent=2) if as_json or per_item else report.to_text()
    )
