"""All steps in one call, for one-point crossover of two short lists.

On a hundred genes, passing from step to step in Python adds a third to the time. This kernel
calls the same kernels, and so draws the same site.
"""

from functools import partial
from itertools import count
from typing import Any

import numpy as np

from .._native.cpython import CAN_READ_ITEMS, TYPES, list_size
from .._shared.jit import kernel
from .._shared.words import larger, smaller
from .align import BY_TABLE, SHORT, by_anchors
from .anchors import TANGLED
from .encode import NOT_READ, number_lists

_DECLINED = -1
_CALLS_TO_WAIT = 100
_calls = count()


def cross_short_lists(
    ind1: list[Any], ind2: list[Any], variant: int, wanted: int, seed: float, low: int, high: int
) -> bool:
    """Cross them and return True, or leave them to the steps."""
    i, j = _SHORTCUTS[variant](id(ind1), id(ind2), TYPES, wanted, seed, low, high)
    if i + j > 0:
        ind1[i:], ind2[j:] = ind2[j:], ind1[i:]
    return i != _DECLINED


def _shortcut(variant: int) -> Any:
    by_table = BY_TABLE[variant]

    @kernel("UniTuple(int64, 2)(intp, intp, intp, int64, float64, int64, int64)")
    def draw_cut(
        a: int, b: int, types: int, wanted: int, seed: float, low: int, high: int
    ) -> tuple[int, int]:
        n, m = list_size(a), list_size(b)
        bound = n + m if variant == 2 else larger(n, m)
        if smaller(n, m) < 0 or bound > SHORT:
            return _DECLINED, _DECLINED
        sheet = np.empty(3 * (n + m) + 2, np.int64)
        anchors = number_lists(a, b, types, sheet, n, m)
        if anchors == NOT_READ:
            return _DECLINED, _DECLINED
        if anchors == 0 or (anchors != TANGLED and variant == 2):
            _, i, j = by_anchors(sheet, n, m, variant, seed, low, high)
            return i, j
        cost, _, i, j = by_table(sheet, n, m, wanted, bound, seed, low, high)
        return (i, j) if cost >= 0 else (_DECLINED, _DECLINED)

    return draw_cut


def _wait(variant: int, *arguments: Any) -> tuple[int, int]:
    """Decline, until there have been so many calls that the shortcut is worth compiling."""
    if next(_calls) >= _CALLS_TO_WAIT and CAN_READ_ITEMS:
        _SHORTCUTS[variant] = _shortcut(variant).compiled
    return _DECLINED, _DECLINED


_SHORTCUTS: dict[int, Any] = {variant: partial(_wait, variant) for variant in (1, 2)}
