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

from .._shared.jit import helper
from .._shared.words import ALL_BITS, ONE, ZERO, Pointer, Word, count_bits, larger, smaller

# From a row's rises and falls, the matches of the next gene and a carry: the next row's rises and
# falls, the next carry, and the cells whose step down, or diagonally, wastes nothing.
NextRow = Callable[[Word, Word, Word, Word], tuple[Word, ...]]


class Table(NamedTuple):
    """Two coded genomes, and what is kept of their table."""

    a: Pointer
    b: Pointer
    n: int
    m: int
    keeps_falls: bool  # in variant 2 they are all that does not rise
    spans: Pointer  # the top and bottom row of each strip
    matches: Pointer  # for each code, its places in the current strip
    height: int  # row j of a strip is kept at strip * height + j - its top row; 0 keeps none
    rises: Pointer
    falls: Pointer
    carries: Pointer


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


@helper
def mark_genes(table: Table, strip: int, bit: Word) -> None:
    """Fill `matches` for a strip, or with a `bit` of 0 clear it again."""
    a, matches, keep = table.a, table.matches, ZERO - bit
    for i in range(64 * strip, smaller(64 * strip + 64, table.n)):
        matches[a[i]] = (matches[a[i]] | bit) & keep
        bit += bit


@helper
def sweep(table: Table, next_row: NextRow, bound: int, reached: bool, border: Pointer) -> int:
    """The cost of the best path in the band, which is the distance if it is at most `bound`.

    If some path is known to have `reached` the bound, the band narrows as the cost is spent.
    `border` is room for a carry in each row.
    """
    n, m = table.n, table.m
    # The least and the most that j - i can be on a path that costs at most `bound`.
    least, most = (m - n - bound + 1) >> 1, (m - n + bound) >> 1
    for j in range(m):
        border[j] = 0
    top = bottom = top_cost = 0  # the cost at (i, top)
    excess = 0  # the cost at (i, bottom), less bottom
    for strip in range((n >> 6) + 1):
        i = 64 * strip
        if reached:
            least = larger(least, (top_cost + top - i + m - n - bound + 1) >> 1)
            most = smaller(most, (bound - excess - i + m - n) >> 1)
        while top < i + least:
            top_cost += (border[top] == 0) - (border[top] == 1)
            top += 1
        bottom = larger(bottom, smaller(m, i + 64 + most))
        table.spans[2 * strip], table.spans[2 * strip + 1] = top, bottom
        mark_genes(table, strip, ONE)
        rises, falls, origin = ALL_BITS, ZERO, strip * table.height - top
        for j in range(top, bottom):
            carry = np.uint64(border[j])
            if table.height:
                table.rises[origin + j], table.carries[origin + j] = rises, carry
                if table.keeps_falls:
                    table.falls[origin + j] = falls
            matches = table.matches[table.b[j]]
            rises, falls, border[j], _, _ = next_row(rises, falls, matches, carry)
        if table.height:
            table.rises[origin + bottom] = rises
        mark_genes(table, strip, ZERO)
        genes = ALL_BITS if n - i >= 64 else (ONE << (n - i)) - ONE
        excess += count_bits(rises & genes) - count_bits(falls & genes)
        top_cost += 64
    return m + excess
