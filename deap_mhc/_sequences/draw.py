"""Step 2, second half: draw one of the best paths through the table, each with the same chance.

From the last cell backwards, every cell on a best path counts its best paths to the end, and
draws its next step in proportion to them. Following those steps from the first cell is a uniform
draw. Only the steps are kept, two bits a cell, in the place of the table's rows.

Counts outgrow a float, and two cells of one row can differ by more than a float's range. Then each
needs a scale of its own, and stands for count * 2 ** (500 * scale). That is rare, so `scales` may
be None, and numba then leaves out the code for them.
"""

import math

import numpy as np

from .._native.stream import advance, fraction
from .._shared.jit import helper
from .._shared.words import ONE, ZERO, Pointer, Word, highest_bit, larger, smaller
from .sweep import NextRow, Table, mark_genes

_UNIT = 2.0**500
_WORTH = np.array([1.0, 1 / _UNIT, 0.0])  # of a count that is 0, 1 or more scales too low
_FLOAT = np.array([0.0, 1.0])  # to multiply by a bit, since no processor could predict a branch
TWO_ROWS = 130  # each has a strip's cells, and the first of the next strip


@helper
def _count_row(
    right: Word,
    diagonal: Word,
    down: Word,
    beside: Word,
    counts: Pointer,
    scales: Pointer | None,
    here: int,
    state: Word,
) -> tuple[Word, Word, Word, Word]:
    """Count and draw for one row of a strip, whose counts start at `here`.

    `diagonal`, `down` and `beside` (to the right) are the cells with such a step onto a best path.
    `right` tells which others can join them. Return all these cells, the two masks of their steps,
    and the state.
    """
    there = 65 - here
    cells = takes_a = takes_b = ZERO
    pending = beside | diagonal | down
    count = counts[here + 64]
    while pending:
        k = highest_bit(pending)
        by_right = count * _FLOAT[beside >> k & ONE]
        by_diagonal = counts[there + k + 1] * _FLOAT[diagonal >> k & ONE]
        by_down = counts[there + k] * _FLOAT[down >> k & ONE]
        if scales is not None:
            right_scale = scales[here + k + 1] if by_right else 0
            diagonal_scale = scales[there + k + 1] if by_diagonal else 0
            down_scale = scales[there + k] if by_down else 0
            scale = larger(right_scale, larger(diagonal_scale, down_scale))
            by_right *= _WORTH[smaller(scale - right_scale, 2)]
            by_diagonal *= _WORTH[smaller(scale - diagonal_scale, 2)]
            by_down *= _WORTH[smaller(scale - down_scale, 2)]
        count = by_down + by_diagonal + by_right
        state = advance(state)
        draw = fraction(state) * count
        takes_a |= np.uint64(draw >= by_down) << k
        takes_b |= np.uint64(draw < by_down + by_diagonal) << k
        if scales is not None:
            scales[here + k] = scale + (count > _UNIT)
            count /= _UNIT if count > _UNIT else 1.0
        counts[here + k] = count
        cells |= ONE << k
        beside = right & (ONE << k >> 1)
        pending = pending ^ ONE << k | beside
    return cells, takes_a, takes_b, state


@helper
def draw_steps(
    table: Table, next_row: NextRow, counts: Pointer, scales: Pointer | None, state: Word
) -> tuple[bool, Word]:
    """Overwrite `rises` with the cells whose step takes a gene of a, and `falls` likewise for b.

    `counts` and `scales` are zeros: two rows of a strip, then the border between two strips.
    Return whether it could be done, which it always can with `scales`; and the state.
    """
    n, here = table.n, 0
    below = ONE << (n & 63)  # a cell below the last one starts the count
    counts[65 + (n & 63)] = 1.0
    first = last = table.m  # the rows in which best paths cross the border on the right
    for strip in range(n >> 6, -1, -1):
        top, bottom = table.spans[2 * strip], table.spans[2 * strip + 1]
        mark_genes(table, strip, ONE)
        j, stop, last, border_below, smallest = last, first - 1, 0, ZERO, _UNIT
        while j >= top and (below or j >= stop):
            slot, border = strip * table.height + j - top, TWO_ROWS + j
            right, down, diagonal = table.rises[slot], below, ZERO
            if j < bottom:
                falls = table.falls[slot] if table.keeps_falls else ZERO
                matches, carry = table.matches[table.b[j]], np.uint64(table.carries[slot])
                _, _, _, down, diagonal = next_row(right, falls, matches, carry)
            down &= below
            diagonal &= below >> 1 | border_below
            if j >= stop:
                border_below = np.uint64(counts[border] > 0) << 63
                counts[here + 64], counts[border] = counts[border], 0.0
                if scales is not None:
                    scales[here + 64] = scales[border]
            if down | border_below | (diagonal & (diagonal - ONE | right << 1)) == ZERO:
                # At most one cell, with one way on: the usual row of related parents.
                k = highest_bit(diagonal | ONE)
                counts[here + k] = counts[66 - here + k]
                if scales is not None:
                    scales[here + k] = scales[66 - here + k]
                below = table.rises[slot] = table.falls[slot] = diagonal
            else:
                below, table.rises[slot], table.falls[slot], state = _count_row(
                    right, diagonal, down, right & border_below, counts, scales, here, state
                )
            if below & ONE:
                if not counts[here] < math.inf:  # an overflow anywhere comes to the border
                    return False, state
                counts[border] = counts[here]
                if scales is not None:
                    scales[border] = scales[here]
                first, last = j, larger(last, j)
                smallest = counts[here] if counts[here] < smallest else smallest
            here, j = 65 - here, j - 1
        if scales is None:  # every path crosses the border, so only the ratios there matter
            for border in range(TWO_ROWS + first, TWO_ROWS + last + 1):
                counts[border] /= smallest
        below = ZERO
        mark_genes(table, strip, ZERO)
    return True, state


@helper
def follow_steps(table: Table, path: Pointer, head: int) -> int:
    """Write i and j after each column into `path`, after `head` matches; return the columns."""
    i = j = 0
    columns = path[2 * head] = path[2 * head + 1] = head
    for strip in range((table.n >> 6) + 1):
        origin = strip * table.height - table.spans[2 * strip]
        while i >> 6 == strip and i + j < table.n + table.m:
            bit = ONE << (i & 63)
            takes_a, takes_b = table.rises[origin + j] & bit, table.falls[origin + j] & bit
            i, j = i + (takes_a != ZERO), j + (takes_b != ZERO)
            columns += 1
            path[2 * columns], path[2 * columns + 1] = head + i, head + j
    return columns
