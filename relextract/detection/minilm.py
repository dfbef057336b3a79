"""MiniLM with low-rank adapters (Hu et al. 2022), on which the act encoder and the judge are built."""

import json
from collections.abc import Sequence
from itertools import groupby

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from relextract.resources.pretrained import MINILM, model_folder

RANK = 16


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus a trainable low-rank update."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        self.down = nn.Parameter(torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        frozen = functional.linear(inputs, self.weight, self.bias)
        return frozen.addmm_(inputs @ self.down.T, self.up.T.to(frozen.dtype))


def _layer_norm(base: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(base[f"{name}.LayerNorm.bias"]), eps=1e-12)
    norm.load_state_dict({part: base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm


class AdaptedLayer(nn.Module):
    """A BERT layer over packed tokens. Only attention sees padding, which halves the cost on speech."""

    def __init__(self, base: dict[str, Tensor], name: str, heads: int) -> None:
        super().__init__()

        def linear(*parts: str) -> AdaptedLinear:
            weight, bias = (torch.cat([base[f"{name}.{p}.{k}"] for p in parts]) for k in ("weight", "bias"))
            return AdaptedLinear(weight, bias)

        self.heads = heads
        self.query_key_value = linear(*(f"attention.self.{part}" for part in ("query", "key", "value")))
        self.attended = linear("attention.output.dense")
        self.attention_norm = _layer_norm(base, f"{name}.attention.output")
        self.widen = linear("intermediate.dense")
        self.narrow = linear("output.dense")
        self.output_norm = _layer_norm(base, f"{name}.output")

    def forward(self, states: Tensor, lengths: list[tuple[int, int]]) -> Tensor:
        """`states` is [tokens, width]: runs of `count` texts of one `length`, as `lengths` lists."""
        runs = self.query_key_value(states).split([length * count for length, count in lengths])
        mixed = []
        for run, (length, count) in zip(runs, lengths, strict=True):
            query, key, value = run.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(query, key, value)
            mixed.append(attended.transpose(1, 2).reshape(count * length, -1))
        states = self.attention_norm(states + self.attended(torch.cat(mixed)))
        output: Tensor = self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output


class AdaptedMiniLM(nn.Module):
    """Its state holds only what is trained. The tokenizer keeps at most `max_tokens` of a text."""

    words: Tensor
    positions: Tensor
    tune_in_bfloat16 = False

    def __init__(self, max_tokens: int) -> None:
        super().__init__()
        folder = model_folder(MINILM)
        config = json.loads((folder / "config.json").read_bytes())
        base = load_file(folder / "model.safetensors")
        self.width: int = config["hidden_size"]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        segment = base["embeddings.token_type_embeddings.weight"][0]
        positions = base["embeddings.position_embeddings.weight"] + segment
        self.register_buffer("words", base["embeddings.word_embeddings.weight"], persistent=False)
        self.register_buffer("positions", positions, persistent=False)
        self.embedding_norm = _layer_norm(base, "embeddings")
        self.layers = nn.ModuleList(
            AdaptedLayer(base, f"encoder.layer.{index}", config["num_attention_heads"])
            for index in range(config["num_hidden_layers"])
        )

    def last_states(self, embedded: Sequence[Tensor]) -> list[Tensor]:
        """From each text's token embeddings [tokens, width] to its last states, of the same shape."""
        order = sorted(range(len(embedded)), key=lambda index: len(embedded[index]))
        sizes = [len(embedded[index]) for index in order]
        lengths = [(length, len(list(run))) for length, run in groupby(sizes)]
        places = torch.tensor([place for size in sizes for place in range(size)])
        states = self.embedding_norm(torch.cat([embedded[index] for index in order]) + self.positions[places])
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and self.tune_in_bfloat16):
            for layer in self.layers:
                states = layer(states, lengths)
        by_index = dict(zip(order, states.float().split(sizes), strict=True))
        return [by_index[index] for index in range(len(embedded))]
