"""Step 2: the table of edit distances, 64 cells at a time, inside a band.

Cell (i, j) is the distance between a[:i] and b[:j]. A *strip* is 64 values of i, and one row of a
strip is two words: bit k of `rises` (`falls`) says that the distance grows (shrinks) by one from
the strip's cell k to its cell k + 1. A *carry* is how the distance changes from one row to the
next on a strip's border: 0 if it grows, 1 if it shrinks, 2 if it stays.

Variant 1 is the algorithm of Myers (1999). Variant 2 follows from the longest common subsequence,
computed as by Crochemore et al. (2001). The band is that of Ukkonen (1985).
"""

from typing import NamedTuple

import numpy as np

from .native import ALL_BITS, ONE, ZERO, Pointer, Word, count_bits, helper, leaf


class Table(NamedTuple):
    """Two coded genomes, and what is kept of their table."""

    a: Pointer
    b: Pointer
    n: int
    m: int
    variant: int
    spans: Pointer  # the top and bottom row of each strip
    matches: Pointer  # for each code, its places in the current strip
    height: int  # row j of a strip is kept at strip * height + j - its top row; 0 keeps none
    rises: Pointer
    falls: Pointer
    carries: Pointer


@leaf
def next_row(
    variant: int, rises: Word, falls: Word, matches: Word, carry: Word
) -> tuple[Word, ...]:
    """Return the next row and carry, and the cells whose step down or diagonally wastes nothing."""
    if variant == 2:
        used = rises & matches
        total = rises + carry + used
        down = ~(total ^ rises ^ used)
        carry = (used | (rises & ~total)) >> 63
        rises = total | (rises & ~matches)
        return rises, ~rises, carry, down, matches | (down & rises)
    free = matches | (carry & ONE)
    level = (((free & rises) + rises) ^ rises) | free | falls
    grows, shrinks = falls | ~(level | rises), rises & level
    down = grows << 1 | np.uint64(carry == ZERO)
    rises = shrinks << 1 | (carry & ONE) | ~(level | down)
    carry = (~(grows | shrinks) >> 63 << 1) | shrinks >> 63
    return rises, down & level, carry, down, matches | ~level


@leaf
def strip_rows(table: Table, strip: int) -> tuple[int, int, int]:
    """A strip's top and bottom row in the band, and where its row 0 would be kept."""
    top = table.spans[2 * strip]
    return top, table.spans[2 * strip + 1], strip * table.height - top


@leaf
def band(n: int, m: int, bound: int) -> tuple[int, int]:
    """The least and the most that j - i can be on a path that costs at most `bound`."""
    slack = (bound - abs(m - n)) >> 1
    return min(0, m - n) - slack, max(0, m - n) + slack


@leaf
def mark_genes(table: Table, strip: int, bit: Word) -> None:
    """Fill `matches` for a strip, or with a `bit` of 0 clear it again."""
    a, matches, keep = table.a, table.matches, ZERO - bit
    for i in range(64 * strip, min(64 * strip + 64, table.n)):
        matches[a[i]] = (matches[a[i]] | bit) & keep
        bit += bit


@leaf
def _sweep_strip(table: Table, strip: int, variant: int, border: Pointer) -> tuple[Word, Word]:
    top, bottom, origin = strip_rows(table, strip)
    rises, falls = ALL_BITS, ZERO
    for j in range(top, bottom):
        carry = np.uint64(border[j])
        if table.height:
            table.rises[origin + j], table.carries[origin + j] = rises, carry
            if variant == 1:
                table.falls[origin + j] = falls
        matches = table.matches[table.b[j]]
        rises, falls, border[j], _, _ = next_row(variant, rises, falls, matches, carry)
    if table.height:
        table.rises[origin + bottom] = rises
    return rises, falls


@helper
def sweep(table: Table, bound: int, reached: bool, border: Pointer) -> int:
    """The cost of the best path in the band, which is the distance if it is at most `bound`.

    If some path is known to have `reached` the bound, the band narrows as the cost is spent.
    `border` is room for a carry in each row.
    """
    n, m = table.n, table.m
    least, most = band(n, m, bound)
    for j in range(m):
        border[j] = 0
    top = bottom = top_cost = 0  # the cost at (i, top)
    excess = 0  # the cost at (i, bottom), less bottom
    for strip in range((n >> 6) + 1):
        i = 64 * strip
        if reached:
            least = max(least, (top_cost + top - i + m - n - bound + 1) >> 1)
            most = min(most, (bound - excess - i + m - n) >> 1)
        while top < i + least:
            top_cost += int(border[top] == 0) - int(border[top] == 1)
            top += 1
        bottom = max(bottom, min(m, i + 64 + most))
        table.spans[2 * strip], table.spans[2 * strip + 1] = top, bottom
        mark_genes(table, strip, ONE)
        if table.variant == 1:  # as a constant, it leaves the inner loop
            rises, falls = _sweep_strip(table, strip, np.int64(1), border)
        else:
            rises, falls = _sweep_strip(table, strip, np.int64(2), border)
        mark_genes(table, strip, ZERO)
        genes = ALL_BITS if n - i >= 64 else (ONE << (n - i)) - ONE
        excess += count_bits(rises & genes) - count_bits(falls & genes)
        top_cost += 64
    return m + excess
