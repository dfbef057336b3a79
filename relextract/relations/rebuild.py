"""Rebuilds the relation model that `summarize` ships: python -m relextract.relations.rebuild --help"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import click

from relextract.corpora.meeting import Meeting, Utterance
from relextract.corpora.minutes import Minutes, Place, read_minutes
from relextract.records.documents import DecisionDocument
from relextract.relations.model import SHIPPED, RelationModel
from relextract.relations.posterior import relation_types
from relextract.relations.printing import format_types
from relextract.resources.errors import RelextractError

RELATIONS, RESTARTS = 24, 3
NAMES = {
    "amount": "cost",
    "call": "request or status",
    "city": "city or place",
    "commissioner": "official or committee",
    "community": "group",
    "count": "quantity or address",
    "county": "public body",
    "date": "date",
    "design": "design",
    "documentation": "document",
    "education": "topic",
    "feedback": "feedback",
    "github": "online",
    "grant": "contract or authorisation",
    "issue": "problem",
    "meeting": "meeting or appointment",
    "policy": "rule",
    "pr": "pull request",
    "property": "land use",
    "proposal": "proposal",
}
"""Model-written names, after reading each type's arguments. The key is a word of its learned label."""
_REST_OF_WORD = re.compile(r"\S*")


def item_documents(minutes: Iterable[Minutes]) -> list[DecisionDocument]:
    """For each decision or action but for procedure, the spoken words that state it."""
    return [
        DecisionDocument(each.meeting, tuple(_pieces(each.meeting, (item.subject, *item.spans))))
        for each in minutes
        for item in each.items
        if item.spans and not item.procedure
    ]


def _pieces(meeting: Meeting, runs: Iterable[Sequence[Place]]) -> Iterator[Utterance]:
    for run in runs:
        for index, group in groupby(run, key=lambda place: place.utterance):
            utterance, starts = meeting.utterances[index], [place.character for place in group]
            # A run starts at a word's first letter or digit, which would cut the sign off "$5".
            start = utterance.text.rfind(" ", 0, starts[0]) + 1
            rest = _REST_OF_WORD.match(utterance.text, starts[-1])
            yield replace(utterance, text=utterance.text[start : rest.end() if rest else None])


def name_for(label: str) -> str:
    """The name for a learned label such as "policy / law / amendment", or else the label itself."""
    return next((NAMES[word] for word in label.split(" / ") if word in NAMES), label)


@click.command(context_settings={"show_default": True})
@click.argument("meetings")
@click.option("--labels", metavar="DIR", help="A folder of further labels, such as data/minutes.")
@click.option("--relations", type=click.IntRange(1), default=RELATIONS, help="The number of types.")
@click.option("-o", "--output", metavar="DIR", help="Where to save it.  [default: in the package]")
def command(meetings: str, labels: str | None, relations: int, output: str | None) -> None:
    """Fit the semantic preset to the labelled items of the training meetings in MEETINGS."""
    try:
        documents = item_documents(read_minutes(meetings, labels=labels, split="train"))
        model = RelationModel(relations, preset="semantic", restarts=RESTARTS).fit(documents)
        model.rename([name_for(label) for label in model.stage().labels]).save(output or SHIPPED)
    except RelextractError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"{len(documents)} items of {len({document.meeting.id for document in documents})} meetings")
    click.echo("\n".join(format_types(relation_types(model.posteriors(documents)))))


if __name__ == "__main__":
    command()
