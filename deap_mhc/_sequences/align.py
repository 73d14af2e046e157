"""Step 2: draw one of the best alignments, by `sweep` and `draw`, or by `anchors`.

The alignment is written into the sheet, after the codes, as a *path*: i and j after each column,
from (0, 0) on. A site for one-point crossover is drawn in the same call, which spares
another.
"""

from typing import Any

from numpy.typing import NDArray

from .._native.cpython import allocate, free
from .._native.stream import start_stream
from .._shared.jit import kernel
from .._shared.options import UNLIMITED
from .._shared.words import bytes_at, floats_at, ints_at, smaller, to_int, words_at
from .anchors import TANGLED, draw_anchored_path
from .cut import draw_site
from .draw import TWO_ROWS, draw_steps, follow_steps
from .encode import Encoded
from .sweep import Table, lcs_row, levenshtein_row, sweep

# What is wanted: the cost of some path; the distance; any best alignment; or one of those that
# pair a first or last gene which the genomes share.
_ESTIMATE, DISTANCE, ANY, ENDS_PAIRED = range(4)
# On the shorter length times the distance. The first keeps the table under 300 MB.
ALIGN_LIMIT, DISTANCE_LIMIT = 10**9, 10**10
_NARROWEST, _WIDENING = 32, 8  # of the bands in which a path is sought
SHORT = _NARROWEST * _WIDENING  # up to this cost, no narrower band is tried
_NO_MEMORY, _NEEDS_SCALES = -1, -2


def draw_alignment(
    encoded: Encoded,
    variant: int,
    wanted: int,
    seed: float = 0.0,
    min_len: int = 0,
    max_len: int = UNLIMITED,
) -> tuple[int, int, int, int]:
    """The distance, the number of columns, and i and j at a legal site, or 0 and 0."""
    sheet, n, m, anchors = encoded
    bound = n + m if variant == 2 else max(n, m)  # the cost if nothing matches
    if anchors == 0 or (anchors != TANGLED and variant == 2):  # in 1, a substitution may beat one
        cost = bound - 2 * anchors
        _check_limit(cost, _allowed(n, m, wanted))
        if wanted == DISTANCE:
            return cost, 0, 0, 0
        columns, i, j = by_anchors(sheet, n, m, variant, seed, min_len, max_len)
        return cost, columns, i, j

    if bound > SHORT:
        bound, is_distance = _tighten(encoded, variant, bound, _allowed(n, m, wanted))
        if is_distance and wanted == DISTANCE:
            return bound, 0, 0, 0
    result = BY_TABLE[variant](sheet, n, m, wanted, bound, seed, min_len, max_len)
    if result[0] < 0:
        if result[0] == _NEEDS_SCALES:
            result = _BY_SCALED_TABLE[variant](sheet, n, m, wanted, bound, seed, min_len, max_len)
        _check_memory(result[0])
    return result


def _tighten(encoded: Encoded, variant: int, cost: int, allowed: int) -> tuple[int, bool]:
    """Seek a path cheaper than `cost` in ever wider bands, until the next would gain little.

    Return the least cost found, and whether it is known to be the distance.
    """
    sheet, n, m, _ = encoded
    _check_limit(abs(n - m), allowed)
    band = abs(n - m) + _NARROWEST
    while cost > min(_WIDENING * band, allowed):
        band = min(band, allowed)
        cost = BY_TABLE[variant](sheet, n, m, _ESTIMATE, band, 0.0, 0, 0)[0]
        _check_memory(cost)
        if cost <= band:
            return cost, True
        _check_limit(band + 1, allowed)
        band *= _WIDENING
    return cost, False


def _allowed(n: int, m: int, wanted: int) -> int:
    """The greatest distance within the limit."""
    limit = DISTANCE_LIMIT if wanted == DISTANCE else ALIGN_LIMIT
    return limit // min(n, m) if n and m else UNLIMITED


def _check_limit(least_distance: int, allowed: int) -> None:
    if least_distance > allowed:
        raise ValueError(
            "the genomes are too long and too far apart: the shorter length times their distance "
            f"may be at most {ALIGN_LIMIT:,} for cxMHC, align and merge, and {DISTANCE_LIMIT:,} "
            "for distance"
        )


