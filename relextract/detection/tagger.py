"""The tagger: MiniLM, tuned to say what each utterance and word of a passage does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_sequence, unpack_sequence

from relextract.corpora.meeting import Meeting
from relextract.detection.passages import TOKENS, Line, cleaned_texts, to_lines, to_passages, tokenizer
from relextract.records.tags import Floats, Tag, Tags, WordTag
from relextract.resources.errors import InputError
from relextract.resources.sentences import DIMENSIONS, load_minilm
from relextract.resources.stored import load_model, save_model

_VERSION, _SCALE = 1, ".scale"
_LAYERS = (3, 6)
"""MiniLM's last layer was trained to be averaged, which blurs its tokens. So the heads read another too."""
WIDE, _STATE = len(_LAYERS) * DIMENSIONS, 256
_BATCH = 4
_UNREAD = -12.0
_WORTH_REREADING = -2.0
"""A passage is read again, cut elsewhere, if a logit of stating or settling an item reaches this."""
_FULL_CONTEXT = 64
"""Tokens from a passage's edge at which a line's reading counts in full."""


def _has_bfloat16() -> bool:
    """Whether the processor multiplies in bfloat16, which is then up to four times as fast."""
    # Older releases of PyTorch do not tell.
    return hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Tagger(nn.Module):
    """`settings` are MiniLM's. Its word embeddings stay as they were downloaded, and are not saved."""

    KIND = "tagger"

    def __init__(self, **settings: float | str) -> None:
        super().__init__()
        # Building layers draws random numbers, which must not move the caller's generator.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            self.encoder = load_minilm(**settings)
            self.line_input = nn.Sequential(nn.Linear(2 * WIDE, _STATE), nn.GELU())
            self.line_context = nn.GRU(_STATE, _STATE // 2, bidirectional=True)
            self.line_head = nn.Linear(_STATE, len(Tag))
            self.word_input = nn.Sequential(nn.Linear(WIDE, _STATE // 2), nn.GELU())
            self.word_head = nn.Sequential(
                nn.Linear(3 * _STATE, _STATE // 2), nn.GELU(), nn.Linear(_STATE // 2, len(WordTag))
            )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)

    def forward(
        self, passages: Sequence[Sequence[Line]], cues: Sequence[Floats] = ()
    ) -> tuple[Tensor, Tensor]:
        """Logits of the passages' lines [line, Tag] and of their words [word, WordTag], end to end.

        `cues` are for `FocusedTagger`.
        """
        opening = tokenizer().token_to_id("[CLS]")
        rows = [
            [opening, *(t for line in passage for piece in ((line.mark,), *line.words) for t in piece)]
            for passage in passages
        ]
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)  # [passage, token]
        states = self._states(ids, cues)[:, 1:][ids[:, 1:] != 0]  # [token, WIDE]

        lines = [line for passage in passages for line in passage]
        sizes = torch.tensor([line.size for line in lines])
        means = torch.segment_reduce(states, "mean", lengths=sizes)
        alone = self.line_input(torch.cat([means, states[sizes.cumsum(0) - sizes]], dim=1))
        context, _ = self.line_context(pack_sequence(alone.split(list(map(len, passages))), False))
        of_lines = alone + torch.cat(unpack_sequence(context))  # [line, _STATE]

        pieces = torch.tensor([size for line in lines for size in (1, *map(len, line.words))])
        is_word = torch.tensor([n > 0 for line in lines for n in range(1 + len(line.words))])
        ends = pieces.cumsum(0)[is_word]
        starts = ends - pieces[is_word]
        counts = torch.tensor([len(line.words) for line in lines])
        last = (sizes.cumsum(0) - 1).repeat_interleave(counts)
        # A word's last token, and the tokens beside it, hold the commas and stops at which spans end.
        tokens = self.word_input(states)
        around = [tokens[n] for n in (starts - 1, starts, ends - 1, torch.minimum(ends, last))]
        own_line = of_lines.repeat_interleave(counts, dim=0)
        return self.line_head(of_lines), self.word_head(torch.cat([*around, own_line], dim=1))

    def _states(self, ids: Tensor, cues: Sequence[Floats]) -> Tensor:
        return self._encoded(self.encoder.embeddings.word_embeddings(ids), ids != 0)

    def _encoded(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """[passage, token, WIDE]."""
        with torch.autocast("cpu", torch.bfloat16, enabled=_has_bfloat16()):
            layers = self.encoder(inputs_embeds=embedded, attention_mask=mask, output_hidden_states=True)
        return torch.cat([layers.hidden_states[n].float() for n in _LAYERS], dim=2)

    def tag(self, meeting: Meeting) -> Tags:
        """Reads all of the meeting once, and its likelier passages again with other context."""
        words = [cleaned.text.split() for cleaned in cleaned_texts(meeting)]
        lines = to_lines(words, [utterance.speaker for utterance in meeting.utterances])
        average = Average(len(words), sum(map(len, words)))
        passages = to_passages(lines)
        self._read(passages, average)
        if len(passages) > 1:
            likely = average.logits()[0][:, [Tag.STATES, Tag.SETTLES]].max(axis=1) > _WORTH_REREADING
            shifted = to_passages(lines, TOKENS // 2)
            again = [p for p in shifted if likely[p[0].utterance : p[-1].utterance + 1].any()]
            self._read(again, average)
        return Tags(words, *average.logits())

    @torch.inference_mode()
    def _read(self, passages: Sequence[Sequence[Line]], average: "Average") -> None:
        for start in range(0, len(passages), _BATCH):
            batch = passages[start : start + _BATCH]
            average.add(batch, *self(batch))

    def tuned(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def save(self, folder: str | Path) -> None:
        """Write the tuned weights, those of matrices in 8 bits with a scale for each row."""
        weights = {name: weight.detach() for name, weight in self.tuned().items()}
        for name, weight in list(weights.items()):
            if weight.dim() == 2:
                scale = weights[name + _SCALE] = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
                weights[name] = (weight / scale).round().to(torch.int8)
        save_model(folder, self.KIND, _VERSION, {}, weights)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        _, stored = load_model(folder, cls.KIND, _VERSION)
        weights = {n: w * stored.get(n + _SCALE, 1) for n, w in stored.items() if not n.endswith(_SCALE)}
        tagger = cls()
        if weights.keys() != tagger.tuned().keys():
            raise InputError(f"{folder}: damaged model: these are not the tagger's weights")
        tagger.load_state_dict(weights, strict=False)
        return tagger.eval()


class Average:
    """The logits of every reading, weighted by how much context each line had on its shorter side."""

    def __init__(self, utterances: int, words: int) -> None:
        # The last column sums the weights.
        self._utterances = np.zeros((utterances, len(Tag) + 1), np.float32)
        self._words = np.zeros((words, len(WordTag) + 1), np.float32)

    def add(self, passages: Sequence[Sequence[Line]], of_lines: Tensor, of_words: Tensor) -> None:
        line_rows, word_rows = (
            np.pad(t.numpy(), ((0, 0), (0, 1)), constant_values=1) for t in (of_lines, of_words)
        )
        for passage in passages:
            before, total = 0, sum(line.size for line in passage)
            for line in passage:
                weight = 0.1 + min(before, total - before - line.size, _FULL_CONTEXT) / _FULL_CONTEXT
                self._utterances[line.utterance] += weight * line_rows[0]
                self._words[line.first : line.first + len(line.words)] += (
                    weight * word_rows[: len(line.words)]
                )
                before, line_rows, word_rows = before + line.size, line_rows[1:], word_rows[len(line.words) :]

    def logits(self) -> tuple[np.ndarray, np.ndarray]:
        utterances, words = (
            np.where(sums[:, -1:] > 0, sums[:, :-1] / sums[:, -1:].clip(1e-6), np.float32(_UNREAD))
            for sums in (self._utterances, self._words)
        )
        return utterances, words
