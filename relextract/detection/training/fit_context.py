"""Trains the context model on stretches of real meetings and on meetings stitched from exchanges."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from random import Random

import torch
from torch import Tensor

from relextract.detection.context import ContextModel, describe, turn_taking, worth_reading
from relextract.detection.cues import CueModel
from relextract.detection.encoder import CODE, ActEncoder
from relextract.detection.training.descent import descend
from relextract.detection.training.fit_encoder import class_loss, flag_loss
from relextract.detection.training.stitching import Described, Stitcher
from relextract.detection.training.talk import EXCHANGES, Example, Talk
from relextract.detection.training.variation import as_captions
from relextract.resources.progress import progress

STRETCH = 40
BATCH = {EXCHANGES: 12, "ami": 7, "icsi": 3, "zoom": 6}
"""How many stretches of each domain make a batch."""

_QUIET_SHARE = 0.25
_CAPTION_SHARE = 0.3
_LEARNING_RATE = 4e-3
_LOGIT_NOISE = 0.8

Stretches = dict[str, list[list[Described]]]


def _described(
    examples: Sequence[Example], cues: Tensor, read: Sequence[int], encoder: ActEncoder
) -> list[Described]:
    texts = [example.text for example in examples]
    rows = describe(texts, cues, read, encoder.read([texts[index] for index in read]))
    return [Described(example, row) for example, row in zip(examples, rows, strict=True)]


def _read_exchanges(
    talks: Sequence[tuple[Talk, Tensor]], cue_model: CueModel, encoder: ActEncoder, random: Random
) -> list[list[Described]]:
    """Each exchange, and some once more as captions. All are read in one go, which fills the batches."""
    captions = [as_captions(talk.examples, random) for talk, _ in talks if random.random() < _CAPTION_SHARE]
    exchanges = [*(talk.examples for talk, _ in talks), *captions]
    caption_cues = cue_model.score([example.text for lines in captions for example in lines])
    cues = torch.cat([*(scores for _, scores in talks), caption_cues])
    examples = [example for lines in exchanges for example in lines]
    described = iter(_described(examples, cues, range(len(examples)), encoder))
    return [list(islice(described, len(lines))) for lines in exchanges]


def read_stretches(
    talks: Sequence[Talk], cues: Sequence[Tensor], cue_model: CueModel, encoder: ActEncoder, seed: int
) -> Stretches:
    """By domain: the exchanges, and the stretches of meetings that hold decisions.

    Only a share of the other stretches is read. Calibration later corrects for that.
    """
    random = Random(seed)
    scored = list(zip(talks, cues, strict=True))
    stretches: Stretches = defaultdict(list)
    invented = [(talk, scores) for talk, scores in scored if talk.domain == EXCHANGES]
    stretches[EXCHANGES] = _read_exchanges(invented, cue_model, encoder, random)
    for talk, scores in progress(
        [pair for pair in scored if pair[0].domain != EXCHANGES], "Reading meetings"
    ):
        # Counting from the end keeps the last minutes, in which so much is settled.
        spans = [
            range(end - STRETCH, end)
            for end in range(len(scores), STRETCH - 1, -STRETCH)
            if any(e.content for e in talk.examples[end - STRETCH : end]) or random.random() < _QUIET_SHARE
        ]
        read = sorted({index for span in spans for index in span} & set(worth_reading(talk.texts, scores)))
        described = _described(talk.examples, scores, read, encoder)
        stretches[talk.domain] += [described[span.start : span.stop] for span in spans]
    return stretches


def fit_context(stretches: Stretches, steps: int, seed: int) -> ContextModel:
    """Weights and noise come from torch's global generator, which the caller seeds."""
    random, stitcher = Random(seed), Stitcher(stretches[EXCHANGES], seed)
    model = ContextModel()
    optimizer = torch.optim.AdamW(model.parameters(), _LEARNING_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1 - step / steps)
    for _ in progress(range(steps), "Training the context model"):
        batch = [
            stitcher.meeting(STRETCH) if domain == EXCHANGES else random.choice(stretches[domain])
            for domain, count in BATCH.items()
            if stretches.get(domain)
            for _ in range(count)
        ]
        examples = [line.example for stretch in batch for line in stretch]
        rows = torch.stack([line.row for stretch in batch for line in stretch]).view(len(batch), STRETCH, -1)
        # The encoder is surer of what it was trained on than it will be of new meetings.
        noise = _LOGIT_NOISE * torch.randn_like(rows[..., : CODE.start])
        rows[..., : CODE.start] += noise * (rows[..., : CODE.start] != 0)
        turns = torch.stack([turn_taking([line.example.speaker for line in stretch]) for stretch in batch])
        roles, content = model(rows, turns * (torch.rand(len(batch), 1, 1) > 0.2))
        role_loss = class_loss(roles.flatten(0, 1), [example.role for example in examples])
        loss = role_loss + 2 * flag_loss(content.flatten(), [example.content for example in examples])
        descend(model, loss / len(examples), schedule)
    return model.eval()
