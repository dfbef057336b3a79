"""MiniLM with low-rank adapters (Hu et al. 2022), on which the act encoder and the judge are built."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from relextract.resources.pretrained import MINILM, model_folder
from relextract.resources.sentences import DIMENSIONS, load_minilm

_RANK, _LAYERS = 16, 6
_ADAPTED = {
    "query_key_value": (1, 3, ("attention.self.query", "attention.self.key", "attention.self.value")),
    "attended": (1, 1, ("attention.output.dense",)),
    "widen": (1, 4, ("intermediate.dense",)),
    "narrow": (4, 1, ("output.dense",)),
}
"""Each adapter's inputs and outputs, in units of `DIMENSIONS`, and the library's layers that it updates."""
_NORMS = {"attention_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}


def _stored_layer() -> nn.ModuleDict:
    adapters = {
        name: nn.ParameterDict(
            {"down": torch.zeros(_RANK, inputs * DIMENSIONS), "up": torch.zeros(outputs * DIMENSIONS, _RANK)}
        )
        for name, (inputs, outputs, _) in _ADAPTED.items()
    }
    return nn.ModuleDict({**adapters, **{name: nn.LayerNorm(DIMENSIONS) for name in _NORMS}})


class AdaptedMiniLM(nn.Module):
    """Its state is what 1.0.0 stored. The tokenizer keeps at most `max_tokens` of a text."""

    def __init__(self, max_tokens: int) -> None:
        super().__init__()
        self.width = DIMENSIONS
        self.tokenizer = Tokenizer.from_file(str(model_folder(MINILM) / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        self.embedding_norm = nn.LayerNorm(DIMENSIONS)
        self.layers = nn.ModuleList(_stored_layer() for _ in range(_LAYERS))

    @cached_property
    def _merged(self) -> Any:
        """The library's model with the stored state merged in, on first use."""
        model, stored = load_minilm().requires_grad_(False), self.state_dict()
        model.embeddings.LayerNorm.load_state_dict(self.embedding_norm.state_dict())
        for number, layer in enumerate(model.encoder.layer):
            for name, (_, _, parts) in _ADAPTED.items():
                update = stored[f"layers.{number}.{name}.up"] @ stored[f"layers.{number}.{name}.down"]
                for part, rows in zip(parts, update.chunk(len(parts)), strict=True):
                    layer.get_submodule(part).weight += rows
            for name, part in _NORMS.items():
                layer.get_submodule(part).load_state_dict(
                    self.get_submodule(f"layers.{number}.{name}").state_dict()
                )
        return model

    @property
    def words(self) -> Tensor:
        table: Tensor = self._merged.embeddings.word_embeddings.weight
        return table

    def last_states(self, embedded: Sequence[Tensor]) -> list[Tensor]:
        """From each text's token embeddings [tokens, width] to its last states, of the same shape."""
        mask = pad_sequence([torch.ones(len(text)) for text in embedded], batch_first=True)
        states = self._merged(
            inputs_embeds=pad_sequence(list(embedded), batch_first=True), attention_mask=mask
        )
        return [row[: len(text)] for row, text in zip(states.last_hidden_state, embedded, strict=True)]