def _check_memory(cost: int) -> None:
    if cost == _NO_MEMORY:
        raise MemoryError("no memory is left to align these genomes")


def path_of(encoded: Encoded, columns: int) -> NDArray:
    """The path that `draw_alignment` wrote."""
    sheet, n, m, _ = encoded
    return sheet[n + m : n + m + 2 * columns + 2]


@kernel("UniTuple(int64, 3)(int64[::1], int64, int64, int64, float64, int64, int64)")
def by_anchors(
    sheet: NDArray, n: int, m: int, variant: int, seed: float, min_len: int, max_len: int
) -> tuple[int, int, int]:
    b, path = ints_at(sheet.ctypes.data + 8 * n), ints_at(sheet.ctypes.data + 8 * (n + m))
    columns, state = draw_anchored_path(b, n, m, variant, path, start_stream(seed))
    site = draw_site(path, columns, min_len, max_len, state)
    return columns, path[2 * site], path[2 * site + 1]


def _table_kernel(variant: int, scaled: bool) -> Any:
    """A kernel for one variant, so that a first call compiles no more than it needs."""
    next_row = levenshtein_row if variant == 1 else lcs_row

    @kernel("UniTuple(int64, 4)(int64[::1], int64, int64, int64, int64, float64, int64, int64)")
    def by_table(
        sheet: NDArray, n: int, m: int, wanted: int, bound: int, seed: float, low: int, high: int
    ) -> tuple[int, int, int, int]:
        start, code_count = to_int(sheet.ctypes.data), n + 1
        codes, path = ints_at(start), ints_at(start + 8 * (n + m))

        # Some best alignment pairs equal ends, so it is enough to align what lies between them.
        head = (wanted == ENDS_PAIRED) * (codes[0] == codes[n])
        tail = (wanted == ENDS_PAIRED) * (codes[n - 1] == codes[n + m - 1])
        if head + tail > smaller(n, m):  # a lone gene is both ends, so nothing may be swapped
            return n + m - 2, 0, 0, 0
        a, b = ints_at(start + 8 * head), ints_at(start + 8 * (n + head))
        n, m = n - head - tail, m - head - tail

        # One block holds these words, then a byte for each slot and for each row.
        strips, cells = (n >> 6) + 1, TWO_ROWS + m + 1
        height = (wanted > DISTANCE) * (smaller(m, bound + 64) + 1)
        slots, zeros = strips * height, code_count + cells * (1 + scaled)
        matches = allocate(8 * (zeros + 2 * strips) + 17 * slots + m)
        if not matches:
            return _NO_MEMORY, 0, 0, 0
        for word in range(zeros):
            ints_at(matches)[word] = 0
        counts, spans = matches + 8 * code_count, matches + 8 * zeros
        scales = ints_at(counts + 8 * cells) if scaled else None
        rows = spans + 16 * strips
        table = Table(
            a, b, n, m, variant == 1, ints_at(spans), words_at(matches),
            height, words_at(rows), words_at(rows + 8 * slots), bytes_at(rows + 16 * slots),
        )  # fmt: skip

        cost = sweep(table, next_row, bound, wanted != _ESTIMATE, bytes_at(rows + 17 * slots))
        columns = site = path[0] = path[1] = 0
        if height:
            done, state = draw_steps(table, next_row, floats_at(counts), scales, start_stream(seed))
            if done:
                columns = follow_steps(table, path, head) + tail
                path[2 * columns], path[2 * columns + 1] = head + n + tail, head + m + tail
                site = draw_site(path, columns, low, high, state)
            else:
                cost = _NEEDS_SCALES
        free(matches)
        return cost, columns, path[2 * site], path[2 * site + 1]

    return by_table


BY_TABLE = {variant: _table_kernel(variant, scaled=False) for variant in (1, 2)}
_BY_SCALED_TABLE = {variant: _table_kernel(variant, scaled=True) for variant in (1, 2)}
