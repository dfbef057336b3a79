"""Asks the model about a passage, and reads its answer. Not every server enforces the schema."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from relextract.llm.passages import Passage
from relextract.llm.prompts import CHOICES, MOST_ITEMS, minutes_prompt, summary_prompt
from relextract.llm.server import Answer, CutOff, LanguageModel, Prompt

_MOST_HALVINGS = 2


class Statement(NamedTuple):
    """Words of the model's, and the indices of the utterances that it cites for them, the best first."""

    text: str
    evidence: tuple[int, ...]


@dataclass(frozen=True)
class Claim:
    """An item as the model gave it. `kind`, `weight` and `link` are among `prompts.CHOICES`."""

    statement: Statement
    kind: str
    weight: str
    link: str
    owner: str | None = None
    due: str | None = None


class Reading(NamedTuple):
    """`topic` is the matter left open at the passage's end. `unfounded` counts items with no real line."""

    claims: list[Claim]
    topic: Statement | None
    unfounded: int = 0


def read_passage(model: LanguageModel, passage: Passage) -> list[Reading]:
    """One reading, or several if the passage had to be asked in parts."""

    def is_full(reading: Reading) -> bool:
        return len({claim.statement.text for claim in reading.claims}) >= MOST_ITEMS

    return list(_in_parts(model, passage, minutes_prompt, to_reading, is_full))


def summarize_passage(model: LanguageModel, passage: Passage, focus: str) -> str:
    def to_summary(_: Passage, answer: Any) -> str:
        return _text(_field(answer, "summary", str))

    prompt = partial(summary_prompt, focus=focus)
    return " ".join(_in_parts(model, passage, prompt, to_summary, lambda _: False))


def _in_parts(
    model: LanguageModel,
    passage: Passage,
    prompt: Callable[[Passage], Prompt],
    read: Callable[[Passage, Any], Answer],
    is_full: Callable[[Answer], bool],
    halvings: int = _MOST_HALVINGS,
) -> Iterator[Answer]:
    halves = passage.halves() if halvings else []
    try:
        answer = model.ask(prompt(passage), partial(read, passage), _without_loop)
    except CutOff as error:
        if not halves:
            raise model.failure(str(error)) from None
    else:
        if not (halves and is_full(answer)):
            yield answer
            return
    for half in halves:
        yield from _in_parts(model, half, prompt, read, is_full, halvings - 1)


def _without_loop(begun: str) -> dict[str, Any] | None:
    """The whole items of an answer that repeats itself. A shorter passage would not stop that."""
    import jiter

    try:
        *items, _ = _field(jiter.from_json(begun.encode(), partial_mode=True), "items", list)
        first = {_field(entry, "text", str): entry for entry in reversed(items)}
    except ValueError:
        return None
    return {"items": [e for e in items if first[e["text"]] is e]} if len(first) < len(items) else None


def to_reading(passage: Passage, answer: Any) -> Reading:
    """Raises a `ValueError` unless the answer has the schema's form."""

    def statement(entry: Any) -> Statement:
        numbers = [n for n in _field(entry, "lines", list) if type(n) is int and 0 < n <= len(passage.lines)]
        evidence = dict.fromkeys(passage.lines[n - 1].utterance for n in numbers)
        return Statement(_text(_field(entry, "text", str)), tuple(evidence))

    claims = []
    for entry in _field(answer, "items", list):
        kind, weight, link = (_choice(entry, name) for name in ("kind", "weight", "link"))
        owner, due = (_text(_field(entry, name, str | None) or "") or None for name in ("owner", "due"))
        claims.append(Claim(statement(entry), kind, weight, link, owner, due))
    founded = [claim for claim in claims if claim.statement.evidence]
    if claims and not founded:
        raise ValueError("no item cites a line of the passage")
    topic = statement(answer["topic"]) if _field(answer, "topic", dict | None) else None
    return Reading(founded, topic, len(claims) - len(founded))


def _field(entry: Any, name: str, kind: Any) -> Any:
    if not isinstance(entry, dict) or not isinstance(entry.get(name), kind):
        raise ValueError(f'the answer has no proper "{name}"')
    return entry.get(name)


def _choice(entry: Any, name: str) -> str:
    if (value := _field(entry, name, str)) not in CHOICES[name]:
        raise ValueError(f'the answer has an unknown "{name}"')
    return str(value)


def _text(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
