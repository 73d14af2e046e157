"""Step 2: the table of edit distances, 64 cells at a time, inside a band.

Cell (i, j) is the distance between a[:i] and b[:j]. A *strip* is 64 values of i, and one row of a
strip is two words: bit k of `rises` (`falls`) says that the distance grows (shrinks) by one from
the strip's cell k to its cell k + 1. A *carry* is how the distance changes from one row to the
next on a strip's border: 0 if it grows, 1 if it shrinks, 2 if it stays.

Variant 1 is the algorithm of Myers (1999); variant 2 follows from the longest common subsequence,
computed as by Crochemore et al. (2001). The band is that of Ukkonen (1985).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .native import ALL_BITS, ONE, ZERO, count_bits, leaf


@leaf
def next_row(variant: int, rises: Any, falls: Any, matches: Any, carry: Any) -> tuple[Any, ...]:
    """Return the next row and carry, and the cells whose step down or diagonally wastes nothing."""
    if variant == 2:
        used = rises & matches
        total = rises + used + carry
        down = ~(total ^ rises ^ used)
        carry = (used | (rises & ~total)) >> 63
        rises = total | (rises ^ used)
        return rises, ~rises, carry, down, matches | (down & rises)
    free = matches | (carry & ONE)
    level = (((free & rises) + rises) ^ rises) | free | falls
    grows, shrinks = falls | ~(level | rises), rises & level
    down = grows << 1 | np.uint64(carry == ZERO)
    rises = shrinks << 1 | (carry & ONE) | ~(level | down)
    carry = (~(grows | shrinks) >> 63 << 1) | shrinks >> 63
    return rises, down & level, carry, down, matches | ~level


@leaf
def band(n: int, m: int, bound: int) -> tuple[int, int, int]:
    """The least and greatest j - i on a path that costs at most `bound`, and a strip's rows."""
    slack = (bound - abs(m - n)) >> 1
    least, most = min(0, m - n) - slack, max(0, m - n) + slack
    return least, most, min(m, most - least + 64) + 1


@leaf
def mark_genes(a: NDArray, left: int, matches: NDArray, bit: np.uint64) -> None:
    """Set in `matches` the places of each code in the strip from `left`; with bit 0, clear them."""
    keep = ZERO - bit
    for i in range(left, min(left + 64, len(a))):
        code = np.uint64(a[np.uint64(i)])
        matches[code] = (matches[code] | bit) & keep
        bit <<= ONE


@leaf
def sweep(
    a: NDArray,
    b: NDArray,
    variant: int,
    bound: int,
    matches: NDArray,
    carries: NDArray,
    rows: NDArray,
    row_carries: NDArray,
) -> int:
    """The cost of the best path in the band, which is the distance if it is at most `bound`.

    Unless `rows` is empty, each row of each strip is kept there, all rises and then all falls,
    and its carry in `row_carries`.
    """
    n, m = len(a), len(b)
    least, most, height = band(n, m, bound)
    half = np.uint64(len(row_carries))
    for j in range(m):
        carries[j] = 0
    cost = m
    for strip in range((n >> 6) + 1):
        left = strip << 6
        top, bottom = max(0, left + least), min(m, left + 64 + most)
        mark_genes(a, left, matches, ONE)
        rises, falls = ALL_BITS, ZERO
        slot = np.uint64(strip * height)
        for j in range(np.uint64(top), np.uint64(bottom)):
            carry = np.uint64(carries[j])
            if half:
                rows[slot], row_carries[slot] = rises, carry
                if variant == 1:
                    rows[half + slot] = falls
                slot += ONE
            rises, falls, carries[j], _, _ = next_row(
                variant, rises, falls, matches[np.uint64(b[j])], carry
            )
        if half:
            rows[slot] = rises
        mark_genes(a, left, matches, ZERO)
        genes = ALL_BITS if n - left >= 64 else (ONE << (n - left)) - ONE
        cost += count_bits(rises & genes) - count_bits(falls & genes)
    return cost
