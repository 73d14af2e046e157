"""Step 2, first half: the table of edit distances, 64 cells at a time, inside a band.

Cell (i, j) is the distance between a[:i] and b[:j]. A *strip* is 64 values of i, and one row of a
strip is two words: bit k of `rises` (`falls`) says that the distance grows (shrinks) by one from
the strip's cell k to its cell k + 1. A *carry* is how the distance changes from one row to the
next on a strip's border: 0 if it grows, 1 if it shrinks, 2 if it stays.

Variant 1 is the algorithm of Myers (1999). Variant 2 follows from the longest common subsequence,
computed as by Crochemore et al. (2001). The band is that of Ukkonen (1985).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._shared.jit import helper, inlined
from .._shared.words import ALL_BITS, ONE, ZERO, Word, count_bits, larger, smaller

# From a row's rises and falls, the matches of the next gene and a carry: the next row's rises and
# falls, the next carry, and the cells whose step down, or diagonally, wastes nothing.
NextRow = Callable[[Word, Word, Word, Word], tuple[Word, ...]]


class Table(NamedTuple):
    """Two coded genomes, and what is kept of their table."""

    a: NDArray
    b: NDArray
    matches: NDArray  # for each code, its places in the current strip
    tops: NDArray  # for each strip, its first row in the band
    bottoms: NDArray  # and its last
    rises: NDArray  # these three hold row j of a strip at [strip, j - its top]
    falls: NDArray
    carries: NDArray


@helper
def lcs_row(rises: Word, falls: Word, matches: Word, carry: Word) -> tuple[Word, ...]:
    """The `NextRow` of variant 2."""
    used = rises & matches
    total = rises + carry + used
    down = ~(total ^ rises ^ used)
    carry = (used | (rises & ~total)) >> 63
    rises = total | (rises & ~matches)
    return rises, ~rises, carry, down, matches | (down & rises)


@helper
def levenshtein_row(rises: Word, falls: Word, matches: Word, carry: Word) -> tuple[Word, ...]:
    """The `NextRow` of variant 1."""
    free = matches | (carry & ONE)
    level = (((free & rises) + rises) ^ rises) | free | falls
    grows, shrinks = falls | ~(level | rises), rises & level
    down = grows << 1 | np.uint64(carry == ZERO)
    rises = shrinks << 1 | (carry & ONE) | ~(level | down)
    carry = (~(grows | shrinks) >> 63 << 1) | shrinks >> 63
    return rises, down & level, carry, down, matches | ~level


@inlined
def mark_genes(genes: NDArray, strip: int, matches: NDArray) -> None:
    """Fill `matches` for a strip. A second call clears it again."""
    for k in range(smaller(64, len(genes) - 64 * strip)):
        matches[genes[64 * strip + k]] ^= ONE << k


@inlined
def sweep(
    a: NDArray, b: NDArray, next_row: NextRow, bound: int, reached: bool, keep: bool
) -> tuple[int, Table]:
    """The cost of the best path in the band, which is the distance if it is at most `bound`.

    If some path is known to have `reached` the bound, the band narrows as the cost is spent.
    Unless asked to `keep` the table, each strip overwrites the last.
    """
    n, m = len(a), len(b)
    strips = n // 64 + 1
    shape = (strips if keep else 1, smaller(m, bound + 64) + 1)
    matches = np.zeros(n + 3, np.uint64)  # the codes count two ends that a may have lost
    tops, bottoms = np.empty(strips, np.uint32), np.empty(strips, np.uint32)
    rows = np.empty((2, *shape), np.uint64)  # as one array, malloc keeps it for the next call
    all_rises, all_falls = rows[0], rows[1]
    carries = np.empty(shape, np.uint8)
    border = np.zeros(m, np.uint8)  # the carry that the last strip left in each row

    # The least and the most that j - i can be on a path that costs at most `bound`.
    least, most = (m - n - bound + 1) >> 1, (m - n + bound) >> 1
    top = bottom = top_cost = 0  # the cost at (i, top)
    excess = 0  # the cost at (i, bottom), less bottom
    for strip in range(strips):
        i = 64 * strip
        if reached:
            least = larger(least, (top_cost + top - i + m - n - bound + 1) >> 1)
            most = smaller(most, (bound - excess - i + m - n) >> 1)
        while top < i + least:
            top_cost += (border[top] == 0) - (border[top] == 1)
            top += 1
        bottom = larger(bottom, smaller(m, i + 64 + most))
        tops[strip], bottoms[strip] = top, bottom

        kept = strip if keep else 0
        mark_genes(a, strip, matches)
        rises, falls = _sweep_strip(
            next_row,
            b[top:bottom],
            matches,
            border[top:bottom],
            all_rises[kept],
            all_falls[kept],
            carries[kept],
        )
        mark_genes(a, strip, matches)

        genes = ALL_BITS if n - i >= 64 else (ONE << (n - i)) - ONE
        excess += count_bits(rises & genes) - count_bits(falls & genes)
        top_cost += 64
    return m + excess, Table(a, b, matches, tops, bottoms, all_rises, all_falls, carries)


@inlined
def _sweep_strip(
    next_row: NextRow,
    genes: NDArray,
    matches: NDArray,
    border: NDArray,
    all_rises: NDArray,
    all_falls: NDArray,
    carries: NDArray,
) -> tuple[Word, Word]:
    """Keep a row for each gene, and move `border` to the strip's far side. Return the last row."""
    rises, falls = ALL_BITS, ZERO
    for row in range(len(genes)):
        carry = np.uint64(border[row])
        all_rises[row], all_falls[row], carries[row] = rises, falls, carry
        rises, falls, border[row], _, _ = next_row(rises, falls, matches[genes[row]], carry)
    all_rises[len(genes)] = rises
    return rises, falls
