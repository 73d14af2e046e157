"""Step 3: draw one of the best paths through the table, each with the same chance.

From the last cell backwards, every cell on a best path counts its best paths to the end, and
draws its next step in proportion to them. Following those steps from the first cell is a uniform
draw. Only the steps are kept, two bits a cell, in the place of the table's rows.

Counts outgrow a float, and two cells of one row can differ by more than a float's range. So once
a count passes 2 ** 500, each has a scale of its own, and stands for count * 2 ** (500 * scale).
"""

import numpy as np

from .native import ONE, ZERO, Pointer, Word, advance, fraction, helper, highest_bit, leaf
from .sweep import Table, mark_genes, next_row, strip_rows

_UNIT = 2.0**500
_WORTH = np.array([1.0, 1 / _UNIT, 0.0])  # of a count that is 0, 1 or more scales too low
_FLOAT = np.array([0.0, 1.0])
TWO_ROWS = 130  # each has a strip's cells, and the first of the next strip


@leaf
def _if_set(word: Word, k: int, count: float) -> float:
    """The count if bit k is set, else 0, without a branch that no processor could predict."""
    return count * _FLOAT[word >> k & ONE]


@leaf
def _count_row(
    right: Word,
    diagonal: Word,
    down: Word,
    beside: Word,
    counts: Pointer,
    scales: Pointer,
    here: int,
    scaled: bool,
    state: Word,
) -> tuple[Word, Word, Word, bool, Word]:
    """Count and draw for one row of a strip, whose counts start at `here`.

    `diagonal`, `down` and `beside` (to the right) are the cells with such a step onto a best path.
    `right` tells which others can join them. Return all these cells, the two masks of their steps,
    whether scales are in use, and the state.
    """
    there = 65 - here
    cells = takes_a = takes_b = ZERO
    pending = beside | diagonal | down
    count, scale = counts[here + 64], scales[here + 64]
    while pending:
        k = highest_bit(pending)
        by_right = _if_set(beside, k, count)
        by_diagonal = _if_set(diagonal, k, counts[there + k + 1])
        by_down = _if_set(down, k, counts[there + k])
        if scaled:
            right_scale = scale if by_right else 0
            diagonal_scale = scales[there + k + 1] if by_diagonal else 0
            down_scale = scales[there + k] if by_down else 0
            scale = max(right_scale, max(diagonal_scale, down_scale))
            by_right *= _WORTH[min(scale - right_scale, 2)]
            by_diagonal *= _WORTH[min(scale - diagonal_scale, 2)]
            by_down *= _WORTH[min(scale - down_scale, 2)]
        count = by_down + by_diagonal + by_right
        state = advance(state)
        draw = fraction(state) * count
        takes_a |= np.uint64(draw >= by_down) << k
        takes_b |= np.uint64(draw < by_down + by_diagonal) << k
        if count > _UNIT:
            count, scale, scaled = count / _UNIT, scale + 1, True
        counts[here + k] = count
        if scaled:
            scales[here + k] = scale
        cells |= ONE << k
        beside = right & (ONE << k >> 1)
        pending = pending ^ ONE << k | beside
    return cells, takes_a, takes_b, scaled, state


@helper
def draw_steps(table: Table, counts: Pointer, scales: Pointer, state: Word) -> Word:
    """Overwrite `rises` with the cells whose step takes a gene of a, and `falls` likewise for b.

    `counts` and `scales` are zeros: two rows of a strip, then the border between two strips.
    """
    n, here, scaled = table.n, 0, False
    below = ONE << (n & 63)  # a cell below the last one starts the count
    counts[65 + (n & 63)] = 1.0
    first = last = table.m  # the rows in which best paths cross the border on the right
    for strip in range(n >> 6, -1, -1):
        top, bottom, origin = strip_rows(table, strip)
        mark_genes(table, strip, ONE)
        j, stop, last, border_below, smallest = last, first - 1, 0, ZERO, _UNIT
        while j >= top and (below or j >= stop):
            slot, border = origin + j, TWO_ROWS + j
            right, down, diagonal = table.rises[slot], below, ZERO
            if j < bottom:
                falls = table.falls[slot] if table.variant == 1 else ZERO
                matches, carry = table.matches[table.b[j]], np.uint64(table.carries[slot])
                _, _, _, down, diagonal = next_row(table.variant, right, falls, matches, carry)
            down &= below
            diagonal &= below >> 1 | border_below
            if j >= stop:
                border_below = np.uint64(counts[border] > 0) << 63
                counts[here + 64], scales[here + 64] = counts[border], scales[border]
                counts[border] = 0
            if down | border_below | (diagonal & (diagonal - ONE | right << 1)) == ZERO:
                # At most one cell, with one way on: the usual row of related parents.
                k = highest_bit(diagonal | ONE)
                counts[here + k] = counts[66 - here + k]
                if scaled:
                    scales[here + k] = scales[66 - here + k]
                below = table.rises[slot] = table.falls[slot] = diagonal
            else:
                below, table.rises[slot], table.falls[slot], scaled, state = _count_row(
                    right, diagonal, down, right & border_below, counts, scales, here, scaled, state
                )
            if below & ONE:
                counts[border], scales[border] = counts[here], scales[here]
                first, last, smallest = j, max(last, j), min(smallest, counts[here])
            here, j = 65 - here, j - 1
        if not scaled:  # every path crosses the border, so only the ratios there matter
            for border in range(TWO_ROWS + first, TWO_ROWS + last + 1):
                counts[border] /= smallest
        below = ZERO
        mark_genes(table, strip, ZERO)
    return state


@helper
def follow_steps(table: Table, path: Pointer) -> int:
    """Write i and j after each column, from (0, 0) on, into `path`; return the columns."""
    i = j = columns = path[0] = path[1] = 0
    for strip in range((table.n >> 6) + 1):
        origin = strip_rows(table, strip)[2]
        while i >> 6 == strip and i + j < table.n + table.m:
            bit = ONE << (i & 63)
            takes_a, takes_b = table.rises[origin + j] & bit, table.falls[origin + j] & bit
            i, j = i + (takes_a != ZERO), j + (takes_b != ZERO)
            columns += 1
            path[2 * columns], path[2 * columns + 1] = i, j
    return columns
