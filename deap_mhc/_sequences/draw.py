"""Step 2, second half: draw one of the best paths through the table, each with the same chance.

From the last cell backwards, every cell on a best path counts its best paths to the end, and
draws its next step in proportion to them. Following those steps from the first cell is a uniform
draw. Only the steps are kept, two bits a cell, in the place of the table's rows.

Counts outgrow a float, and two cells of one row can differ by more than a float's range. So each
has a scale of its own, and stands for count * 2 ** (500 * scale).
"""

import numpy as np
from numpy.typing import NDArray

from .._native.stream import advance, fraction
from .._shared.jit import helper, inlined
from .._shared.words import ONE, ZERO, Word, highest_bit, larger, smaller
from .sweep import NextRow, Table, mark_genes

_UNIT = 2.0**500
_WORTH = np.array([1.0, 1 / _UNIT, 0.0])  # of a count that is 0, 1 or more scales too low
_FLOAT = np.array([0.0, 1.0])  # to multiply by a bit, since no processor could predict a branch


@inlined
def draw_steps(table: Table, next_row: NextRow, state: Word) -> Word:
    """Overwrite `rises` with the cells whose step takes a gene of a, and `falls` likewise for b."""
    a, b, matches, tops, bottoms, rises, falls, carries = table
    n, m = len(a), len(b)
    # Row j of a strip is counted in [j % 2]. Its cell 64 is the first cell of the strip to the
    # right, which has left those counts in the border.
    counts, scales = np.zeros((2, 65), np.float64), np.zeros((2, 65), np.int64)
    border_counts, border_scales = np.zeros(m + 1, np.float64), np.zeros(m + 1, np.int64)

    cells = ONE << (n % 64)  # those on a best path, in the row that was counted last
    counts[(m + 1) % 2, n % 64] = 1.0  # a cell below the last one starts the count
    first = last = m  # the rows in which best paths cross the border
    for strip in range(n // 64, -1, -1):
        mark_genes(a, strip, matches)
        top, bottom, stop = tops[strip], bottoms[strip], first - 1
        j, last, border_cell = last, 0, ZERO
        while j >= top and (cells or j >= stop):
            # Which steps from row j waste nothing, and lead onto a best path?
            row, here = j - top, j % 2
            right, down, diagonal = rises[strip, row], cells, ZERO
            if j < bottom:
                carry = np.uint64(carries[strip, row])
                _, _, _, down, diagonal = next_row(right, falls[strip, row], matches[b[j]], carry)
            down &= cells
            diagonal &= (cells >> 1) | border_cell
            border_cell = np.uint64(border_counts[j] > 0) << 63

            counts[here, 64], scales[here, 64] = border_counts[j], border_scales[j]
            if _is_one_way(right, diagonal, down, border_cell):
                k = highest_bit(diagonal | ONE)
                counts[here, k], scales[here, k] = counts[1 - here, k + 1], scales[1 - here, k + 1]
                cells = takes_a = takes_b = diagonal
            else:
                cells, takes_a, takes_b, state = _count_row(
                    right, diagonal, down, right & border_cell, counts, scales, here, state
                )
            rises[strip, row], falls[strip, row] = takes_a, takes_b

            border_counts[j] = 0.0
            if cells & ONE:
                border_counts[j], border_scales[j] = counts[here, 0], scales[here, 0]
                first, last = j, larger(last, j)
            j -= 1
        cells = ZERO
        mark_genes(a, strip, matches)
    return state


@helper
def _is_one_way(right: Word, diagonal: Word, down: Word, border_cell: Word) -> bool:
    """Whether at most one cell, with only a diagonal step, is on a best path, as in relatives."""
    further_cells = diagonal & (diagonal - ONE)
    reached_from_left = diagonal & (right << 1)
    return (down | border_cell | further_cells | reached_from_left) == ZERO


@inlined
def _count_row(
    right: Word,
    diagonal: Word,
    down: Word,
    beside: Word,
    counts: NDArray,
    scales: NDArray,
    here: int,
    state: Word,
) -> tuple[Word, Word, Word, Word]:
    """Count and draw for one row of a strip.

    `diagonal`, `down` and `beside` (to the right) are the cells with such a step onto a best path.
    `right` tells which others can join them. Return all these cells, the two masks of their steps,
    and the state.
    """
    there = 1 - here
    cells = takes_a = takes_b = ZERO
    pending = beside | diagonal | down
    count, scale = counts[here, 64], scales[here, 64]
    while pending:
        k = highest_bit(pending)
        by_right = count * _FLOAT[beside >> k & ONE]
        by_diagonal = counts[there, k + 1] * _FLOAT[diagonal >> k & ONE]
        by_down = counts[there, k] * _FLOAT[down >> k & ONE]
        count = by_down + by_diagonal + by_right
        if count > _UNIT or not scale == scales[there, k + 1] == scales[there, k]:
            by_right, by_diagonal, by_down, scale = _on_one_scale(
                by_right, scale, by_diagonal, scales[there, k + 1], by_down, scales[there, k]
            )
            count = by_down + by_diagonal + by_right

        state = advance(state)
        draw = fraction(state) * count
        takes_a |= np.uint64(draw >= by_down) << k
        takes_b |= np.uint64(draw < by_down + by_diagonal) << k

        counts[here, k], scales[here, k] = count, scale
        cell = ONE << k
        cells |= cell
        beside = right & (cell >> 1)
        pending = (pending ^ cell) | beside
    return cells, takes_a, takes_b, state


@helper
def _on_one_scale(
    x: float, x_scale: int, y: float, y_scale: int, z: float, z_scale: int
) -> tuple[float, float, float, int]:
    """Three counts on the scale that suits the largest, and that scale."""
    scale = larger(_fitting(x, x_scale), larger(_fitting(y, y_scale), _fitting(z, z_scale)))
    return _moved(x, scale - x_scale), _moved(y, scale - y_scale), _moved(z, scale - z_scale), scale


@helper
def _fitting(count: float, scale: int) -> int:
    """The scale that a count needs. That of a zero means nothing."""
    return scale + (count > _UNIT) if count else 0


@helper
def _moved(count: float, scales_up: int) -> float:
    return count * _WORTH[smaller(scales_up, 2)] if count else 0.0


@helper
def follow_steps(table: Table, path: NDArray, head: int) -> int:
    """Write the drawn steps into `path`, after `head` matches. Return the number of columns."""
    takes_a, takes_b = table.rises, table.falls
    i = j = 0
    columns = path[head, 0] = path[head, 1] = head
    for strip in range(len(table.tops)):
        top = table.tops[strip]
        while i // 64 == strip and i + j < len(table.a) + len(table.b):
            cell, row = ONE << (i % 64), j - top
            i += takes_a[strip, row] & cell != ZERO
            j += takes_b[strip, row] & cell != ZERO
            columns += 1
            path[columns, 0], path[columns, 1] = head + i, head + j
    return columns
