"""MiniLM with low-rank adapters (Hu et al. 2022), reading one utterance at a time for what it does."""

import json
from collections.abc import Sequence

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from relextract.detection.acts import Act
from relextract.resources.pretrained import MINILM, model_folder

RANK = 16
MAX_TOKENS = 64
BATCH_TOKENS = 1024
CODE_SIZE = 32

ACT = slice(0, len(Act))
"""Columns of a reading: the logits of the acts."""
CONTENT = len(Act)
"""The logit that the minutes of a real meeting would link the utterance to a decision."""
REVISION = CONTENT + 1
"""The logit of going back on something that was settled."""
CODE = slice(REVISION + 1, REVISION + 1 + CODE_SIZE)
"""The narrow layer from which those logits are computed."""
READING_SIZE = CODE.stop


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
        return frozen.addmm_(inputs @ self.down.T, self.up.T)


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
        """`states` is [tokens, width]: runs of `count` utterances of one `length`, as `lengths` lists."""
        runs = self.query_key_value(states).split([length * count for length, count in lengths])
        mixed = []
        for run, (length, count) in zip(runs, lengths, strict=True):
            query, key, value = run.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(query, key, value)
            mixed.append(attended.transpose(1, 2).reshape(count * length, -1))
        states = self.attention_norm(states + self.attended(torch.cat(mixed)))
        output: Tensor = self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output


class ActEncoder(nn.Module):
    """Turns utterances into readings [utterances, READING_SIZE]. Its state holds only what was trained."""

    words: Tensor
    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        folder = model_folder(MINILM)
        config = json.loads((folder / "config.json").read_bytes())
        base = load_file(folder / "model.safetensors")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        segment = base["embeddings.token_type_embeddings.weight"][0]
        positions = base["embeddings.position_embeddings.weight"][:MAX_TOKENS] + segment
        self.register_buffer("words", base["embeddings.word_embeddings.weight"], persistent=False)
        self.register_buffer("positions", positions, persistent=False)
        self.embedding_norm = _layer_norm(base, "embeddings")
        self.layers = nn.ModuleList(
            AdaptedLayer(base, f"encoder.layer.{index}", config["num_attention_heads"])
            for index in range(config["num_hidden_layers"])
        )
        self.code = nn.Linear(config["hidden_size"], CODE_SIZE)
        self.logits = nn.Linear(CODE_SIZE, CODE.start)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.tokenizer.encode(text).ids for text in texts]

    def pool(self, tokens: Sequence[list[int]]) -> Tensor:
        """The mean of each utterance's last states, [utterances, width]."""
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index]))
        sizes = torch.tensor([len(tokens[index]) for index in order])
        distinct, counts = sizes.unique_consecutive(return_counts=True)
        lengths = list(zip(distinct.tolist(), counts.tolist(), strict=True))
        ids = torch.tensor([token for index in order for token in tokens[index]])
        places = torch.tensor([place for index in order for place in range(len(tokens[index]))])
        states = self.embedding_norm(self.words[ids] + self.positions[places])
        for layer in self.layers:
            states = layer(states, lengths)
        owners = torch.tensor(order).repeat_interleave(sizes)
        shares = states / sizes.repeat_interleave(sizes)[:, None]
        pooled: Tensor = states.new_zeros(len(tokens), states.shape[1]).index_add(0, owners, shares)
        return pooled

    def forward(self, tokens: Sequence[list[int]]) -> Tensor:
        code = torch.tanh(self.code(self.pool(tokens)))
        # The factor lets a bounded code reach confident logits within a short training run.
        return torch.cat([3 * self.logits(code), code], dim=1)

    @torch.no_grad()
    def read(self, texts: Sequence[str]) -> Tensor:
        """The readings of any number of texts. A repeated text is encoded once."""
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        batches: list[list[list[int]]] = []
        room = 0
        for tokens in self.tokenize(distinct):
            if len(tokens) > room:
                batches.append([])
                room = BATCH_TOKENS
            batches[-1].append(tokens)
            room -= len(tokens)
        readings = torch.cat([torch.zeros(0, READING_SIZE), *(self(batch) for batch in batches)])
        rows = {text: row for row, text in enumerate(distinct)}
        return readings[[rows[text] for text in texts]]
