"""Turn a table file into the points of a regression, whose inputs are named after its columns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from problems.stack_machine import ARITHMETIC, GATES, STACK
from problems.table_file import find_column, read_table

_MOST_CATEGORIES = 12
_EPOCH = pd.Timestamp("1970-01-01")


def read_points(path: Path, target: str | None, tell: Callable[[str], Any]) -> dict[str, Any]:
    """`X`, `y` and `inputs`. It calls `tell` with each thing that it leaves out or converts."""
    table = read_table(path)
    target = find_column(table, target, "--target")
    if not pd.api.types.is_numeric_dtype(table[target]) or table[target].isna().all():
        raise ValueError(
            f"{path}: the column to predict, {target!r}, does not hold numbers; "
            "name another with --target"
        )
    for name in table.columns.drop(target):
        if reason := _why_useless(table[name]):
            tell(f"Left out the column {name!r}: {reason}.")
            del table[name]
    if len(table.columns) < 2:
        raise ValueError(f"{path} has no column from which to predict {target!r}")
    _refuse_infinities(path, table)
    table = _complete_rows(path, table, tell)

    inputs: dict[str, Any] = {}
    # Sorted, so that the order of the columns does not change a run. x10 stays after x9.
    for name in sorted(table.columns.drop(target), key=lambda name: (len(name), name.casefold())):
        inputs |= _as_inputs(table[name], tell)
    tell(f"Predicting {target!r} from {len(table):,} rows.")
    X = np.column_stack([values.to_numpy(float) for values in inputs.values()])
    return {"X": X, "y": table[target].to_numpy(float), "inputs": list(inputs)}


def _why_useless(column: "pd.Series[Any]") -> str | None:
    if column.isna().all():
        return "it is empty"
    if column.dtype != "category":
        return None
    if column.nunique() == 1:
        return "it holds one text only"
    if column.nunique() > min(_MOST_CATEGORIES, len(column) / 2):
        return f"it holds {column.nunique():,} different texts"
    return None


def _refuse_infinities(path: Path, table: pd.DataFrame) -> None:
    for name in table.columns:
        if table[name].dtype.kind == "f" and len(lines := table.index[np.isinf(table[name])]):
            raise ValueError(
                f"{path}: line {lines[0]}, column {name!r}: {table[name][lines[0]]} cannot be "
                "fitted; correct it, or leave the cell empty"
            )


def _complete_rows(path: Path, table: pd.DataFrame, tell: Callable[[str], Any]) -> pd.DataFrame:
    missing = table.isna()
    lines = table.index[missing.any(axis=1)]
    if not len(lines):
        return table
    where = f"first on line {lines[0]}, and most often in {missing.sum().idxmax()!r}"
    if 2 * len(lines) > len(table):
        raise ValueError(
            f"{path}: {len(lines):,} of {len(table):,} rows lack a value, {where}; "
            "fill those cells, or delete their column or rows"
        )
    tell(f"Left out {len(lines):,} of {len(table):,} rows, which lack a value: {where}.")
    return table.drop(lines)


def _as_inputs(column: "pd.Series[Any]", tell: Callable[[str], Any]) -> dict[str, Any]:
    """Each input's name is what a formula shows for it."""
    name = str(column.name)
    if not name.isidentifier() or name in (*ARITHMETIC, *GATES, *STACK):
        name = f"`{name.replace('`', '``')}`"
    if column.dtype == "category":
        return {f"({name} == {value!r})": column == value for value in sorted(column.unique())}
    if pd.api.types.is_datetime64_dtype(column):
        tell(f"days({name}) counts the days since {_EPOCH:%Y-%m-%d}.")
        return {f"days({name})": (column - _EPOCH) / pd.Timedelta(days=1)}
    if pd.api.types.is_timedelta64_dtype(column):
        return {f"hours({name})": column / pd.Timedelta(hours=1)}
    return {name: column}
