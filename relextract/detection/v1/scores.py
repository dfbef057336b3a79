"""What the models make of each utterance of a meeting."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from relextract.detection.acts import Act
from relextract.detection.v1.context import CUE_COLUMNS, WAS_READ, ContextModel, turn_taking
from relextract.detection.v1.encoder import ACT, CONTENT, REVISION

Floats = NDArray[np.float32]
UNJUDGED = -6.0
_SHORT_AND_LONG_WORDS = (1000, 3500)


@dataclass(frozen=True)
class Scores:
    """Cleaned texts and probabilities, one row for each utterance.

    `acts` [utterances, Act], `revision`, `own_content` and `cues` [utterances, CUES] go by an utterance's own
    words. `roles` [utterances, Role] and `content`, of saying what a decision is, also go by its context.
    `setting` is the logit of a decision falling at this point of a long meeting.
    `worth` is the judge's logit, or `UNJUDGED`.
    """

    texts: Sequence[str]
    speakers: Sequence[str | None]
    acts: Floats
    revision: Floats
    own_content: Floats
    cues: Floats
    roles: Floats
    content: Floats
    setting: Floats
    worth: Floats

    @cached_property
    def words_before(self) -> NDArray[np.int64]:
        """A clock that needs no times: the words spoken before each utterance, and last of all in total."""
        return np.cumsum([0, *(len(text.split()) for text in self.texts)])

    @cached_property
    def long(self) -> float:
        """From 0 for a short meeting, whose minutes hold all that was settled, to 1 for a long one."""
        return float(np.interp(np.log1p(self.words_before[-1]), np.log(_SHORT_AND_LONG_WORDS), [0, 1]))

    @cached_property
    def _summed_logits(self) -> Floats:
        return _logits(self.content) + self.worth

    @cached_property
    def belief(self) -> Floats:
        """The probability of saying what a decision is, by the context models and the judge together."""
        return np.asarray(1 / (1 + np.exp(-self._summed_logits / 2)), np.float32)

    @cached_property
    def noteworthy(self) -> Floats:
        """A logit of each utterance being among the few that the minutes of a long meeting record.

        The weights are fixed: the held-out meetings have too few decisions to fit them.
        """
        encoded = _logits(self.content) + _logits(self.own_content)
        worded = 0.5 * self.worth + 0.3 * _logits(self.cues[:, 0]) + 0.1 * encoded
        return np.asarray(self.setting + worded + 2, np.float32)

    @cached_property
    def promise(self) -> Floats:
        """What ranks the utterances as anchors."""
        return np.asarray(self.long * self.noteworthy + (1 - self.long) * self._summed_logits, np.float32)

    @cached_property
    def ranking(self) -> list[int]:
        """The utterances' indices, the most promising first."""
        return [int(index) for index in np.argsort(-self.promise, kind="stable")]


def _logits(probabilities: Floats) -> Floats:
    return np.asarray(np.log((probabilities + 0.004) / (1.004 - probabilities)), np.float32)


@torch.no_grad()
def score_in_context(
    texts: Sequence[str],
    speakers: Sequence[str | None],
    descriptions: Tensor,
    setting: Floats,
    models: Sequence[ContextModel],
) -> Scores:
    """Average the context models' logits for one meeting's `descriptions`."""
    turns = turn_taking(speakers)[None]
    outputs = [model(descriptions[None], turns) for model in models]
    roles, content = (torch.cat(logits).mean(0) for logits in zip(*outputs, strict=True))
    read = descriptions[:, WAS_READ]
    acts = descriptions[:, ACT].softmax(-1) * read[:, None]
    acts[:, Act.NONE] += 1 - read
    return Scores(
        texts,
        speakers,
        acts.numpy(),
        (descriptions[:, REVISION].sigmoid() * read).numpy(),
        (descriptions[:, CONTENT].sigmoid() * read).numpy(),
        descriptions[:, CUE_COLUMNS].sigmoid().numpy(),
        roles.softmax(-1).numpy(),
        content.sigmoid().numpy(),
        setting,
        np.full(len(texts), UNJUDGED, np.float32),
    )
