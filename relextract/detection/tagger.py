"""The tagger: MiniLM, tuned to say what each utterance and word of a passage does."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_sequence, unpack_sequence

from relextract.corpora.meeting import Meeting
from relextract.detection.passages import (
    TOKENS,
    Line,
    cleaned_texts,
    to_document,
    to_lines,
    to_passages,
    tokenizer,
)
from relextract.records.tags import Tag, Tags, WordTag
from relextract.resources.errors import InputError
from relextract.resources.sentences import DIMENSIONS, load_minilm
from relextract.resources.stored import load_model, save_model

_KIND, _VERSION = "tagger", 1
_LAYERS = (3, 6)
"""MiniLM's last layer was trained to be averaged, which blurs its tokens. So the heads read another too."""
_WIDE, _STATE = len(_LAYERS) * DIMENSIONS, 256
_BATCH = 4
_UNREAD = -12.0
_WORTH_REREADING = -2.0
"""A passage is read again, cut elsewhere, if a logit of stating or settling an item reaches this."""
_TELLING, _LEAST_TELLING = [Tag.EVIDENCE, Tag.STATES, Tag.SETTLES], 0.3
_FULL_CONTEXT = 64
"""Tokens from a passage's edge at which a line's reading counts in full."""


class Tagger(nn.Module):
    """`settings` are MiniLM's. Its word embeddings stay as they were downloaded, and are not saved."""

    def __init__(self, **settings: float | str) -> None:
        super().__init__()
        # Building layers draws random numbers, which must not move the caller's generator.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            self.encoder = load_minilm(**settings)
            self.line_input = nn.Sequential(nn.Linear(2 * _WIDE, _STATE), nn.GELU())
            self.line_context = nn.GRU(_STATE, _STATE // 2, bidirectional=True)
            self.line_head = nn.Linear(_STATE, len(Tag))
            self.word_input = nn.Sequential(nn.Linear(_WIDE, _STATE // 2), nn.GELU())
            self.word_head = nn.Sequential(
                nn.Linear(3 * _STATE, _STATE // 2), nn.GELU(), nn.Linear(_STATE // 2, len(WordTag))
            )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)

    def forward(self, passages: Sequence[Sequence[Line]], *, half: bool = False) -> tuple[Tensor, Tensor]:
        """Logits of the passages' lines [line, Tag] and of their words [word, WordTag], end to end.

        `half` runs the encoder in bfloat16.
        """
        opening = tokenizer().token_to_id("[CLS]")
        rows = [
            [opening, *(t for line in passage for piece in ((line.mark,), *line.words) for t in piece)]
            for passage in passages
        ]
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)  # [passage, token]
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            layers = self.encoder(input_ids=ids, attention_mask=ids != 0, output_hidden_states=True)
        states = torch.cat([layers.hidden_states[n].float() for n in _LAYERS], dim=2)
        states = states[:, 1:][ids[:, 1:] != 0]  # [token, _WIDE]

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

    def tag(self, meeting: Meeting, *, reread: bool = True, half: bool = False) -> Tags:
        """Reads all of the meeting once, and its likelier passages again with other context."""
        words = [cleaned.text.split() for cleaned in cleaned_texts(meeting)]
        lines = to_lines(words, [utterance.speaker for utterance in meeting.utterances])
        average = _Average(len(words), sum(map(len, words)))
        passages = to_passages(lines)
        self._read(passages, average, half)
        if reread and len(passages) > 1:
            likely = average.logits()[0][:, [Tag.STATES, Tag.SETTLES]].max(axis=1) > _WORTH_REREADING
            shifted = to_passages(lines, TOKENS // 2)
            again = [p for p in shifted if likely[p[0].utterance : p[-1].utterance + 1].any()]
            self._read(again, average, half)
        return Tags(words, *average.logits())

    def with_outcomes(self, meeting: Meeting, tags: Tags, documents: Sequence[Sequence[int]]) -> Tags:
        """The tags, with the outcomes of these sets of utterances read anew from each set alone.

        In the meeting a vote may lie passages after its motion, and outcomes rub off on their neighbours.
        """
        logits, outcomes = tags.utterances.copy(), [Tag.REJECTED, Tag.DEFERRED]
        for members in documents:
            telling = [u for u in members if tags.probabilities[u, _TELLING].max() > _LEAST_TELLING]
            speakers = [meeting.utterances[u].speaker for u in telling]
            if passage := to_document(to_lines([tags.words[u] for u in telling], speakers)):
                with torch.inference_mode():
                    logits[np.ix_(members, outcomes)] = self([passage])[0][:, outcomes].mean(dim=0).numpy()
        return Tags(tags.words, logits, tags.of_words)

    @torch.inference_mode()
    def _read(self, passages: Sequence[Sequence[Line]], average: "_Average", half: bool) -> None:
        for start in range(0, len(passages), _BATCH):
            batch = passages[start : start + _BATCH]
            average.add(batch, *self(batch, half=half))

    def tuned(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def save(self, folder: str | Path) -> None:
        """Write the tuned weights in half precision."""
        weights = {name: weight.half() for name, weight in self.tuned().items()}
        save_model(folder, _KIND, _VERSION, {}, weights)

    @classmethod
    def load(cls, folder: str | Path) -> "Tagger":
        _, weights = load_model(folder, _KIND, _VERSION)
        tagger = cls()
        if weights.keys() != tagger.tuned().keys():
            raise InputError(f"{folder}: damaged model: these are not the tagger's weights")
        tagger.load_state_dict(weights, strict=False)
        return tagger.eval()


class _Average:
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
