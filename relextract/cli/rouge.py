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
@click.option(
    "--split-sentences", is_flag=True, help="Split each text into sentences for ROUGE-L, as most papers do."
)
@click.option(
    "--compare",
    metavar="FILE",
    multiple=True,
    help="Another system's candidates, tested against CANDIDATES by a paired bootstrap. May be repeated.",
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
    split_sentences: bool,
    compare: tuple[str, ...],
    resamples: int,
    seed: int,
    as_json: bool,
    per_item: bool,
) -> None:
    """Score summaries by ROUGE-1, -2, -L and -SU4.

    Item n of CANDIDATES is scored against item n of each file of REFERENCES, as Perl's ROUGE-1.5.5
    scores it. A file holds one text a line; or JSON Lines or a JSON array, of strings or of objects
    with "summary" or "text"; or CSV or TSV with such a column. "-" reads standard input.

    \b
    Examples:
      relextract rouge system.txt gold.txt
      relextract rouge system.txt gold-a.txt gold-b.txt --keep-stopwords --split-sentences
      relextract rouge baseline.csv gold.csv --compare ours.csv
      relextract rouge results/whole.jsonl results/references.txt --json
    """
    from relextract.evaluation import Rouge, compare_files, score_files

    rouge = Rouge(stemming=stem, remove_stopwords=remove_stopwords, split_sentences=split_sentences)
    report = (
        compare_files([candidates, *compare], *references, rouge=rouge, seed=seed, resamples=resamples)
        if compare
        else score_files(candidates, *references, rouge=rouge, seed=seed, resamples=resamples)
    )
    click.echo(
        json.dumps(report.to_json(per_item=per_item), indent=2) if as_json or per_item else report.to_text()
    )
