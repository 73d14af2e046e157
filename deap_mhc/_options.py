"""Checks of the options that `cxMHC`, `align` and `distance` share."""

from functools import lru_cache
from typing import Any

from ._shared.options import limit, whole

UNIFORM = 0


def check_variant(variant: Any) -> int:
    if variant not in (1, 2):
        raise ValueError(f"variant must be 1 or 2, the cost of a substitution, got {variant!r}")
    return int(variant)


def check_lengths(min_len: Any, max_len: Any) -> tuple[int, int]:
    shortest = whole("min_len", min_len, 0)
    longest = limit("max_len", max_len, 0)
    if longest < shortest:
        raise ValueError(f"max_len ({max_len}) must be at least min_len ({min_len})")
    return shortest, longest


@lru_cache(maxsize=256, typed=True)
def check_crossover(
    variant: Any, points: Any, min_len: Any, max_len: Any, max_height: Any
) -> tuple[int, int, int, int]:
    """Return the first four as the plain ints that the kernels take."""
    cuts = UNIFORM if points == "uniform" else whole("points", points, 1, ' or "uniform"')
    limit("max_height", max_height, 0)
    return check_variant(variant), cuts, *check_lengths(min_len, max_len)
