"""The cheap first pass: linear scores of an utterance's turns of phrase, with its topic masked."""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

BUCKETS = 2**17
CUES = ("content", "act", "before", "after")
"""The logits of saying what a decision is, of doing any act of deciding, and of coming shortly before
or after a decision."""

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*|\?")


def words_of(text: str) -> list[str]:
    """Lower-case words and question marks."""
    return _WORD.findall(text.lower().replace("’", "'"))


def phrase_buckets(text: str, general_words: Collection[str]) -> list[int]:
    """The hashed 1- to 3-grams of `text`, in which a run of topic words counts as one blank."""
    words = words_of(text)
    masked = ["<"]
    for word in words:
        token = word if word in general_words else "_"
        if token != "_" or masked[-1] != "_":
            masked.append(token)
    masked.append(">")
    phrases = {" ".join(masked[end - n : end]) for n in (1, 2, 3) for end in range(n, len(masked) + 1)}
    phrases.add(f"length {len(words).bit_length()}")
    return sorted({zlib.crc32(phrase.encode()) % BUCKETS for phrase in phrases})


def phrase_weight(count: int) -> float:
    """The value of each of an utterance's `count` phrases, so that length alone earns little."""
    return float((count + 10) ** -0.5)


@dataclass(frozen=True)
class CueModel:
    """`weights` is [BUCKETS, CUES] and `bias` [CUES]. `general_words` are common in every field."""

    general_words: frozenset[str]
    weights: Tensor
    bias: Tensor

    def score(self, texts: Sequence[str]) -> Tensor:
        """Logits, [texts, CUES]."""
        bags = [phrase_buckets(text, self.general_words) for text in texts]
        buckets = torch.tensor([bucket for bag in bags for bucket in bag], dtype=torch.long)
        offsets = torch.tensor([0, *accumulate(len(bag) for bag in bags)][:-1], dtype=torch.long)
        sums = functional.embedding_bag(buckets, self.weights, offsets, mode="sum")
        return sums * torch.tensor([phrase_weight(len(bag)) for bag in bags])[:, None] + self.bias
