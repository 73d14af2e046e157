"""Step 3: draw one of the best paths through the table, each with the same chance.

From the last cell backwards, every cell on a best path counts its best paths to the end, and
draws its next step in proportion to them. Following those steps from the first cell is a uniform
draw. Only the steps are kept, two bits a cell, in the place of the table's rows.

Counts outgrow a float, and two cells of one row can differ by more than a float's range. So each
has a scale of its own, and stands for count * 2 ** (256 * scale).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .native import ONE, ZERO, advance, fraction, highest_bit, leaf
from .sweep import band, mark_genes, next_row

_UNIT = 2.0**256
_FADE = np.array([1.0, 1 / _UNIT, 0.0])  # what a count is worth 0, 1 and more scales up
_WIDTH = np.uint64(65)  # a strip's cells, and the first of the next strip
TWO_ROWS = 130


@leaf
def _weigh(count: float, scale: int, common_scale: int) -> float:
    return count * _FADE[np.uint64(min(common_scale - scale, 2))]


@leaf
def draw_steps(
    a: NDArray,
    b: NDArray,
    variant: int,
    bound: int,
    matches: NDArray,
    rows: NDArray,
    row_carries: NDArray,
    counts: NDArray,
    scales: NDArray,
    state: Any,
) -> np.uint64:
    """Overwrite `rows` with two masks: the cells whose step takes a gene of a, and one of b.

    `counts` and `scales` are zeros: two rows of a strip, then the border between two strips.
    The scale of a cell on a best path starts at 2, so that scale 0 is worth nothing.
    """
    n, m = len(a), len(b)
    least, most, height = band(n, m, bound)
    half = np.uint64(len(row_carries))
    here, there = ZERO, _WIDTH
    # A cell below the last one starts the count.
    entry = below = ONE << (n & 63)
    counts[there + np.uint64(n & 63)], scales[there + np.uint64(n & 63)] = 1.0, 2
    first = last = m  # the rows in which best paths cross the border to the right
    for strip in range(n >> 6, -1, -1):
        left = strip << 6
        top, bottom = max(0, left + least), min(m, left + 64 + most)
        mark_genes(a, left, matches, ONE)
        j, stop, last = last, first - 1, 0
        border_below = ZERO
        while j >= top and (below or j >= stop):
            slot, border = np.uint64(strip * height + j - top), np.uint64(TWO_ROWS + j)
            right, down, diagonal = rows[slot], entry, ZERO
            entry = ZERO
            if j < bottom:
                falls = rows[half + slot] if variant == 1 else ZERO
                _, _, _, down, diagonal = next_row(
                    variant,
                    right,
                    falls,
                    matches[np.uint64(b[np.uint64(j)])],
                    np.uint64(row_carries[slot]),
                )
            down &= below
            diagonal &= below >> 1 | border_below << 63
            border_below = np.uint64(scales[border] != 0)
            counts[here + np.uint64(64)] = counts[border]
            scales[here + np.uint64(64)] = scales[border]
            beside = border_below << 63
            pending = down | diagonal | (right & beside)
            if down | beside | (pending & (pending - ONE | right << 1)) == ZERO:
                # At most one cell, with one way on: the usual row of related parents.
                k = highest_bit(pending | ONE)
                counts[here + k] = counts[there + k + ONE]
                scales[here + k] = scales[there + k + ONE]
                below = takes_a = takes_b = pending
            else:
                below = takes_a = takes_b = ZERO
                while pending:
                    k = highest_bit(pending)
                    bit = ONE << k
                    right_scale = scales[here + k + ONE] if right & beside & bit else 0
                    diagonal_scale = scales[there + k + ONE] if diagonal & bit else 0
                    down_scale = scales[there + k] if down & bit else 0
                    scale = max(right_scale, max(diagonal_scale, down_scale))
                    by_right = _weigh(counts[here + k + ONE], right_scale, scale)
                    by_diagonal = _weigh(counts[there + k + ONE], diagonal_scale, scale)
                    by_down = _weigh(counts[there + k], down_scale, scale)
                    total = by_right + (by_diagonal + by_down)
                    state = advance(state)
                    draw = fraction(state) * total
                    takes_a |= np.uint64(draw >= by_down) << k
                    takes_b |= np.uint64(draw < by_diagonal + by_down) << k
                    if total > _UNIT:
                        total, scale = total / _UNIT, scale + 1
                    counts[here + k], scales[here + k] = total, scale
                    below |= bit
                    beside = bit >> 1
                    pending = pending ^ bit | (right & beside)
            rows[slot], rows[half + slot] = takes_a, takes_b
            scales[border] = 0
            if below & ONE:
                counts[border], scales[border] = counts[here], scales[here]
                first, last = j, max(last, j)
            here, there = there, here
            j -= 1
        below = ZERO
        mark_genes(a, left, matches, ZERO)
    return state


@leaf
def follow_steps(n: int, m: int, bound: int, rows: NDArray, path: NDArray) -> int:
    """Write i and j after each column, from (0, 0) on, into `path`; return the columns."""
    least, _, height = band(n, m, bound)
    half = np.uint64(len(rows) >> 1)
    i = j = columns = path[0] = path[1] = 0
    for strip in range((n >> 6) + 1):
        left = strip << 6
        origin = strip * height - max(0, left + least)
        while i < left + 64 and i + j < n + m:
            slot = np.uint64(origin + j)
            j += np.int64(rows[half + slot] >> (i & 63) & ONE)
            i += np.int64(rows[slot] >> (i & 63) & ONE)
            columns += 1
            path[np.uint64(2 * columns)], path[np.uint64(2 * columns + 1)] = i, j
    return columns


@leaf
def _draw_substitutions(n: int, m: int, state: Any) -> int:
    """How many substitutions a uniformly drawn path has, when every path is a best one.

    (n + m - k)! / (k! (n - k)! (m - k)!) paths have k of them. The terms are summed outwards from
    the largest, so that none overflows.
    """
    fewest = int((n + m - math.sqrt(float(n) * n + float(m) * m)) / 2)
    term = total = 1.0
    while fewest > 0 and term > 1e-30:
        term *= float(fewest) * (n + m - fewest + 1) / (float(n - fewest + 1) * (m - fewest + 1))
        fewest -= 1
    drawn, total = fewest, 0.0
    for k in range(fewest, min(n, m) + 1):
        total += term
        state = advance(state)
        if fraction(state) * total < term:
            drawn = k
        term *= float(n - k) * (m - k) / (float(k + 1) * (n + m - k))
        if term < 1e-30 * total:
            break
    return drawn


@leaf
def draw_free_path(n: int, m: int, variant: int, path: NDArray, state: Any) -> tuple[int, Any]:
    """Draw the path of parents that share no gene, which needs no table: shuffle its steps."""
    both = min(n, m) if variant == 1 else _draw_substitutions(n, m, state ^ state >> 29)
    columns = n + m - both
    only_a = n - both
    i = j = path[0] = path[1] = 0
    for column in range(columns):
        state = advance(state)
        draw = int(fraction(state) * (columns - column))
        takes_a, takes_b = draw < only_a + both, draw >= only_a
        only_a -= not takes_b
        both -= takes_a & takes_b
        i, j = i + takes_a, j + takes_b
        path[np.uint64(2 * column + 2)], path[np.uint64(2 * column + 3)] = i, j
    return columns, state
