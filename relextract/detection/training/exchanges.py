"""Reads the model-written exchanges of data/exchanges, whose README gives the format."""

import re
from dataclasses import dataclass
from pathlib import Path

from relextract.corpora.meeting import Meeting, SummarySentence, Utterance
from relextract.detection.acts import Role
from relextract.resources.errors import InputError

TAGS = {
    "P": Role.PROPOSAL,
    "D": Role.STATEMENT,
    "U": Role.UPTAKE,
    "C": Role.CLOSING,
    "N": Role.REJECTION,
    "R": Role.REJECTED,
    "O": Role.OPEN,
    "S": Role.SUPERSEDED,
}
_HEADER = re.compile(r"=== (\S+) \| .+")
_DECISION = re.compile(r"=(\d+) (.+)")
_SPEECH = re.compile(r"([^:{}]+): ([^{}]+?)(?: \{(?:([PDUCS])(\d+)|([NROV]))\})?")


@dataclass(frozen=True)
class Line:
    """One sentence. `decision` is the number of the decision that it belongs to, or that replaced it."""

    speaker: str | None
    text: str
    role: Role = Role.NONE
    decision: int | None = None
    reopens: bool = False


@dataclass(frozen=True)
class Exchange:
    """A stretch of invented talk, and each of its decisions by number, as a minute-taker would put it."""

    id: str
    lines: tuple[Line, ...]
    decisions: dict[int, str]

    def to_meeting(self) -> Meeting:
        """A labelled meeting without times, whose decisions link to their proposals and statements."""
        utterances = tuple(
            Utterance(f"u{index}", line.speaker, None, None, line.text)
            for index, line in enumerate(self.lines, 1)
        )
        summary = tuple(
            SummarySentence(f"s{number}", "decisions", text, tuple(f"u{i + 1}" for i in self.content(number)))
            for number, text in self.decisions.items()
        )
        return Meeting(self.id, utterances, summary, labelled=True)

    def content(self, number: int) -> list[int]:
        """The indices of the lines that say what decision `number` is."""
        return [
            index
            for index, line in enumerate(self.lines)
            if line.decision == number and line.role in (Role.PROPOSAL, Role.STATEMENT)
        ]


def read_exchanges(folder: str | Path) -> list[Exchange]:
    """The exchanges of every .txt file in `folder`, by file name and then in written order."""
    exchanges = [exchange for path in sorted(Path(folder).glob("*.txt")) for exchange in _read_file(path)]
    if not exchanges:
        raise InputError(f"{folder}: no exchanges here")
    return exchanges


def _read_file(path: Path) -> list[Exchange]:
    blocks: list[tuple[str, list[Line], dict[int, str]]] = []
    for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        text = text.strip()
        if header := _HEADER.fullmatch(text):
            blocks.append((header[1], [], {}))
        elif blocks and (decision := _DECISION.fullmatch(text)):
            blocks[-1][2][int(decision[1])] = decision[2]
        elif blocks and (speech := _SPEECH.fullmatch(text)):
            role = TAGS.get(speech[3] or speech[5], Role.NONE)
            belongs_to = int(speech[4]) if speech[4] else None
            blocks[-1][1].append(Line(speech[1], speech[2], role, belongs_to, speech[5] == "V"))
        elif text:
            raise InputError(f"{path}, line {number}: not a header, a line of speech or a decision")
    exchanges = [Exchange(name, tuple(lines), decisions) for name, lines, decisions in blocks]
    for exchange in exchanges:
        tagged = {line.decision for line in exchange.lines if line.decision is not None}
        if tagged != set(exchange.decisions) or not all(exchange.content(number) for number in tagged):
            raise InputError(f"{path}: {exchange.id}: each decision needs its sentence and a P or D tag")
    return exchanges
