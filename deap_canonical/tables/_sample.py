"""The rows that the search works on. A row is repeated as often as its weight asks."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._logic.given import Column as Values
from ._columns import NUMBER, Column
from ._ids import counts_sorted_rows

MOST_ROWS = 50_000
_MOST_CELLS = 5_000_000
_COPIES_FOR_SHARES, _COPIES_TO_BLUR = 4, 10
# A column with fewer different values is more likely a code than a measurement.
_LEVELS_TO_BLUR = 9
# A category of fewer rows is never tested. Small tables make do with two.
_ROWS_OF_A_CATEGORY = 5


class Sample(NamedTuple):
    """``values`` has an array for each column. A real row has ``copies`` rows here, on average."""

    values: list[Values]
    labels: NDArray[np.intp]
    copies: float

    def blurred(self, share: float, rng: np.random.Generator) -> "Sample":
        """Copies of the rows, in which each number has moved past about ``share`` of its column."""
        times = min(_COPIES_TO_BLUR, _room(self.values) // len(self.labels))
        is_fine = [v.dtype != object and len(np.unique(v)) >= _LEVELS_TO_BLUR for v in self.values]
        if times < 2 or not share or not any(is_fine):
            return self
        columns = [np.tile(values, times) for values in self.values]
        columns = [_blurred(v, share, rng) if fine else v for v, fine in zip(columns, is_fine)]
        return Sample(columns, np.tile(self.labels, times), self.copies * times)

    def frame(self) -> pd.DataFrame:
        series = [pd.Series(values, dtype=values.dtype) for values in self.values]
        return pd.DataFrame(dict(enumerate(series)), copy=False)


def draw_sample(
    table: pd.DataFrame,
    columns: Sequence[Column],
    labels: NDArray[np.intp],
    counts: NDArray[np.float64],
    factors: NDArray[np.float64],
) -> Sample:
    """The same sample for any order of the rows, and for a weight of 2 as for a repeated row."""
    hashes = pd.util.hash_array(labels)
    for column in columns:
        hashes = pd.util.hash_array(hashes ^ pd.util.hash_array(_hashable(column.values(table))))
    present = np.flatnonzero(counts)
    _, firsts, groups = np.unique(hashes[present], return_index=True, return_inverse=True)
    rows, counts = present[firsts], np.bincount(groups, counts[present]).astype(float)
    weights = counts * factors[labels[rows]]
    total = float(counts.sum())
    is_whole = (weights == weights.round()).all()
    size = min(round(total * (1 if is_whole else _COPIES_FOR_SHARES)), _room(columns))
    repeats = np.diff(np.floor(weights.cumsum() * (size / weights.sum()) + 0.5), prepend=0)
    drawn = np.repeat(np.arange(len(rows)), repeats.astype(int))
    labels, values = labels[rows], []
    for column in columns:
        cells = column.values(table)[rows]
        is_id = column.kind == NUMBER and _is_counter(table, column, cells, labels)
        values.append(np.zeros(len(drawn)) if is_id else _telling(column, cells, counts)[drawn])
    return Sample(values, labels[drawn], max(size / total, 1))


def _room(columns: Sequence[Any]) -> int:
    return min(MOST_ROWS, _MOST_CELLS // len(columns))


def _hashable(values: Values) -> Values:
    return values.astype(float) if values.dtype != object else values


def _is_counter(table: pd.DataFrame, column: Column, values: Values, labels: Any) -> bool:
    """Floats are taken for measurements, and so is a table's only column."""
    may_count = table.shape[1] > 1 and table.iloc[:, column.place].dtype.kind in "iu"
    if is_counter := may_count and counts_sorted_rows(values, labels):
        warnings.warn(
            f"the column {column.name!r} is left out, since it seems to number rows that were "
            "sorted by their label; if it is a measurement, give it as floats",
            stacklevel=2,
        )
    return is_counter


def _finite(values: Values) -> Values:
    """Each infinity as a number beyond all others, so that a threshold can set it apart."""
    if not np.isinf(values).any():
        return values
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=1))
    beyond = min(2 * largest, sys.float_info.max)
    return values.clip(-beyond, beyond)


def _telling(column: Column, values: Values, counts: NDArray[np.float64]) -> Values:
    """The values, without those that only name a row."""
    if column.is_ordered:
        return _finite(values.astype(float))
    codes = pd.factorize(values)[0] + 1  # 0 is missing
    sizes = np.bincount(codes, counts if (counts == counts.round()).all() else None)
    is_rare = sizes < min(2 + sizes.sum() // 50, _ROWS_OF_A_CATEGORY)
    return np.where(is_rare[codes] & (codes > 0), np.array(None), values)


def _blurred(values: Values, share: float, rng: np.random.Generator) -> Values:
    known = ~np.isnan(values)
    levels, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - counts / 2)[places] / len(places)
    ranks = np.abs(ranks + rng.normal(0, share, len(ranks)))
    ranks = np.minimum(ranks, 2 - ranks)  # both ends reflect
    values[known] = np.repeat(levels, counts)[(ranks * (len(places) - 1)).round().astype(int)]
    return values
