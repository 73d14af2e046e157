"""All steps in one call, for one-point crossover of two short lists or `array.array`s.

On a hundred genes, passing from step to step in Python adds a third to the time. These kernels
call the same kernels, and so draw the same site.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native.cpython import CAN_READ_ITEMS, TYPES, list_size
from .._shared.jit import kernel
from .._shared.words import larger, smaller
from .align import BY_TABLE, SHORT, by_anchors
from .anchors import TANGLED
from .encode import NOT_READ, NUMBERS, PADDING, number_bytes, number_lists
from .swap import swap_tails

Cut = tuple[int, int]

_DECLINED = -1
_CALLS_TO_WAIT = 100


def cross_short_lists(
    ind1: Any, ind2: Any, variant: int, wanted: int, seed: float, low: int, high: int
) -> bool:
    """Cross them and return True, or leave them to the steps."""
    i, j = _CUT_LISTS[variant](id(ind1), id(ind2), TYPES, wanted, seed, low, high)
    if i + j > 0:
        ind1[i:], ind2[j:] = ind2[j:], ind1[i:]
    return i != _DECLINED


def cross_short_arrays(
    ind1: Any, ind2: Any, variant: int, wanted: int, seed: float, low: int, high: int
) -> bool:
    """The same, for arrays of one typecode."""
    n, m = len(ind1), len(ind2)
    if ind1.typecode not in NUMBERS or (n + m if variant == 2 else max(n, m)) > SHORT:
        return False
    raw, (width, infinity) = b"".join((ind1, ind2, PADDING)), NUMBERS[ind1.typecode]
    i, j = _CUT_ARRAYS[variant](id(raw), width, infinity, n, m, wanted, seed, low, high)
    if i + j > 0:
        swap_tails(ind1, i, ind2, j)
    return i != _DECLINED


def _kernels(variant: int) -> tuple[Any, Any]:
    by_table = BY_TABLE[variant]

    @kernel("UniTuple(i8, 2)(i8[::1], i8, i8, i8, Tuple((i8, f8, i8, i8)))")
    def cut(sheet: NDArray, n: int, m: int, anchors: int, options: tuple[Any, ...]) -> Cut:
        wanted, seed, low, high = options
        if anchors == NOT_READ:
            return _DECLINED, _DECLINED
        if anchors == 0 or (anchors != TANGLED and variant == 2):
            _, i, j = by_anchors(sheet, n, m, variant, seed, low, high)
            return i, j
        bound = n + m if variant == 2 else larger(n, m)
        cost, _, i, j = by_table(sheet, n, m, wanted, bound, seed, low, high)
        return (i, j) if cost >= 0 else (_DECLINED, _DECLINED)

    @kernel("UniTuple(i8, 2)(intp, intp, intp, i8, f8, i8, i8)")
    def cut_lists(a: int, b: int, types: int, wanted: int, seed: float, low: int, high: int) -> Cut:
        n, m = list_size(a), list_size(b)
        if smaller(n, m) < 0 or (n + m if variant == 2 else larger(n, m)) > SHORT:
            return _DECLINED, _DECLINED
        sheet = np.empty(3 * (n + m) + 2, np.int64)
        anchors = number_lists(a, b, types, sheet, n, m)
        return cut(sheet, n, m, anchors, (wanted, seed, low, high))

    @kernel("UniTuple(i8, 2)(intp, i8, i8, i8, i8, i8, f8, i8, i8)")
    def cut_arrays(
        raw: int,
        width: int,
        inf: int,
        n: int,
        m: int,
        wanted: int,
        seed: float,
        low: int,
        high: int,
    ) -> Cut:
        sheet = np.empty(3 * (n + m) + 2, np.int64)
        anchors = number_bytes(raw, width, inf, sheet, n, m)
        return cut(sheet, n, m, anchors, (wanted, seed, low, high))

    return cut_lists, cut_arrays


def _enter_later(table: dict[int, Callable[..., Cut]], variant: int, shortcut: Any) -> None:
    """Decline, until there have been so many calls that the shortcut is worth compiling."""
    calls = count()

    def wait(*arguments: Any) -> Cut:
        if next(calls) >= _CALLS_TO_WAIT and CAN_READ_ITEMS:
            table[variant] = shortcut.compiled
        return _DECLINED, _DECLINED

    table[variant] = wait


_CUT_LISTS: dict[int, Callable[..., Cut]] = {}
_CUT_ARRAYS: dict[int, Callable[..., Cut]] = {}
for _variant in (1, 2):
    for _table, _shortcut in zip((_CUT_LISTS, _CUT_ARRAYS), _kernels(_variant)):
        _enter_later(_table, _variant, _shortcut)
