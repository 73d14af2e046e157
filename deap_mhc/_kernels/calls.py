"""The calls that Python makes. Genomes are lists or buffers, as `width` says (see `codes`)."""

from typing import Any

import numpy as np
from numba import boolean, float64, int64
from numpy.typing import NDArray

from .._shared.jit import kernel
from .codes import FAILED, count_genes, same_tails
from .cuts import deal_genes, draw_site, legal_gains, swap_segments, swap_uniformly
from .native import OBJECT, ZERO, free, ints_at, leaf, reraise, reserve, start_stream
from .solve import ALIGN_LIMIT, DISTANCE_LIMIT, TOO_FAR, solve

_REFUSAL = (
    "the genomes are too long and too far apart: the shorter length times their distance may be "
    f"at most {ALIGN_LIMIT:,} for cxMHC and align, and {DISTANCE_LIMIT:,} for distance"
)


@leaf
def _checked(cost: int) -> int:
    if cost == FAILED:
        reraise()
    if cost == TOO_FAR:
        raise ValueError(_REFUSAL)
    return cost


def measure(a: Any, b: Any, width: int, variant: int) -> int:
    """The distance."""
    first, second, n, m = count_genes(a, b, width)
    return _checked(solve(first, second, n, m, width, variant, np.intp(0), ZERO)[0])


def trace(a: Any, b: Any, width: int, variant: int, seed: float) -> tuple[int, NDArray]:
    """The distance, and the path of a best alignment."""
    first, second, n, m = count_genes(a, b, width)
    path = np.empty(2 * (n + m + 1), np.int64)
    address = np.intp(path.ctypes.data)
    cost, columns, _ = solve(first, second, n, m, width, variant, address, start_stream(seed))
    if cost < 0:
        return _checked(cost), np.empty(0, np.int64)  # a raise would leak a live array
    return cost, path[: 2 * columns + 2]


def cut(
    a: Any, b: Any, width: int, variant: int, seed: float, min_len: int, max_len: int, own: bool
) -> tuple[int, int] | None:
    """Where one-point crossover cuts each genome, or None if it changes nothing.

    `own` says that these are the parents' own lists: the same keys need not be the same genes.
    """
    first, second, n, m = count_genes(a, b, width)
    if own and same_tails(first, second, n, m, n, m):
        return None
    address = reserve(16 * (n + m + 1))
    if not address:
        reraise()
    cost, columns, state = solve(first, second, n, m, width, variant, address, start_stream(seed))
    least, most = legal_gains(n, m, min_len, max_len)
    path = ints_at(address)
    site = draw_site(path, columns, m - n - most, m - n - least, state)
    i, j = path[2 * site], path[2 * site + 1]
    free(address)
    _checked(cost)
    if not site or (own and same_tails(first, second, n, m, n - i, m - j)):
        return None
    return i, j


def deal(
    path: NDArray, points: int, seed: float, min_len: int, max_len: int
) -> tuple[int, NDArray]:
    """Cross at several points, or uniformly for 0, and return what `deal_genes` gives."""
    columns, n, m = len(path) // 2 - 1, path[-2], path[-1]
    least, most = legal_gains(n, m, min_len, max_len)
    order, swapped = np.empty(n + m + 1, np.int64), np.empty(columns + 1, np.int64)
    if points:
        swap_segments(path, columns, points, least, most, swapped, start_stream(seed))
    else:
        swap_uniformly(path, columns, least, most, swapped, start_stream(seed))
    return deal_genes(path, columns, swapped, order), order[: n + m]


_GENOMES = (OBJECT, OBJECT, int64, int64)
_SIGNATURES: dict[str, Any] = {
    "measure": _GENOMES,
    "trace": (*_GENOMES, float64),
    "cut": (*_GENOMES, float64, int64, int64, boolean),
    "deal": (int64[::1], int64, float64, int64, int64),
}


def compile_call(name: str) -> Any:
    function, signature = globals()[name], _SIGNATURES[name]
    return kernel(signature)(function).compiled.get_overload(signature)
