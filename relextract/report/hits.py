"""The hits of a search, as text or JSON."""

from collections.abc import Sequence
from itertools import groupby

from relextract.records.hits import Hit
from relextract.report.json_report import json_text
from relextract.report.phrases import DOUBTFUL, clock, is_doubtful, one_line, remarks
from relextract.report.terminal import paint

SCHEMA = 1


def hits_to_json(hits: Sequence[Hit]) -> str:
    return json_text({"schema": SCHEMA, "hits": [hit.to_json() for hit in hits]})


def hits_to_text(hits: Sequence[Hit], *, grouped: bool = False, colour: bool = False) -> str:
    """A line for each hit. It starts with its date and meeting, unless those are `grouped` into headings."""
    lines = []
    for (date, id, title), together in groupby(hits, key=lambda hit: (hit.date, hit.meeting, hit.title)):
        meeting = f"{date or 'undated':10}  {one_line(title or id)}"
        if grouped:
            lines += ["", paint(meeting, "title", colour)]
        for hit in together:
            start = hit.utterance.start
            place = clock(start) if start is not None else f"line {hit.line}" if hit.line else ""
            opening = paint(f"{place:>9}", "aside", colour) if grouped else f"{meeting}  {place}".rstrip()
            lines.append(f"{opening}  {_said(hit, colour)}")
    return "".join(f"{line}\n" for line in lines[grouped:])


def _said(hit: Hit, colour: bool) -> str:
    if (item := hit.item) is None:
        speaker = one_line(hit.utterance.speaker or "")
        return f'{speaker}{speaker and ": "}"{one_line(hit.utterance.text)}"'
    owner = [f"owner: {one_line(item.owner)}"] if item.owner else []
    aside = "; ".join([*owner, *remarks(item), *([DOUBTFUL] if is_doubtful(item) else [])])
    stated = paint(f"{(item.outcome or item.kind).upper()}: {one_line(item.text)}", "decision", colour)
    return f"{stated} ({aside})" if aside else stated
