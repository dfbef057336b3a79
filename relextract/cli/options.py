"""The options that `fit`, `evaluate` and `ablate` share."""

import click

documents_option = click.option(
    "--documents",
    metavar="FILE",
    help="In place of CORPUS: CSV or JSON Lines with text, summary and optionally id, one document a row.",
)
format_option = click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "markdown", "latex", "csv", "json"]),
    default="text",
    help="What to print.",
)
clusters_option = click.option(
    "--clusters",
    type=click.Choice(["true", "community", "lda"]),
    default="true",
    help="How the linked utterances are grouped into documents.",
)
focus_option = click.option(
    "--focus",
    type=click.Choice(["decisions", "actions", "problems"]),
    default="decisions",
    help="The section of the gold summaries.",
)
parser_option = click.option(
    "--parser", type=click.Choice(["spacy", "stanza"]), default="spacy", help="The parser back end."
)
