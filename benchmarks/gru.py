"""Our GRU against `nn.GRU` on packed sequences: python benchmarks/gru.py ami

Each side does the same work on the utterances of real meetings, on one thread; best of three.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import PackedSequence

from relextract.community.paper.inputs import TOKEN_DIMENSIONS
from relextract.community.paper.recurrent import BidirectionalGRU, pack
from relextract.corpora import Meeting, load_corpus


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        for _ in range(repeats):
            work()
        times.append((time.process_time() - start) / repeats)
    return min(times)


def gru(meeting: Meeting) -> tuple[float, float]:
    """A training step's forward and backward pass over the meeting's linked utterances."""
    linked = meeting.select(id for sentence in meeting.linked() for id in sentence.utterances)
    lengths = np.array([len(utterance.text.split()) + 2 for utterance in linked])
    packing = pack(np.arange(lengths.sum()), lengths, "cpu")
    rows = torch.randn(lengths.sum(), TOKEN_DIMENSIONS, requires_grad=True)
    ours = BidirectionalGRU(TOKEN_DIMENSIONS, TOKEN_DIMENSIONS)
    theirs = nn.GRU(TOKEN_DIMENSIONS, TOKEN_DIMENSIONS, bidirectional=True)
    packed = PackedSequence(rows, torch.tensor(packing.step_sizes))
    return (
        seconds(lambda: ours(rows, packing).sum().backward(), 10),
        seconds(lambda: theirs(packed)[0].data.sum().backward(), 10),
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    ours, theirs = np.sum([gru(meeting) for meeting in load_corpus(sys.argv[1]).meetings[:8]], axis=0)
    print(f"ours {ours:.3f} s, nn.GRU {theirs:.3f} s, ratio {theirs / ours:.2f}")
