"""Finds a meeting's items: groups the tagged utterances, and reads each group again for its own sake."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np

from relextract.community.encoder import CommunityEncoder
from relextract.corpora.meeting import Meeting
from relextract.detection.focus import FocusedTagger, Reader
from relextract.detection.grouping import RECENT, Group, group, replaces
from relextract.detection.outcomes import outcome
from relextract.detection.repeats import clusters, pairs
from relextract.detection.tagger import Tagger
from relextract.features.linear import Logistic, logit
from relextract.records.tags import Reading, Tag, Tags
from relextract.resources.stored import load_model, save_model

SHIPPED = Path(__file__).with_name("shipped")
_KIND, _VERSION = "item-reader", 1
_TAGS_OF = {"decision": (Tag.STATES_DECISION, Tag.OF_DECISION), "action": (Tag.STATES_ACTION, Tag.OF_ACTION)}
_LEAST_WORTH = 0.15
"""Groups below this are not read again: under 1% of them are items."""
_SURE = 0.5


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


def _standing(tags: Tags, found: Iterable[Item]) -> list[Item]:
    """The items that no later one replaced, in spoken order."""
    items = sorted(found, key=lambda item: item.anchor)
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


def item_pairs(tags: Tags, items: Sequence[Item]) -> Iterator[tuple[int, int, dict[str, float]]]:
    """The places of two items that may be one, and the features that tell."""
    return pairs(tags, [item.reading for item in items], [item.kind for item in items])


def _distinct(
    tags: Tags, items: Sequence[Item], repeats: Logistic, as_item: Callable[[Group], Item | None]
) -> Iterator[Item]:
    """Items that are one are read again together, so that a motion meets its subject and its vote."""
    chances = {(first, second): repeats.probability(row) for first, second, row in item_pairs(tags, items)}
    for places in clusters(len(items), chances):
        parts = [items[place] for place in places]
        whole = len(parts) > 1 and as_item(
            tuple(sorted({index for part in parts for index in part.evidence}))
        )
        yield from [whole] if whole else parts


def _item(
    tags: Tags, read: Reader, outcomes: Mapping[str, Logistic], procedure: bool, members: Group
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
    repeats: Logistic = field(repr=False)
    calibration: Logistic
    trained_on: frozenset[str] = field(repr=False)

    def find(self, meeting: Meeting, tags: Tags, *, procedure: bool = False) -> list[tuple[Item, float]]:
        """Each item, with the probability that the minutes would hold it. Procedure only if asked for."""
        as_item = partial(_item, tags, self.focused.reader(meeting, tags), self.outcomes, procedure)
        read = sorted(filter(None, map(as_item, group(meeting, tags, self.encoder))), key=lambda i: i.anchor)
        # Asking for procedure must not change which of the other items are one.
        parts = ([item for item in read if item.procedure == flag] for flag in (False, True))
        items = _standing(tags, (i for part in parts for i in _distinct(tags, part, self.repeats, as_item)))
        return [(item, self.calibration.probability(item.features)) for item in items]

    def save(self, folder: str | Path) -> None:
        self.tagger.save(folder)
        self.encoder.save(folder)
        self.focused.save(folder)
        settings = {"calibration": asdict(self.calibration), "trained_on": sorted(self.trained_on)}
        settings["repeats"] = asdict(self.repeats)
        settings["outcomes"] = {name: asdict(model) for name, model in self.outcomes.items()}
        save_model(folder, _KIND, _VERSION, settings, {})

    @classmethod
    def load(cls, folder: str | Path) -> "ItemFinder":
        settings, _ = load_model(folder, _KIND, _VERSION)
        calibration, trained_on = Logistic(**settings["calibration"]), frozenset(settings["trained_on"])
        outcomes = {name: Logistic(**model) for name, model in settings["outcomes"].items()}
        networks = Tagger.load(folder), CommunityEncoder.load(folder), FocusedTagger.load(folder)
        return cls(*networks, outcomes, Logistic(**settings["repeats"]), calibration, trained_on)


@cache
def shipped_finder() -> ItemFinder:
    return ItemFinder.load(SHIPPED)
