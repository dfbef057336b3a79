"""Finds a meeting's items: groups the tagged utterances, and reads each group again for its own sake."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from relextract.community.encoder import CommunityEncoder
from relextract.corpora.meeting import Meeting
from relextract.detection.focus import FocusedTagger, Reader
from relextract.detection.grouping import RECENT, Group, group, replaces, stated_words, unrelated
from relextract.detection.outcomes import outcome
from relextract.detection.tagger import Tagger
from relextract.features.linear import Logistic, logit
from relextract.records.tags import Reading, Tag, Tags
from relextract.resources.stored import load_model, save_model
from relextract.text.values import conflicts

SHIPPED = Path(__file__).with_name("shipped")
_KIND, _VERSION = "item-reader", 1
_TAGS_OF = {"decision": (Tag.STATES_DECISION, Tag.OF_DECISION), "action": (Tag.STATES_ACTION, Tag.OF_ACTION)}
_LEAST_WORTH = 0.15
"""Groups below this are not read again: under 1% of them are items."""
_SURE, _PLAINLY = 0.5, 0.8


@dataclass(frozen=True, eq=False)
class Item:
    """An item before it is worded. `evidence` and `anchor`, which best states it, index the utterances."""

    evidence: Group
    anchor: int
    kind: str
    outcome: str | None
    procedure: bool
    reading: Reading = field(repr=False)
    features: dict[str, float] = field(repr=False)
    """What its confidence is computed from."""


def read_items(
    tags: Tags,
    groups: Sequence[Group],
    read: Reader,
    outcomes: Mapping[str, Logistic],
    *,
    procedure: bool = False,
) -> list[Item]:
    """The groups' items that stood at the end, however doubtful, in spoken order."""
    found = (_item(tags, members, read, outcomes, procedure) for members in groups)
    items = sorted(_distinct(tags, filter(None, found)), key=lambda item: item.anchor)
    return [
        item
        for place, item in enumerate(items)
        if not any(
            tags.probabilities[later.anchor, Tag.STATES] > _SURE
            and (later.kind, later.outcome) == (item.kind, item.outcome)
            and replaces(tags, item.anchor, later.anchor, later.evidence)
            for later in items[place + 1 : place + RECENT]
        )
    ]


def _distinct(tags: Tags, items: Iterable[Item]) -> list[Item]:
    """Two items are one if their readings take each other's statement for evidence, and no value differs."""

    def are_one(first: Item, second: Item) -> bool:
        mutual = first.reading.evidence(second.anchor) + second.reading.evidence(first.anchor)
        said = [stated_words(tags, item.anchor) for item in (first, second)]
        return (
            mutual / 2 > (_PLAINLY if unrelated(*said) else _SURE)
            and (first.kind, first.outcome, first.procedure)
            == (second.kind, second.outcome, second.procedure)
            and not conflicts(*said)
        )

    def standing(item: Item) -> tuple[bool, float]:
        return bool(tags.probabilities[item.anchor, Tag.SUPERSEDED] < _SURE), item.features["stated"]

    kept: list[Item] = []
    for item in items:
        same = next((other for other in kept[-RECENT:] if are_one(other, item)), None)
        if same is None:
            kept.append(item)
        else:
            surer = max(same, item, key=standing)
            kept[kept.index(same)] = replace(surer, evidence=tuple(sorted({*same.evidence, *item.evidence})))
    return kept


def _item(
    tags: Tags, members: Group, read: Reader, outcomes: Mapping[str, Logistic], procedure: bool
) -> Item | None:
    p = tags.probabilities[list(members)]  # [member, Tag]
    standing = 1 - p[:, Tag.SUPERSEDED]
    worth = {
        kind: float(p[:, stating].max() + p[:, of].max()) / 2 for kind, (stating, of) in _TAGS_OF.items()
    }
    kind, other = sorted(worth, key=worth.__getitem__, reverse=True)
    stating, of = _TAGS_OF[kind]

    is_procedure = bool(
        np.average(p[:, Tag.PROCEDURE], weights=p[:, Tag.STATES] + p[:, Tag.SETTLES] + 1e-6) > _SURE
    )
    if not (procedure if is_procedure else worth[kind] >= _LEAST_WORTH):
        return None
    if is_procedure:
        kind, stating, of = "decision", Tag.STATES, Tag.EVIDENCE
    anchor = members[int((standing * (p[:, stating] + 0.2 * p[:, Tag.STATES] + 0.05 * p[:, of])).argmax())]
    reading = read(members, anchor, kind == "action")
    own = reading.tags.probabilities  # [line, Tag]
    features = {
        "stated": logit(p[:, stating].max()),
        "evidence": logit(p[:, of].max()),
        "amount of evidence": float(np.log(p[:, of].sum() + 0.01)),
        "any item": logit(p[:, Tag.STATES].max()),
        "settled": logit((standing * p[:, Tag.SETTLES]).max()),
        "other kind": 0.0 if is_procedure else logit(worth[other]),
        "action": float(kind == "action"),
        "main": logit(own[:, of].sum() / own[:, Tag.EVIDENCE].sum().clip(1e-6)),
        "stated alone": logit(own[:, stating].max()),
        "settled alone": logit(own[:, Tag.SETTLES].max()),
    }
    result = outcome(outcomes, reading) if kind == "decision" else None
    return Item(members, anchor, kind, result, is_procedure, reading, features)


@dataclass(frozen=True)
class ItemFinder:
    """The trained parts. `trained_on` holds the ids of the meetings whose labels any of them learned from."""

    tagger: Tagger
    encoder: CommunityEncoder
    focused: FocusedTagger
    outcomes: Mapping[str, Logistic] = field(repr=False)
    calibration: Logistic
    trained_on: frozenset[str] = field(repr=False)

    def find(self, meeting: Meeting, tags: Tags, *, procedure: bool = False) -> list[tuple[Item, float]]:
        """Each item, with the probability that the minutes would hold it. Procedure only if asked for."""
        groups, read = group(meeting, tags, self.encoder), self.focused.reader(meeting, tags)
        items = read_items(tags, groups, read, self.outcomes, procedure=procedure)
        return [(item, self.calibration.probability(item.features)) for item in items]

    def save(self, folder: str | Path) -> None:
        self.tagger.save(folder)
        self.encoder.save(folder)
        self.focused.save(folder)
        settings = {"calibration": asdict(self.calibration), "trained_on": sorted(self.trained_on)}
        settings["outcomes"] = {name: asdict(model) for name, model in self.outcomes.items()}
        save_model(folder, _KIND, _VERSION, settings, {})

    @classmethod
    def load(cls, folder: str | Path) -> "ItemFinder":
        settings, _ = load_model(folder, _KIND, _VERSION)
        calibration, trained_on = Logistic(**settings["calibration"]), frozenset(settings["trained_on"])
        outcomes = {name: Logistic(**model) for name, model in settings["outcomes"].items()}
        networks = Tagger.load(folder), CommunityEncoder.load(folder), FocusedTagger.load(folder)
        return cls(*networks, outcomes, calibration, trained_on)


@cache
def shipped_finder() -> ItemFinder:
    return ItemFinder.load(SHIPPED)
