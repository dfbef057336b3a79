"""The order, headings and numbers of a meeting's items, which every format shares."""

from dataclasses import dataclass
from itertools import count

from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report.phrases import one_line

HEADINGS = {"decisions": "Adopted", "rejected": "Rejected", "deferred": "Deferred", "actions": "Actions"}
NO_OWNER = "No owner named"


@dataclass(frozen=True)
class Group:
    """Numbered items, and the headings to put over them: of their list, and of their owner."""

    heading: str | None
    owner: str | None
    items: list[tuple[int, Decision]]


def outline(result: MeetingDecisions) -> list[Group]:
    """Adopted, rejected and deferred matters, then actions by owner, numbered right through.

    Adopted matters that stand alone need no heading.
    """
    numbers = count(1)
    groups = []
    for section, heading in HEADINGS.items():
        items: tuple[Decision, ...] = getattr(result, section)
        owners = by_owner(items) if section == "actions" else [(None, list(items))] if items else []
        for n, (owner, owned) in enumerate(owners):
            headed = n == 0 and result.decisions != result.items
            groups.append(Group(heading if headed else None, owner, [(next(numbers), i) for i in owned]))
    return groups


def by_owner(actions: tuple[Decision, ...]) -> list[tuple[str | None, list[Decision]]]:
    """Owners as they first appear, whatever their case, and last the actions that have none."""
    owned: dict[str, list[Decision]] = {}
    for action in sorted(actions, key=lambda action: not one_line(action.owner or "")):
        owned.setdefault(one_line(action.owner or "").lower(), []).append(action)
    return [(one_line(items[0].owner or "") or NO_OWNER, items) for items in owned.values()]
