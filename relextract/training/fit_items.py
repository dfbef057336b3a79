"""Trains what comes after the tagger: the grouping of items, their repeats, confidence and wording."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from relextract.community.encoder import CommunityEncoder
from relextract.community.gold import LinkedMeeting
from relextract.community.plain.examples import Example
from relextract.community.plain.fitting import fit_network
from relextract.community.plain.linkage import Thresholds
from relextract.community.plain.timeline import Timeline
from relextract.community.training import Schedule
from relextract.corpora.minutes import LabelledItem, Minutes
from relextract.detection.grouping import TASK, tagged
from relextract.detection.items import Item, item_pairs
from relextract.features.linear import Logistic, logit
from relextract.metrics.minutes import holds_facts, is_found, verdicts
from relextract.records.decisions import Decision
from relextract.records.tags import Reading, Tags
from relextract.resources.errors import InputError
from relextract.text.stems import content_stems
from relextract.training.examples import Targets
from relextract.wording.drafts import Draft, drafts
from relextract.wording.facts import fact_chances, stem_features
from relextract.wording.sentences import SpanRanker, written
from relextract.wording.spans import Run

NO_REPEATS = Logistic({}, logit(0))
_NEAR_WORDS = 50
"""A tagged utterance that no label cites belongs with whatever lies this near."""
_THRESHOLDS = Thresholds(merge=0.5, overlap=1.1)
"""Chosen on the organisations left out. No utterance joins a second item."""
_MINOR_WEIGHT, _SHRINKAGE = 0.3, 1.0
_GROUP_WEIGHTS = {"formal": 0.2}
"""Formal items are many and alike."""
_OVERLAP, _STRAY_COST = 0.3, 0.15
_COSTS = {"excess": 0.06, "second statement": 0.17, "stops": 0.04}
"""Against 1 for holding the facts. Lower costs raise stated F, and make sentences of scraps."""

_Row = tuple[dict[str, float], bool, float]
"""Features, a label and a weight."""


class _Match(NamedTuple):
    """A found item's reading, its label, and the meeting's words that the label chose."""

    reading: Reading
    label: LabelledItem
    chosen: set[int]
    weight: float


class _Choice(NamedTuple):
    """One item's drafts: their features, whether each holds the facts, and what each gains."""

    features: list[dict[str, float]]
    holds: list[bool]
    gains: list[float]
    weight: float


class Tagged(NamedTuple):
    minutes: Minutes
    tags: Tags


def fit_grouping(training: Sequence[Tagged], validation: Sequence[Tagged], seed: int) -> CommunityEncoder:
    """The community encoder for the task `items`, by the triplet loss on the items' evidence."""
    taught, checked = (
        [
            Example(linked, Timeline.of(linked.meeting), tags.probabilities[linked.positions])
            for minutes, tags in part
            if len((linked := _communities(minutes, tags)).utterances) > 1
        ]
        for part in (training, validation)
    )
    if not taught or not checked:
        raise InputError("the tagger finds nothing to group: train it on more meetings, or for more epochs")
    network, _ = fit_network(taught, checked, Schedule(epochs=6, seed=seed), None)
    return CommunityEncoder({TASK: network}, {TASK: _THRESHOLDS}, ())


def _communities(minutes: Minutes, tags: Tags) -> LinkedMeeting:
    """The tagger's own picks, so that the encoder meets its mistakes, each in its labelled item."""
    chosen = tagged(tags)
    groups = [set(item.evidence | item.superseded) for item in minutes.items]
    cited = [(index, members) for members in groups for index in sorted(members)]
    strays: list[tuple[int, set[int]]] = []
    for index in sorted(set(chosen).difference(*groups)):
        gaps = [
            (abs(tags.offsets[index] - tags.offsets[other]), members)
            for other, members in cited + strays[-1:]
        ]
        gap, members = min(gaps, key=lambda pair: pair[0], default=(_NEAR_WORDS, set()))
        if gap >= _NEAR_WORDS:
            groups.append(members := set())
        members.add(index)
        strays.append((index, members))
    communities = dict.fromkeys(tuple(n for n, index in enumerate(chosen) if index in g) for g in groups)
    ids = tuple(minutes.meeting.utterances[index].id for index in chosen)
    return LinkedMeeting(minutes.meeting, ids, tuple(filter(None, communities)))


def fit_repeats(meetings: Iterable[tuple[Tagged, Sequence[Item]]]) -> Logistic:
    """Whether two items are one, from the pairs of which both have a label."""
    rows: list[_Row] = []
    for (minutes, tags), items in meetings:
        labels = [_cited_label(minutes, item) for item in items]
        rows += [
            (features, labels[first] is labels[second], 1.0)
            for first, second, features in item_pairs(tags, items)
            if labels[first] and labels[second]
        ]
    return _regression(rows) if len({same for _, same, _ in rows}) > 1 else NO_REPEATS


def _cited_label(minutes: Minutes, item: Item) -> LabelledItem | None:
    """The label whose evidence holds the item's anchor, or else some of its evidence nearby."""
    ours = _unworded(minutes, item)
    citing = [label for label in minutes.items if item.anchor in label.evidence | label.superseded] or [
        label for label in minutes.items if is_found(ours, label) and label.evidence & set(item.evidence)
    ]
    return (
        _label_of(item, [label for label in citing if label.kind == item.kind] or citing) if citing else None
    )


