"""Finds a meeting's items: tags the utterances, groups them, and reads each group's kind and outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from relextract.community.encoder import CommunityEncoder
from relextract.corpora.meeting import Meeting
from relextract.detection.grouping import RECENT, Group, group, replaces
from relextract.detection.outcomes import outcome
from relextract.detection.tagger import Tagger
from relextract.features.linear import Logistic, logit
from relextract.records.tags import Tag, Tags
from relextract.resources.stored import load_model, save_model

SHIPPED = Path(__file__).with_name("shipped")
_KIND, _VERSION = "item-reader", 1
_TAGS_OF = {"decision": (Tag.STATES_DECISION, Tag.OF_DECISION), "action": (Tag.STATES_ACTION, Tag.OF_ACTION)}
_LEAST_WORTH = 0.03
_SURE = 0.5


@dataclass(frozen=True)
class Item:
    """An item before it is worded. `evidence` and `anchor`, which best states it, index the utterances."""

    evidence: Group
    anchor: int
    kind: str
    outcome: str | None
    procedure: bool
    features: dict[str, float] = field(repr=False)
    """What its confidence is computed from."""


def read_items(tags: Tags, groups: Sequence[Group], outcomes: Mapping[str, Logistic]) -> list[Item]:
    """The groups' items that stood at the end, however doubtful, in spoken order."""
    items = sorted(
        filter(None, (_item(tags, members, outcomes) for members in groups)), key=lambda item: item.anchor
    )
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


def _item(tags: Tags, members: Group, outcomes: Mapping[str, Logistic]) -> Item | None:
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
    if worth[kind] < _LEAST_WORTH and not is_procedure:
        return None
    if is_procedure:
        kind, stating, of = "decision", Tag.STATES, Tag.EVIDENCE
    features = {
        "stated": logit(p[:, stating].max()),
        "evidence": logit(p[:, of].max()),
        "amount of evidence": float(np.log(p[:, of].sum() + 0.01)),
        "any item": logit(p[:, Tag.STATES].max()),
        "settled": logit((standing * p[:, Tag.SETTLES]).max()),
        "other kind": 0.0 if is_procedure else logit(worth[other]),
        "action": float(kind == "action"),
    }
    anchor = members[int((standing * (p[:, stating] + 0.2 * p[:, Tag.STATES] + 0.05 * p[:, of])).argmax())]
    result = outcome(outcomes, tags, members, anchor) if kind == "decision" else None
    return Item(members, anchor, kind, result, is_procedure, features)


@dataclass(frozen=True)
class ItemFinder:
    """The trained parts. `trained_on` holds the ids of the meetings whose labels any of them learned from."""

    tagger: Tagger
    encoder: CommunityEncoder
    outcomes: Mapping[str, Logistic] = field(repr=False)
    calibration: Logistic
    trained_on: frozenset[str] = field(repr=False)

    def find(self, meeting: Meeting, tags: Tags) -> list[tuple[Item, float]]:
        """Each item, with the probability that the minutes would hold it."""
        groups = group(meeting, tags, self.encoder)
        deciding = [g for g in groups if tags.probabilities[g, Tag.STATES_DECISION].max() > _LEAST_WORTH]
        items = read_items(self.tagger.with_outcomes(meeting, tags, deciding), groups, self.outcomes)
        return [(item, self.calibration.probability(item.features)) for item in items]

    def save(self, folder: str | Path) -> None:
        self.tagger.save(folder)
        self.encoder.save(folder)
        settings = {"calibration": asdict(self.calibration), "trained_on": sorted(self.trained_on)}
        settings["outcomes"] = {name: asdict(model) for name, model in self.outcomes.items()}
        save_model(folder, _KIND, _VERSION, settings, {})

    @classmethod
    def load(cls, folder: str | Path) -> "ItemFinder":
        settings, _ = load_model(folder, _KIND, _VERSION)
        calibration, trained_on = Logistic(**settings["calibration"]), frozenset(settings["trained_on"])
        outcomes = {name: Logistic(**model) for name, model in settings["outcomes"].items()}
        return cls(Tagger.load(folder), CommunityEncoder.load(folder), outcomes, calibration, trained_on)


@cache
def shipped_finder() -> ItemFinder:
    return ItemFinder.load(SHIPPED)
