"""Builds ever new meetings out of exchanges, including ones whose outcome has been turned around."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from torch import Tensor

from relextract.detection.acts import Role
from relextract.detection.training.talk import Example

_REPLIES = (Role.UPTAKE, Role.CLOSING, Role.REJECTION)
_OUTCOME_LINES = 10


@dataclass(frozen=True, slots=True)
class Described:
    """An example and its row of `context.describe`."""

    example: Example
    row: Tensor

    def relabelled(self, role: Role, decision: int | None = None) -> "Described":
        content = role in (Role.PROPOSAL, Role.STATEMENT)
        return Described(replace(self.example, role=role, content=content, decision=decision), self.row)

    def renumbered(self, offset: int) -> "Described":
        """Keeps apart the decisions of exchanges that start at different offsets."""
        decision = self.example.decision
        return (
            self
            if decision is None
            else Described(replace(self.example, decision=decision + offset), self.row)
        )

    def said_instead_of(self, other: "Described", role: Role) -> "Described":
        example = replace(other.example, text=self.example.text)
        return Described(example, self.row).relabelled(role, other.example.decision)


def _cut(lines: list[Described], room: int) -> list[Described]:
    """The first `room` lines, without the targets that may depend on what was cut off."""
    if len(lines) <= room:
        return lines
    return [
        Described(replace(line.example, role=None, content=None), line.row)
        if index >= room - _OUTCOME_LINES or line.example.role is Role.SUPERSEDED
        else line
        for index, line in enumerate(lines[:room])
    ]


class Stitcher:
    """Since the same proposal appears both adopted and rejected, only the replies can tell which it was."""

    def __init__(self, exchanges: Sequence[Sequence[Described]], seed: int) -> None:
        self.exchanges, self.random = exchanges, Random(seed)
        self.by_role: dict[Role | None, list[Described]] = defaultdict(list)
        for line in (line for exchange in exchanges for line in exchange):
            self.by_role[line.example.role].append(line)

    def meeting(self, length: int) -> list[Described]:
        """`length` utterances. Of an exchange that is longer, any part may come."""
        lines: list[Described] = []
        while len(lines) < length:
            exchange = self._with_digressions(self._turned_around(list(self.random.choice(self.exchanges))))
            start = max(self.random.randint(-length // 2, max(len(exchange) - length // 2, 0)), 0)
            exchange = _cut(exchange[start if len(exchange) > length else 0 :], length - len(lines))
            lines += [line.renumbered(len(lines)) for line in exchange]
        return lines

    def _reply(self, role: Role, instead_of: Described) -> Described:
        return self.random.choice(self.by_role[role]).said_instead_of(instead_of, role)

    def _turned_around(self, lines: list[Described]) -> list[Described]:
        roles = {line.example.role for line in lines} - {Role.NONE}
        chance = self.random.random()
        if chance < 0.25 and {Role.PROPOSAL} < roles <= {Role.PROPOSAL, Role.UPTAKE, Role.CLOSING}:
            return self._with_outcome(lines, Role.PROPOSAL, Role.REJECTED, Role.REJECTION)
        if chance < 0.3 and roles == {Role.REJECTED, Role.REJECTION}:
            return self._with_outcome(lines, Role.REJECTED, Role.PROPOSAL, Role.UPTAKE)
        if chance > 0.8 and Role.STATEMENT in roles and Role.PROPOSAL in roles:
            # "Let's do that" in place of the summing-up.
            return [
                self._reply(Role.CLOSING, line) if self._restates(line, lines) else line for line in lines
            ]
        return [
            self._reply(role, line) if (role := line.example.role) in _REPLIES and chance > 0.6 else line
            for line in lines
        ]

    @staticmethod
    def _restates(line: Described, lines: list[Described]) -> bool:
        proposed = {other.example.decision for other in lines if other.example.role is Role.PROPOSAL}
        return line.example.role is Role.STATEMENT and line.example.decision in proposed

    def _with_outcome(self, lines: list[Described], old: Role, new: Role, reply: Role) -> list[Described]:
        changed = [
            line.relabelled(new)
            if line.example.role is old
            else self._reply(reply, line)
            if line.example.role in _REPLIES
            else line
            for line in lines
        ]
        if reply is Role.UPTAKE:
            last = max(index for index, line in enumerate(changed) if line.example.role is reply)
            changed.insert(last + 1, self._reply(Role.CLOSING, changed[last]))
        return changed

    def _with_digressions(self, lines: list[Described]) -> list[Described]:
        """Real discussions wander between a proposal and its fate."""
        if self.random.random() < 0.35:
            place = self.random.randrange(len(lines))
            lines[place:place] = self.random.choices(self.by_role[Role.NONE], k=self.random.randint(1, 6))
        return lines