def fit_decoding(meetings: Iterable[tuple[Minutes, Sequence[Item]]]) -> tuple[Logistic, SpanRanker]:
    """An item's confidence, and the ranker of its drafts. The taggers must not have seen these meetings."""
    found: list[_Row] = []
    matched: list[_Match] = []
    for minutes, items in meetings:
        listed, targets = [_unworded(minutes, item) for item in items], Targets(minutes)
        for item, ours, right in zip(
            items, listed, verdicts(listed, minutes.items, stated=False), strict=True
        ):
            if right is not None:
                found.append((item.features, right, 1.0))
            if right is not False:
                label = _label_of(item, [each for each in minutes.items if is_found(ours, each)])
                chosen = {word for run in (label.subject, *label.spans) for word in targets.run(run)}
                weight = (1.0 if label.main else _MINOR_WEIGHT) * _GROUP_WEIGHTS.get(minutes.group, 1)
                matched.append(_Match(item.reading, label, chosen, weight))
    if not matched:
        raise InputError("too few labelled items in the bodies left out to fit confidence and wording")
    facts = _regression([row for match in matched for row in _fact_rows(match)])
    choices = [_choice(match, facts) for match in matched]
    quality = _ranking(choices)
    complete = [
        (*max(zip(c.features, c.holds, strict=True), key=lambda draft: quality.score(draft[0])), c.weight)
        for c in choices
    ]
    return _regression(found), SpanRanker(quality, _regression(complete), facts)


def _fact_rows(match: _Match) -> list[_Row]:
    facts = {stem for fact in match.label.facts for way in fact for stem in content_stems(way)}
    described = stem_features(match.reading) if facts else {}
    return [(features, stem in facts, match.weight) for stem, features in described.items()]


def _choice(match: _Match, facts: Logistic) -> _Choice:
    reading, label, chosen, weight = match
    options = drafts(reading, fact_chances(reading, facts))
    holds = [holds_facts(written(reading, draft)[0], label) for draft in options]
    gains = [_gain(reading, draft, h, chosen, label) for draft, h in zip(options, holds, strict=True)]
    return _Choice([draft.features for draft in options], holds, gains, weight)


def _gain(reading: Reading, draft: Draft, holds: bool, chosen: set[int], label: LabelledItem) -> float:
    """Holding the facts pays, and so does F against the labelled spans. Joining other talk misleads."""
    tags, runs = reading.tags, draft.subjects + draft.runs
    shifts = [reading.starts[run.utterance] - tags.offsets[run.utterance] for run in runs]
    words = {n + shift for run, shift in zip(runs, shifts, strict=True) for n in range(run.start, run.stop)}
    overlap = 2 * len(words & chosen) / (len(words) + len(chosen))
    meant = set(content_stems(" ".join([label.text, *(way for fact in label.facts for way in fact)])))

    def is_stray(run: Run) -> bool:
        said = content_stems(" ".join(tags.spoken[run.start : run.stop]))
        is_evidence = reading.utterances[run.utterance] in label.evidence
        return sum(stem in meant for stem in said) < (0.2 if is_evidence else 0.5) * len(said)

    costs = sum(cost * draft.features[name] for name, cost in _COSTS.items())
    return holds + _OVERLAP * overlap - costs - _STRAY_COST * sum(map(is_stray, runs))


def _ranking(choices: Sequence[_Choice]) -> Logistic:
    """The weights with the most expected gain, when drafts are drawn by the softmax of their scores."""
    from scipy.optimize import minimize

    sizes = np.array([len(choice.gains) for choice in choices])
    starts = sizes.cumsum() - sizes
    inputs = np.array(
        [list(row.values()) for choice in choices for row in choice.features]
    )  # [draft, feature]
    gains = np.concatenate([np.array(choice.gains) * choice.weight for choice in choices])

    def by_item(reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
        return np.repeat(reduce.reduceat(values, starts), sizes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights
        chances = np.exp(scores - by_item(np.maximum, scores))
        chances /= by_item(np.add, chances)
        slope = inputs.T @ (chances * (gains - by_item(np.add, chances * gains)))
        return _SHRINKAGE * weights @ weights - chances @ gains, 2 * _SHRINKAGE * weights - slope

    fitted = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return Logistic(dict(zip(choices[0].features[0], fitted.round(4).tolist(), strict=True)), 0.0)


def _unworded(minutes: Minutes, item: Item) -> Decision:
    anchor, rank = minutes.meeting.utterances[item.anchor], 0.5 + item.features["stated"] / 12
    return Decision("", rank, anchor, (anchor,), kind=item.kind, outcome=item.outcome)


def _label_of(item: Item, near: Sequence[LabelledItem]) -> LabelledItem:
    return max(
        near, key=lambda label: (item.anchor in label.evidence, len(label.evidence & set(item.evidence)))
    )


def _regression(rows: Sequence[_Row]) -> Logistic:
    from sklearn.linear_model import LogisticRegression

    features, labels, weights = zip(*rows, strict=True)
    if len(set(labels)) < 2:
        return Logistic({}, logit((sum(labels) + 1) / (len(labels) + 2)))
    inputs = np.array([list(row.values()) for row in features])
    model = LogisticRegression(C=0.5, max_iter=1000).fit(inputs, labels, sample_weight=weights)
    return Logistic(
        dict(zip(features[0], model.coef_[0].round(4).tolist(), strict=True)),
        round(float(model.intercept_[0]), 4),
    )
