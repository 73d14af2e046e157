"""Read a table with a column to predict, and hold some rows out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from problems.table_file import find_column, read_table
from problems.table_file._cells import MISSING, plain

_HELD_OUT_EVERY = 4
_LEAST_ROWS = 8
_MOST_NUMBERED_CLASSES = 10

# A table, and the column to predict from it.
Answered = tuple[pd.DataFrame, "pd.Series[Any]"]
Tell = Callable[[str], Any]


def _read(path: Path, label: str | None, option: str, tell: Tell) -> Answered:
    table = read_table(path)
    label = find_column(table, label, option)
    if len(table.columns) < 2:
        raise ValueError(f"{path} has no column from which to predict {label!r}")
    if len(lines := table.index[table[label].isna()]):
        tell(f"Left out {len(lines):,} rows that lack a {label!r}, first on line {lines[0]}.")
        table = table.drop(lines)
    y = table.pop(label)
    if len(y) < _LEAST_ROWS:
        raise ValueError(f"{path} has {len(y)} rows with a {label!r}, and needs {_LEAST_ROWS}")
    return table, y


def read_numbered(path: Path, target: str | None, tell: Tell) -> Answered:
    table, y = _read(path, target, "--target", tell)
    if y.dtype.kind not in "iuf":
        raise ValueError(
            f"{path}: {y.name!r} holds no numbers, but values such as {str(y.iloc[0])!r}; name "
            "another column with --target, or predict labels with `deap-study classify`"
        )
    return table, y.astype(float)


def read_labelled(path: Path, label: str | None, tell: Tell) -> Answered:
    table, y = _read(path, label, "--label", tell)
    label = y.name
    if not 2 <= y.nunique() <= len(y) / 2:
        raise ValueError(
            f"{path}: {label!r} has {y.nunique():,} different values in {len(y):,} rows, so it "
            "holds no classes; name another column with --label, or fit numbers with "
            "`deap-study estimate`"
        )
    # A missing value makes floats of whole numbers.
    is_whole = y.dtype.kind == "f" and (y % 1 == 0).all()
    is_numeric = y.dtype.kind in "iuf"
    if is_numeric and (y.nunique() > _MOST_NUMBERED_CLASSES or (y % 1).any()):
        tell(
            f"{label!r} looks like a quantity, but its {y.nunique():,} values count as classes "
            "without an order. To fit numbers, use `deap-study estimate`."
        )
    if odd := [each for each in y.unique() if isinstance(each, str) and plain(each) in MISSING]:
        tell(f"The label {odd[0]!r} counts as a class. If it means missing, empty those cells.")
    return table, y.astype(int if is_whole else object)


def held_out(y: "pd.Series[Any]", seed: int) -> NDArray[np.bool_]:
    """Every fourth row of each class, or of the numbers in order. Ties fall at random."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    ranks = pd.factorize(y, sort=y.dtype.kind == "f")[0]
    by_class = shuffled[np.argsort(ranks[shuffled], kind="stable")]
    is_held = np.zeros(len(y), bool)
    is_held[by_class[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]] = True
    return is_held
