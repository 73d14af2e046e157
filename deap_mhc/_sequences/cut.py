"""Step 3: choose the columns to swap, among the choices that keep both lengths legal.

`least <= 0 <= most` bound the genes that the first child may gain, which the second then loses.
"""

import numpy as np
from numpy.typing import NDArray

from .._native.stream import advance, fraction, start_stream
from .._shared.jit import helper, kernel
from .._shared.words import Word, larger, smaller, to_int

_TRIES = 32


@helper
def _legal_gains(path: NDArray, min_len: int, max_len: int) -> tuple[int, int]:
    """`least` and `most`: a length stays within the limits, or goes no further outside them."""
    n, m = path[-1, 0], path[-1, 1]
    least = smaller(0, larger(min_len - n, m - max_len))
    most = larger(0, smaller(max_len - n, m - min_len))
    return least, most


@helper
def _surplus(path: NDArray, column: int) -> int:
    """How many more genes b has than a before this column."""
    return path[column, 1] - path[column, 0]


@kernel("UniTuple(int64, 2)(int64[:, ::1], int64, int64, uint64)")
def draw_site(path: NDArray, min_len: int, max_len: int, state: Word) -> tuple[int, int]:
    """For one point: i and j at a legal site between two columns, or 0 and 0 if there is none."""
    columns = len(path) - 1
    if columns < 2:
        return 0, 0
    least, most = _legal_gains(path, min_len, max_len)
    surplus = _surplus(path, columns)
    state = advance(state)
    site = 1 + to_int(fraction(state) * (columns - 1))
    if not least <= surplus - _surplus(path, site) <= most:
        site = legal = 0
        for other in range(1, columns):
            if least <= surplus - _surplus(path, other) <= most:
                legal += 1
                state = advance(state)
                if fraction(state) * legal < 1:
                    site = other
    return path[site, 0], path[site, 1]


def choose_columns(
    path: NDArray, points: int, seed: float, min_len: int, max_len: int
) -> tuple[NDArray, int]:
    """For several points, or a coin at each column if 0: the two results of `_deal_genes`."""
    order = np.empty(path[-1, 0] + path[-1, 1], np.int64)
    return order, _choose_and_deal(path, points, seed, min_len, max_len, order)


@kernel("int64(int64[:, ::1], int64, float64, int64, int64, int64[::1])")
def _choose_and_deal(
    path: NDArray, points: int, seed: float, min_len: int, max_len: int, order: NDArray
) -> int:
    swapped = np.empty(len(path) - 1, np.int64)  # 0 or 1 for each column
    least, most = _legal_gains(path, min_len, max_len)
    if points:
        _swap_segments(path, points, least, most, swapped, start_stream(seed))
    else:
        _swap_uniformly(path, least, most, swapped, start_stream(seed))
    return _deal_genes(path, swapped, order)


@helper
def _gain(path: NDArray, column: int) -> int:
    """What the first child gains when this column is swapped."""
    return _surplus(path, column + 1) - _surplus(path, column)


@helper
def _swap_uniformly(path: NDArray, least: int, most: int, swapped: NDArray, state: Word) -> None:
    """Toss a coin for each column, then turn as few gaps as the bounds need."""
    columns, gain = len(swapped), 0
    for column in range(columns):
        state = advance(state)
        swapped[column] = fraction(state) < 0.5
        gain += swapped[column] * _gain(path, column)
    direction = 1 if gain < least else -1
    needed = larger(least - gain, gain - most)
    if needed <= 0:
        return
    useful = 0
    for column in range(columns):
        useful += (1 - 2 * swapped[column]) * _gain(path, column) == direction
    for column in range(columns):
        if (1 - 2 * swapped[column]) * _gain(path, column) == direction:
            state = advance(state)
            if fraction(state) * useful < needed:
                swapped[column] ^= 1
                needed -= 1
            useful -= 1


@helper
def _swap_segments(
    path: NDArray, points: int, least: int, most: int, swapped: NDArray, state: Word
) -> None:
    """Cut at `points` distinct sites: all but one freely, and the last where it is legal."""
    columns = len(swapped)
    for _ in range(_TRIES):
        swapped[0] = 0
        # Each column notes whether a cut precedes it, and `gain` is that of the free cuts.
        needed, side, gain = smaller(points, columns - 1) - 1, 0, 0
        for column in range(1, columns):
            state = advance(state)
            swapped[column] = fraction(state) * (columns - column) < needed
            needed -= swapped[column]
            side ^= swapped[column]
            gain += side * _gain(path, column)
        last = legal = 0
        for column in range(columns - 1, 0, -1):
            gain += (1 - 2 * side) * _gain(path, column)
            side ^= swapped[column]
            if not swapped[column] and least <= gain <= most:
                legal += 1
                state = advance(state)
                if fraction(state) * legal < 1:
                    last = column
        swapped[last] = legal > 0
        for column in range(1, columns):
            swapped[column] = (swapped[column] ^ swapped[column - 1]) & (legal > 0)
        if legal:
            return


@helper
def _deal_genes(path: NDArray, swapped: NDArray, order: NDArray) -> int:
    """List both children, as places in the parents set end to end; return the first's length."""
    n = path[-1, 0]
    length = dealt = 0
    for child in range(2):
        length = dealt
        for column in range(len(swapped)):
            parent = swapped[column] ^ child
            if path[column + 1, parent] > path[column, parent]:  # or it has a gap here
                order[dealt] = path[column, parent] + parent * n
                dealt += 1
    return length
