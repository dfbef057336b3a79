"""Table 1's structural features: an utterance's part in an adjacency pair."""

from relextract.corpora.meeting import AdjacencyPair, Utterance
from relextract.records.documents import DecisionDocument

PAIR_FEATURES = (
    "in_pair",
    "pair_type",
    "other_part_is_decision",
    "pair_part",
    "positive_feedback",
    "answers_question",
)
_QUESTION_ACTS = ("el.", "q")
"""How AMI's elicit acts and ICSI's questions begin."""


def pair_features(document: DecisionDocument, utterance: Utterance) -> dict[str, str]:
    """Of several pairs that hold the utterance, the first with both of its parts describes it."""
    pairs = [pair for pair in document.meeting.adjacency_pairs if utterance.id in (pair.source, pair.target)]
    values = dict.fromkeys(PAIR_FEATURES, "none") | {"in_pair": str(bool(pairs))}
    if not pairs:
        return values
    pair = min(pairs, key=lambda pair: None in (pair.source, pair.target))
    is_source = pair.source == utterance.id
    values["pair_type"] = pair.type or "untyped"
    values["pair_part"] = "source" if is_source else "target"
    values["other_part_is_decision"] = str(
        (pair.target if is_source else pair.source) in _decision_related(document)
    )
    if is_source:
        values["positive_feedback"] = str(pair.type == "POS")
    else:
        values["answers_question"] = str(_source_is_question(document, pair))
    return values


def _decision_related(document: DecisionDocument) -> set[str]:
    """Known from the document alone, so that its features do not depend on what it is batched with."""
    if document.gold:
        return {
            id for sentence in document.meeting.linked(document.gold.section) for id in sentence.utterances
        }
    return {utterance.id for utterance in document.utterances}


def _source_is_question(document: DecisionDocument, pair: AdjacencyPair) -> bool:
    if pair.source not in document.meeting.positions:
        return False
    (source,) = document.meeting.select([str(pair.source)])
    return (source.dialogue_act or "").startswith(_QUESTION_ACTS) or source.text.endswith("?")
