"""The way from Python into the kernels, and the limits on what they take."""

from functools import cache
from typing import Any, NoReturn

from ._genes import hashable

# The shorter length times the distance. It bounds an alignment's memory at about 280 MB.
ALIGN_LIMIT = 10**9
DISTANCE_LIMIT = 10**11


@cache
def compiled(name: str) -> Any:
    from . import _kernels  # here, so that importing the package loads no numba

    return _kernels.compiled(name)


def compare(name: str, a: list[Any], b: list[Any], variant: int, limit: int, *rest: Any) -> Any:
    """Call a kernel on two lists. The result starts with their distance."""
    call = compiled(name)
    try:
        result = call(id(a), id(b), variant, limit, *rest)
    except TypeError:
        a, b = list(map(hashable, a)), list(map(hashable, b))
        result = call(id(a), id(b), variant, limit, *rest)
    if result[0] < 0:
        _refuse(len(a), len(b), limit)
    return result


def _refuse(n: int, m: int, limit: int) -> NoReturn:
    raise ValueError(
        f"genomes of {n:,} and {m:,} genes are too far apart: at these lengths their distance may "
        f"be at most {limit // max(1, min(n, m)):,} (shorter length x distance <= {limit:,})"
    )
