"""`relextract evaluate`."""

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from relextract.cli.llm import llm_options
from relextract.cli.options import (
    clusters_option,
    documents_option,
    focus_option,
    format_option,
    parser_option,
)
from relextract.resources.errors import InputError, notice

if TYPE_CHECKING:
    from relextract.corpora import Corpus

_END_TO_END = frozenset({"split", "seed", "llm"})


@click.command("evaluate")
@click.argument("corpus", required=False)
@documents_option
@click.option(
    "--systems",
    metavar="NAME,...",
    help="Systems to run, such as longest,gre-5,svm,relations-20, and files of your own outputs, such as "
    "mine.jsonl; whole and bag are always added.  [default: all]",
)
@clusters_option
@focus_option
@click.option("--split", default="all", help="Score only this split (test) or series (Bmr).")
@click.option("--against", metavar="NAME", default="whole", help="The other side of the paired test.")
@parser_option
@click.option(
    "--restarts", type=click.IntRange(1), default=10, help="Restarts of each relation model; 1 is quickest."
)
@click.option(
    "--gre-words",
    type=click.IntRange(0),
    default=0,
    help="Let GRE add utterances until it has this many words; 0 is the paper's one utterance.",
)
@click.option("--end-to-end", is_flag=True, help="Start from raw words, and score the decisions found.")
@click.option("--labels", metavar="DIR", help="With --end-to-end, a folder of further labelled minutes.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Seed of the models, folds and resampling.")
@llm_options
@format_option
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    help="Also write results.{md,tex,csv,json}, documents.jsonl and each <system>.jsonl here.",
)
def command(
    corpus: str | None,
    documents: str | None,
    end_to_end: bool,
    labels: str | None,
    format_name: str,
    output: str | None,
    **options: Any,
) -> None:
    """Compare summarization systems with the gold abstracts.

    Prints Wang and Cardie's Table 4 (true clusters) or Table 5 (system clusters), with their figures
    beside ours, 95% intervals and a paired test. CORPUS is a zip, a folder of labelled meetings, or
    "ami"; left out, it is the bundled example corpus.

    \b
    Examples:
      relextract evaluate ami -o results
      relextract evaluate ami --clusters lda --systems longest,relations
      relextract evaluate ICSI_plus_NXT.zip --split Bmr --format markdown
      relextract evaluate ami --systems relations,mine.jsonl --against relations
      relextract evaluate --documents decisions.csv
      relextract evaluate ami --end-to-end --split test
    """
    from relextract.corpora.loading import corpus_paths
    from relextract.evaluation.results import RESULT_FILES, Results
    from relextract.resources.outputs import check_output

    if end_to_end:
        _refuse_stage_options({**options, "documents": documents})
    elif labels is not None:
        raise click.UsageError("--labels goes with --end-to-end")
    if output is not None:
        inputs = corpus_paths(corpus if documents is None else documents)
        # A system's summaries are saved as <system>.jsonl.
        check_output(output, inputs, files=[*RESULT_FILES, *(p.name for p in inputs if p.suffix == ".jsonl")])
    if corpus is None and documents is None:
        notice("no corpus named: using the bundled example corpus of model-written meetings")
    results: Results
    if end_to_end:
        from relextract.evaluation.end_to_end import end_to_end_results

        results = end_to_end_results(corpus, labels=labels, **{n: options[n] for n in _END_TO_END})
    else:
        from relextract.evaluation import evaluate

        results = evaluate(corpus_or_documents(corpus, documents), **options)
    # A closed pipe must not cost the files, nor a full disk the printed figures.
    try:
        if output is not None:
            results.save(output)
    finally:
        click.echo(results.render(format_name), nl=False)


def corpus_or_documents(corpus: str | None, documents: str | None) -> "Corpus | str | None":
    """What CORPUS or --documents names."""
    if documents is None:
        return corpus
    if corpus is not None:
        raise click.UsageError("give CORPUS or --documents, not both")
    from relextract.corpora import read_documents

    return read_documents(documents)


def _refuse_stage_options(options: dict[str, Any]) -> None:
    context = click.get_current_context()
    for name in sorted(options.keys() - _END_TO_END):
        given = context.get_parameter_source(name) is not ParameterSource.DEFAULT
        if given and (name, options[name]) not in (("focus", "decisions"), ("clusters", "community")):
            option = "--" + name.replace("_", "-")
            raise InputError(f"--end-to-end scores the pipeline of `summarize` as it is; leave out {option}")
