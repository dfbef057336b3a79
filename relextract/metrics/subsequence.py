"""The length of the longest common subsequence in linear memory. rouge-score keeps the whole table."""

from collections import defaultdict
from collections.abc import Sequence

_BLOCK = 4096


def common_length(first: Sequence[str], second: Sequence[str]) -> int:
    """The bit-parallel method of Crochemore et al. (2001), on one block of `first` at a time."""
    length, carries = 0, bytearray(len(second))
    for start in range(0, len(first), _BLOCK):
        block = first[start : start + _BLOCK]
        places: defaultdict[str, int] = defaultdict(int)
        for place, token in enumerate(block):
            places[token] |= 1 << place
        # A column of the table, as a 0 wherever it is one more than in the row above.
        column = ones = (1 << len(block)) - 1
        for index, token in enumerate(second):
            matched = column & places.get(token, 0)
            total = column + matched + carries[index]
            carries[index] = total >> len(block)
            column = (total | (column - matched)) & ones
        length += len(block) - column.bit_count()
    return length
