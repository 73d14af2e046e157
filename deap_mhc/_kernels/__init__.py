"""The compiled side of the alignment: the calls that Python makes, and their memory.

Each takes two lists by their ids. Importing this package loads numba.
"""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel
from .codes import FAILED, encode, same_objects, scratch_size
from .cuts import deal_genes, draw_site, legal_gains, swap_segments, swap_uniformly
from .native import helper, list_size, reraise, start_stream
from .paths import TWO_ROWS, draw_free_path, draw_steps, follow_steps
from .sweep import band, sweep

TOO_FAR = -2


@helper
def _solve(
    first: int, second: int, variant: int, limit: int, draw: bool, state: Any
) -> tuple[int, NDArray, int, Any]:
    """Return the distance, FAILED or TOO_FAR; and if `draw`, a best path and its columns."""
    n, m = list_size(first), list_size(second)
    path = np.empty(2 * (n + m + 1) if draw else 0, np.int64)
    size = scratch_size(n, m)
    memory = np.empty(n + m + size + n + 1 + 2 * (TWO_ROWS + m + 1) + m // 8 + 1, np.int64)
    for place in range(n + m, len(memory)):
        memory[np.uint64(place)] = 0
    a, b, rest = memory[:n], memory[n : n + m], memory[n + m :]
    shared = encode(first, second, n, m, memory, rest)
    if shared == FAILED:
        return FAILED, path, 0, state
    farthest = max(n, m) if variant == 1 else n + m
    allowed = min(farthest, limit // max(1, min(n, m)))
    if abs(n - m) > allowed or (not shared and farthest > allowed):
        return TOO_FAR, path, 0, state
    columns = 0
    if not shared:
        if draw:
            columns, state = draw_free_path(n, m, variant, path, state)
        return farthest, path, columns, state
    rest = rest[size:]
    matches, rest = rest[: n + 1].view(np.uint64), rest[n + 1 :]
    scales, rest = rest[: TWO_ROWS + m + 1], rest[TWO_ROWS + m + 1 :]
    counts = rest[: TWO_ROWS + m + 1].view(np.float64)
    carries = rest[TWO_ROWS + m + 1 :].view(np.uint8)

    # A narrow band gives the cost of some path, and a band as wide as that holds all best ones.
    cost, bound = farthest, abs(n - m) + 32
    while True:
        final = cost <= 4 * bound + 128 and cost <= allowed
        bound = cost if final else min(bound, allowed)
        slots = ((n >> 6) + 1) * band(n, m, bound)[2] if final and draw else 0
        kept = np.empty(2 * slots + (slots + 7) // 8, np.int64)
        rows, row_carries = kept[: 2 * slots].view(np.uint64), kept[2 * slots :].view(np.uint8)
        row_carries = row_carries[:slots]
        cost = sweep(a, b, variant, bound, matches, carries, rows, row_carries)
        if final or (cost <= bound and not draw):
            break
        if cost > bound == allowed:
            return TOO_FAR, path, 0, state
        bound *= 8
    if draw:
        state = draw_steps(a, b, variant, bound, matches, rows, row_carries, counts, scales, state)
        columns = follow_steps(n, m, bound, rows, path)
    return cost, path, columns, state


def measure(first: int, second: int, variant: int, limit: int) -> tuple[int]:
    """The distance, or TOO_FAR."""
    cost = _solve(first, second, variant, limit, limit < 0, np.uint64(0))[0]
    if cost == FAILED:
        reraise()
    return (cost,)


def trace(first: int, second: int, variant: int, limit: int, seed: float) -> tuple[int, NDArray]:
    """The distance or TOO_FAR, and the path of a best alignment."""
    cost, path, columns, _ = _solve(first, second, variant, limit, limit > 0, start_stream(seed))
    if cost == FAILED:
        reraise()
    return cost, path[: 2 * columns + 2]


def cut(
    first: int, second: int, variant: int, limit: int, seed: float, min_len: int, max_len: int
) -> tuple[int, int, int]:
    """The distance or TOO_FAR, and where one-point crossover cuts each list."""
    n, m = list_size(first), list_size(second)
    if same_objects(first, second, n, m):
        return 0, n, m
    cost, path, columns, state = _solve(
        first, second, variant, limit, limit > 0, start_stream(seed)
    )
    least, most = legal_gains(n, m, min_len, max_len)
    site = draw_site(path, columns, m - n - most, m - n - least, state)
    i, j = (path[2 * site], path[2 * site + 1]) if site else (n, m)
    if cost == FAILED:
        reraise()
    return cost, i, j


def deal(
    path: NDArray, points: int, seed: float, min_len: int, max_len: int
) -> tuple[int, NDArray]:
    """Cross at several points, or uniformly for 0, and return what `deal_genes` gives."""
    columns = len(path) // 2 - 1
    genes = path[-2] + path[-1]
    least, most = legal_gains(path[-2], path[-1], min_len, max_len)
    order, swapped = np.empty(genes + 1, np.int64), np.empty(columns + 1, np.int64)
    swapped[0] = 0
    if points:
        swap_segments(path, columns, points, least, most, swapped, start_stream(seed))
    else:
        swap_uniformly(path, columns, least, most, swapped, start_stream(seed))
    return deal_genes(path, columns, swapped, order), order[:genes]


_SIGNATURES: dict[Any, str] = {
    measure: "(intp, intp, int64, int64)",
    trace: "(intp, intp, int64, int64, float64)",
    cut: "(intp, intp, int64, int64, float64, int64, int64)",
    deal: "(int64[::1], int64, float64, int64, int64)",
}


def compiled(name: str) -> Any:
    """Compile one of the calls above, or load it from numba's cache."""
    function = globals()[name]
    # The cache is named after the function, and would miss a change in the files that it calls.
    sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    function.__qualname__ = f"{name}_{zlib.crc32(sources):08x}"
    return kernel(_SIGNATURES[function])(function)
