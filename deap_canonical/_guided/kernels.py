"""The two loops over bit columns that would be slow in Python."""

import math
from typing import Any

import numpy as np

from deap_mhc._shared.jit import instruction, kernel

_MASK = "Bytes(uint8, 1, 'C', readonly=True)"
_NOISE = 0.25


@instruction("int64(uint64)")
def _count_bits(builder: Any, _: Any, word: Any) -> Any:
    return builder.ctpop(word)


@kernel(f"int64({_MASK}, float64)")
def row_at(mask: bytes, share: float) -> int:
    """The row that has this share of a mask's rows before it."""
    words, total = np.frombuffer(mask, np.uint64), 0
    for word in words:
        total += _count_bits(word)
    before, index = int(share * total), 0
    while index < len(words) - 1 and before >= _count_bits(words[index]):
        before -= _count_bits(words[index])
        index += 1
    word = words[index]
    for _ in range(before):
        word &= word - np.uint64(1)
    return 64 * index + _count_bits(~word & (word - np.uint64(1)))


@kernel(f"int64(uint64[:, ::1], boolean[:, ::1], int64, int64, {_MASK}, {_MASK}, boolean, float64)")
def best_side(
    bank: Any, usable: Any, stride: int, row: int, good: bytes, bad: bytes, last: bool, draw: float
) -> int:
    """The test that best keeps the good rows and sheds the bad, among every ``stride``-th.

    Each test is turned so that ``row`` passes it, and the result is 2 * its index + its truth, or
    -1. The score is FOIL's gain (Quinlan, 1990) or, for a rule's ``last`` test, the rows won. It is
    blurred by noise that follows from ``draw``, so that a search does not repeat itself.
    """
    goods, bads = np.frombuffer(good, np.uint64), np.frombuffer(bad, np.uint64)
    all_good = all_bad = 0
    for word in range(len(goods)):
        all_good += _count_bits(goods[word])
        all_bad += _count_bits(bads[word])
    purity = math.log((all_good + 1) / (all_good + all_bad + 2))
    best, best_score = -1, 0.0
    for index in range(int(draw * stride), len(bank), stride):
        test = bank[index]
        truth = int(test[row >> 6] >> np.uint64(row & 63) & np.uint64(1))
        if not usable[index, truth]:
            continue
        kept_good = kept_bad = 0
        for word in range(len(goods)):
            kept_good += _count_bits(goods[word] & test[word])
            kept_bad += _count_bits(bads[word] & test[word])
        if not truth:
            kept_good, kept_bad = all_good - kept_good, all_bad - kept_bad
        if kept_bad == all_bad:
            continue
        draw = (draw * 9973.0 + 0.618033988749895) % 1.0
        if last:
            score = kept_good - kept_bad + draw
        else:
            gain = math.log((kept_good + 1) / (kept_good + kept_bad + 2)) - purity
            score = kept_good * gain * (1 + _NOISE * draw)
        if best < 0 or score > best_score:
            best, best_score = 2 * index + truth, score
    return best
