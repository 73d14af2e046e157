"""Constants worth comparing an input with, written in few digits."""

import math
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._logic.comparisons import EQUAL, LESS
from .._logic.given import Column
from .._logic.grammar import Grammar
from .._logic.thresholds import Comparer

MOST_CATEGORIES = 64


def as_numbers(column: Column) -> NDArray[np.float64] | None:
    return column.astype(float, copy=False) if column.dtype.kind in "biuf" else None


def gaps(numbers: NDArray[np.float64], count: int) -> list[tuple[float, float]]:
    """Up to ``count`` pairs of neighbouring values, with about as many samples between each."""
    values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    below = np.arange(len(values) - 1)
    if len(below) > count:
        quantiles = np.arange(1, count + 1) / (count + 1) * counts.sum()
        below = np.unique(np.searchsorted(counts.cumsum(), quantiles).clip(max=below[-1]))
    return list(zip(values[below].tolist(), values[below + 1].tolist()))


def categories(column: Column, grammar: Grammar) -> list[Any]:
    """The commonest values. One that occurs once names a row, and teaches nothing."""
    cells = (each.item() if isinstance(each, np.generic) else each for each in column.tolist())
    counts = Counter(value for value in cells if is_literal(value, grammar))
    if column.dtype.kind == "f" and len(counts) > MOST_CATEGORIES and _has_fractions(column):
        return []
    is_small = len(column) <= MOST_CATEGORIES
    return [value for value, count in counts.most_common(MOST_CATEGORIES) if count > 1 or is_small]


def is_literal(value: object, grammar: Grammar) -> bool:
    """Whether gp.compile can read it back from its text, as it cannot NaN or a date."""
    if type(value) is float:
        return math.isfinite(value) or repr(abs(value)) in grammar.pset.context
    return type(value) in (str, int, bool)


def _has_fractions(column: Column) -> bool:
    return bool((np.modf(column)[0] > 0).any())


def constant_between(low: float, high: float, comparer: Comparer) -> float:
    """The shortest constant with which a test parts ``low`` from ``high``."""
    equal_goes_low = bool(comparer.relation & EQUAL) == bool(comparer.relation & LESS)
    constant = shortest_between(low, high, low if equal_goes_low else high)
    takes_ints = issubclass(comparer.constant_type, int | np.integer)
    return int(constant) if takes_ints and constant.is_integer() else constant


def shortest_between(low: float, high: float, end: float) -> float:
    """The number of fewest digits in the middle half of a gap, or ``end`` if that has fewer."""
    middle, size = low / 2 + high / 2, math.floor(math.log10(max(abs(low), abs(high))))
    for digits in range(-min(size + 1, 307), 17 - size):
        if abs(round(middle, digits) - middle) < high / 4 - low / 4:
            return round(middle, digits) + 0.0  # not -0.0
        if round(end, digits) == end:
            break
    return end
