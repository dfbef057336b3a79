"""Tunes the judge on the model-labelled candidates of real meetings and on the exchanges' likelier lines."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from relextract.detection.acts import Act
from relextract.detection.judge import ROLES, WORTH, Judge, Passage
from relextract.detection.training.descent import descend
from relextract.detection.training.fit_encoder import class_loss
from relextract.detection.training.frames import FRAMED
from relextract.detection.training.talk import EXCHANGES, Example, Talk
from relextract.detection.training.variation import swap_topic, topic_words, unpunctuated
from relextract.resources.progress import progress

BATCH = {EXCHANGES: 6, "ami": 4, "icsi": 2, "zoom": 4}
"""How many passages of each domain make a batch."""
POLISHING_BATCH = {FRAMED: 6, EXCHANGES: 6, "ami": 2, "icsi": 1, "zoom": 3}
"""For a second, shorter round. Plain refusals and motions are rare in the rest, and common in the frames."""

_LEARNING_RATE = 1e-3
_WARM_UP = 20
_REACH = 20
_LEAST_CUE = 0.03


def _shuffled_forever(pool: list[tuple[Talk, int]], random: Random) -> Iterator[tuple[Talk, int]]:
    while True:
        yield from random.sample(pool, len(pool))


class PassageSampler:
    """Draws every candidate once before it draws any again, varied so that no field can be recognised."""

    def __init__(
        self, talks: Sequence[Talk], cues: Sequence[Tensor], general: frozenset[str], seed: int
    ) -> None:
        self.random, self.general, self.topics = Random(seed), general, topic_words(talks, general)
        pools: dict[str, list[tuple[Talk, int]]] = defaultdict(list)
        for talk, scores in zip(talks, cues, strict=True):
            likely = (scores[:, 0].sigmoid() > _LEAST_CUE).tolist()
            for index, example in enumerate(talk.examples):
                plain = talk.domain == EXCHANGES and example.act not in (Act.PROPOSAL, Act.STATEMENT)
                if example.worth is not None and (likely[index] or not plain):
                    pools[FRAMED if talk.meeting.id.startswith(FRAMED) else talk.domain].append((talk, index))
        self.draws = {domain: _shuffled_forever(pool, self.random) for domain, pool in pools.items()}

    def batch(self, judge: Judge, counts: Mapping[str, int]) -> list[tuple[Passage, Example]]:
        return [
            (self._varied(judge, talk, index), talk.examples[index])
            for domain, count in counts.items()
            for talk, index in islice(self.draws.get(domain, ()), count)
        ]

    def _varied(self, judge: Judge, talk: Talk, index: int) -> Passage:
        chance, start = self.random.random, max(index - _REACH, 0)
        around = talk.examples[start : index + _REACH]
        texts = [example.text for example in around]
        if chance() < (0.15 if talk.domain == EXCHANGES else 0.3):
            texts = [swap_topic(text, self.general, self.topics, self.random) for text in texts]
        if chance() < 0.1:
            texts = [unpunctuated(text) for text in texts]
        named = chance() > 0.15
        return judge.passage(texts, [example.speaker if named else None for example in around], index - start)


def fit_judge(new_sampler: Callable[[int], PassageSampler], steps: int, bfloat16: bool) -> Judge:
    """Each round asks for a sampler. Adapters start from torch's generator, which the caller seeds."""
    judge = Judge()
    judge.tune_in_bfloat16 = bfloat16
    _tune(judge, new_sampler(0), BATCH, steps, _LEARNING_RATE)
    _tune(judge, new_sampler(1), POLISHING_BATCH, 1 + steps // 3, _LEARNING_RATE / 2)
    return judge.eval()


def _tune(judge: Judge, sampler: PassageSampler, counts: Mapping[str, int], steps: int, rate: float) -> None:
    optimizer = torch.optim.AdamW(judge.parameters(), rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1, 1.5 * (steps - step) / steps)
    )
    for _ in progress(range(steps), "Tuning the judge"):
        passages, examples = zip(*sampler.batch(judge, counts), strict=True)
        verdicts = judge(passages)
        worth = torch.tensor([example.worth for example in examples])
        loss = functional.binary_cross_entropy_with_logits(verdicts[:, WORTH], worth, reduction="sum")
        loss += 0.5 * class_loss(verdicts[:, ROLES], [example.role for example in examples])
        descend(judge, loss / len(examples), schedule)
