"""The rows that the search works on."""

import sys
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._logic.given import Column as Values
from .._variation.cuts import MOST_CATEGORIES
from .._variation.goals import Floats
from ._columns import Column

MOST_ROWS = 20_000
_MOST_CELLS = 5_000_000
# A category of fewer rows is never tested. Small tables make do with two.
_ROWS_OF_A_CATEGORY = 5


class Sample(NamedTuple):
    """``values`` has an array for each column, and ``targets`` a row for each: its number, or its
    classes' shares.

    A weight of 1 is as much evidence as one real row.
    """

    values: list[Values]
    targets: Floats
    weights: Floats

    @property
    def shares(self) -> Floats:
        return self.weights @ self.targets / self.weights.sum()

    def losses(self, shares: Floats) -> Floats:
        """What each row loses if these are the shares: one set for all, or one for each."""
        return self.weights * np.square(self.targets - shares).sum(axis=1)

    def frame(self) -> pd.DataFrame:
        series = [pd.Series(values, dtype=values.dtype) for values in self.values]
        return pd.DataFrame(dict(enumerate(series)), copy=False)


def draw_sample(
    table: pd.DataFrame, columns: Sequence[Column], y: Values, weights: Floats
) -> tuple[Sample, Floats]:
    """The same sample for any order of the rows, and for a weight of 2 as for a repeated row.

    ``y`` has floats, or the numbers of classes.
    Of a large table, it has more of the rarer classes' rows, which shifts all odds alike. The
    second result has the share of each class that is in it.
    """
    is_numeric = y.dtype.kind == "f"
    labels = np.zeros(len(y), np.intp) if is_numeric else y
    classes = int(labels.max()) + 1
    rows, totals, counts = _different_rows(table, columns, y, labels, weights)
    counts = totals if (weights == weights.round()).all() else counts
    room = min(MOST_ROWS, _MOST_CELLS // (len(columns) + classes))
    chances = _chances(np.bincount(labels[rows], counts), room)
    repeats = np.diff(np.floor((counts * chances[labels[rows]]).cumsum() + 0.5), prepend=0)
    drawn = np.repeat(np.arange(len(rows)), repeats.astype(int))
    values = [_telling(column, column.values(table)[rows], counts)[drawn] for column in columns]
    targets = y[rows[drawn], None] if is_numeric else np.eye(classes)[y[rows[drawn]]]
    sample = Sample(values, targets, (totals / counts)[drawn])
    # However much a row weighs, it was seen only once.
    losses = sample.losses(sample.shares)
    scale = losses.sum() / (losses @ sample.weights) if losses.any() else 1
    return sample._replace(weights=sample.weights * scale), chances


def _different_rows(
    table: pd.DataFrame,
    columns: Sequence[Column],
    y: Values,
    labels: NDArray[np.intp],
    weights: Floats,
) -> tuple[NDArray[np.intp], Values, Values]:
    """One of each, by class and then in an order that their cells give; its weight and copies."""
    hashes = pd.util.hash_array(y)
    for column in columns:
        values = column.values(table)
        values = values.astype(float) if column.is_ordered else values
        hashes = pd.util.hash_array(hashes ^ pd.util.hash_array(values))
    present = np.flatnonzero(weights)
    _, firsts, groups = np.unique(hashes[present], return_index=True, return_inverse=True)
    order = np.argsort(labels[present[firsts]], kind="stable")
    return (
        present[firsts][order],
        np.bincount(groups, weights[present])[order],
        np.bincount(groups)[order],
    )


def _chances(sizes: Values, room: int) -> Floats:
    """The share of each class that fits. The smaller ones leave their spare room to the larger."""
    chances, left = np.ones(len(sizes)), float(room)
    for done, label in enumerate(np.argsort(sizes)):
        if sizes[label]:
            chances[label] = min(left / (len(sizes) - done) / sizes[label], 1)
            left -= chances[label] * sizes[label]
    return chances


def _telling(column: Column, values: Values, counts: Floats) -> Values:
    """The values as tests can use them. Categories that are left out become None."""
    if column.is_ordered:
        return _finite(values.astype(float))
    codes, categories = pd.factorize(values)
    sizes = np.bincount(codes + 1, counts, len(categories) + 1)[1:]
    is_kept = sizes >= min(2 + counts.sum() // 50, _ROWS_OF_A_CATEGORY)
    if is_kept.sum() > MOST_CATEGORIES or sizes[is_kept].sum() < sizes.sum() / 2:
        is_kept[np.argsort(-sizes, kind="stable")[MOST_CATEGORIES:]] = False
        _warn_of_categories(column, categories[~is_kept].tolist(), int(is_kept.sum()))
    return np.where(np.append(is_kept, True)[codes], values, np.array(None))


def _warn_of_categories(column: Column, left_out: list[object], kept: int) -> None:
    warnings.warn(
        f"the column {column.name!r} counts as categories, and rules can test {kept} of its "
        f"{len(left_out) + kept:,}: the rarer ones, such as {left_out[0]!r}, are left out; if it "
        "holds numbers or dates, convert it with pd.to_numeric or pd.to_datetime",
        stacklevel=2,
    )


def _finite(values: Values) -> Values:
    """Each infinity as a number beyond all others, so that a threshold can set it apart."""
    if not np.isinf(values).any():
        return values
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=1))
    beyond = min(2 * largest, sys.float_info.max)
    return values.clip(-beyond, beyond)
