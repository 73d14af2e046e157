"""Step 2: draw one of the best alignments, by `sweep` and `draw`, or by `anchors`.

An alignment is a *path*: a row (i, j) for the genes of a and of b before each column, and a last
row for their lengths.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native.stream import start_stream
from .._shared.jit import kernel
from .._shared.words import Word, smaller
from .anchors import TANGLED, draw_anchored_path
from .draw import draw_steps, follow_steps
from .encode import Encoded
from .sweep import NextRow, lcs_row, levenshtein_row, sweep

# On the shorter length times the distance. The first keeps the table under 300 MB.
ALIGN_LIMIT, DISTANCE_LIMIT = 10**9, 10**10
_NARROWEST, _WIDENING = 32, 8  # of the bands in which a path is sought
_INT = np.dtype(np.int64)


def find_distance(encoded: Encoded, variant: int) -> int:
    codes, n, m, anchors = encoded
    cost = _anchored_distance(n, m, anchors, variant, DISTANCE_LIMIT)
    if cost is not None:
        return cost
    cost, is_distance = _upper_bound(codes, n, m, variant, DISTANCE_LIMIT)
    return cost if is_distance else _COST_IN_BAND[variant](codes, n, cost, True)


def draw_alignment(
    encoded: Encoded, variant: int, seed: float, keep_ends: bool = False
) -> tuple[int, NDArray, Word]:
    """The distance, the path, and the state in which the draw left its random numbers."""
    codes, n, m, anchors = encoded
    path = np.empty((n + m + 1, 2), _INT)
    cost = _anchored_distance(n, m, anchors, variant, ALIGN_LIMIT)
    if cost is not None:
        columns, state = draw_anchored_path(codes, n, variant, seed, path)
    else:
        bound, _ = _upper_bound(codes, n, m, variant, ALIGN_LIMIT)
        cost, columns, state = _DRAW_FROM_TABLE[variant](codes, n, keep_ends, bound, seed, path)
    return cost, path[: columns + 1], state


def _anchored_distance(n: int, m: int, anchors: int, variant: int, limit: int) -> int | None:
    """The distance, or None if it takes a table."""
    if anchors == TANGLED or (anchors and variant == 1):  # where substitutions may beat an anchor
        return None
    cost = n + m - 2 * anchors if variant == 2 else max(n, m)
    _check_limit(n, m, cost, limit)
    return cost


def _upper_bound(codes: NDArray, n: int, m: int, variant: int, limit: int) -> tuple[int, bool]:
    """The cost of some path, and whether it is known to be the distance.

    A low cost narrows the table, so paths are sought in ever wider bands while that gains much.
    """
    cost = n + m if variant == 2 else max(n, m)  # if nothing matches
    if cost <= _WIDENING * _NARROWEST:
        return cost, False
    _check_limit(n, m, abs(n - m), limit)
    band, widest = abs(n - m) + _NARROWEST, limit // min(n, m)
    while cost > min(_WIDENING * band, widest):
        band = min(band, widest)
        cost = _COST_IN_BAND[variant](codes, n, band, False)
        if cost <= band:
            return cost, True
        _check_limit(n, m, band + 1, limit)
        band *= _WIDENING
    return cost, False


def _check_limit(n: int, m: int, least_distance: int, limit: int) -> None:
    if n * least_distance > limit and m * least_distance > limit:
        raise ValueError(
            "the genomes are too long and too far apart: the shorter length times their distance "
            f"may be at most {ALIGN_LIMIT:,} for cxMHC, align and merge, and {DISTANCE_LIMIT:,} "
            "for distance"
        )


def _band_kernel(next_row: NextRow) -> Any:
    @kernel("int64(uint32[::1], int64, int64, boolean)")
    def cost_in_band(codes: NDArray, n: int, bound: int, reached: bool) -> int:
        return sweep(codes[:n], codes[n:], next_row, bound, reached, keep=False)[0]

    return cost_in_band


def _table_kernel(next_row: NextRow) -> Any:
    @kernel("Tuple((i8, i8, u8))(uint32[::1], i8, boolean, i8, f8, i8[:, ::1])")
    def draw_from_table(
        codes: NDArray, n: int, keep_ends: bool, bound: int, seed: float, path: NDArray
    ) -> tuple[int, int, Word]:
        """Fill `path`. Return the distance, the number of columns and the state."""
        m, state = len(codes) - n, start_stream(seed)
        path[0, 0] = path[0, 1] = 0

        # Some best alignment pairs equal ends, so it is enough to align what lies between them.
        head = 1 if keep_ends and codes[0] == codes[n] else 0
        tail = 1 if keep_ends and codes[n - 1] == codes[n + m - 1] else 0
        if head + tail > smaller(n, m):  # a lone gene is both ends, so nothing may be swapped
            return n + m - 2, 0, state
        a, b = codes[head : n - tail], codes[n + head : n + m - tail]

        cost, table = sweep(a, b, next_row, bound, reached=True, keep=True)
        state = draw_steps(table, next_row, state)
        columns = follow_steps(table, path, head) + tail
        path[columns, 0], path[columns, 1] = n, m
        return cost, columns, state

    return draw_from_table


# A kernel for each variant is twice as fast as one that chooses in every row.
_COST_IN_BAND = {1: _band_kernel(levenshtein_row), 2: _band_kernel(lcs_row)}
_DRAW_FROM_TABLE = {1: _table_kernel(levenshtein_row), 2: _table_kernel(lcs_row)}
