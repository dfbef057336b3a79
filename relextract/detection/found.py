"""What `find_decisions` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from relextract.corpora.meeting import Utterance
from relextract.detection.acts import Act
from relextract.records.documents import DecisionDocument


@dataclass(frozen=True)
class FoundDecision:
    """A decision's evidence, before it is worded.

    `content` holds the utterances of `document` that say what was decided, the best first: that one is the
    `anchor`. The others take it up or close the matter. `acts` gives, by utterance id, the probability of
    each act, and `weights` that of saying the decision. `confidence` is the probability that minutes of the
    meeting would list the decision.
    """

    document: DecisionDocument = field(repr=False)
    anchor: Utterance
    confidence: float
    content: tuple[Utterance, ...] = field(repr=False)
    acts: Mapping[str, Mapping[Act, float]] = field(repr=False)
    weights: Mapping[str, float] = field(repr=False)
