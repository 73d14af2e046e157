"""Cells that are rounded for reading, and keep their numbers for the CSV file."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from problems.studies import Table, mean_interval, rate_interval
from problems.studies._table import Figures


class Rounded(Figures):
    """``numbers`` holds the cell's ``value``, or an interval's ``low`` and ``high``, or all."""

    numbers: dict[str, float]

    def __new__(cls, text: str, **numbers: float) -> "Rounded":
        cell = super().__new__(cls, text)
        cell.numbers = numbers
        return cell


def number_cell(value: float, spec: str) -> Rounded | None:
    return None if math.isnan(value) else Rounded(format(value, spec), value=value)


def interval_cell(ends: Iterable[float], spec: str) -> Rounded:
    low, high = map(float, ends)
    return Rounded(f"{low:{spec}} to {high:{spec}}", low=low, high=high)


def mean_cell(values: Sequence[float], digits: int) -> Rounded | None:
    """The mean of values that are never negative, with its 95% interval."""
    if not values:
        return None
    mean, (low, high), spec = fmean(values), mean_interval(values), f".{digits}f"
    if math.isnan(low):
        return Rounded(f"{mean:{spec}}", value=mean, low=low, high=high)
    interval = interval_cell((max(0, low), high), spec)
    return Rounded(f"{mean:{spec}} ({interval})", value=mean, **interval.numbers)


def rate_cell(outcomes: Sequence[bool]) -> Rounded:
    rate, (low, high) = fmean(outcomes), rate_interval(sum(outcomes), len(outcomes))
    text = f"{rate:.0%} ({100 * low:.0f} to {100 * high:.0f})"
    return Rounded(text, value=rate, low=low, high=high)


def plain_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    """The same table with one unrounded number to a cell.

    >>> plain_table(["name", "score"], [["a", Rounded("2 (1 to 3)", value=2.2, low=1, high=3)]])
    name  score  score low  score high
    ----  -----  ---------  ----------
    a     2.2    1          3
    """
    columns: dict[str, list[Any]] = {}
    for name, cells in zip(header, zip(*rows), strict=True):
        numbers = [cell.numbers if isinstance(cell, Rounded) else {"value": cell} for cell in cells]
        for part, title in ("value", name), ("low", f"{name} low"), ("high", f"{name} high"):
            if any(part in each for each in numbers):
                columns[title] = [each.get(part) for each in numbers]
    return Table(list(columns), list(zip(*columns.values())))
