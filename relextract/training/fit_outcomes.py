"""Fits the regressions from a decision's phrases to its outcome."""

from collections.abc import Sequence

from relextract.corpora.minutes import LabelledItem, Minutes
from relextract.detection.outcomes import AGAINST, phrases
from relextract.features.linear import Logistic

_FEWEST_ITEMS, _RARE_WEIGHT = 3, 3


def fit_outcomes(meetings: Sequence[Minutes]) -> dict[str, Logistic]:
    """A sparse regression for each outcome of `AGAINST` that the labels hold."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    decisions = [(minutes, item) for minutes in meetings for item in minutes.items if item.kind == "decision"]
    bags = CountVectorizer(analyzer=lambda pair: _phrases(*pair), min_df=_FEWEST_ITEMS)
    inputs, models = bags.fit_transform(decisions), {}
    for name in sorted(AGAINST.keys() & {item.outcome for _, item in decisions}):
        model = LogisticRegression(C=0.5, max_iter=1000, class_weight={True: _RARE_WEIGHT})
        model.fit(inputs, [item.outcome == name for _, item in decisions])
        weights = zip(bags.get_feature_names_out().tolist(), model.coef_[0].round(2).tolist(), strict=True)
        # Most weights are too small to matter.
        models[name] = Logistic(
            {p: w for p, w in weights if abs(w) > 0.03}, round(float(model.intercept_[0]), 2)
        )
    return models


def _phrases(minutes: Minutes, item: LabelledItem) -> list[str]:
    utterances = minutes.meeting.utterances
    stating = {place.utterance for span in item.spans for place in span} or item.evidence
    return sorted(phrases((utterances[u].text for u in stating), (utterances[u].text for u in item.settles)))
