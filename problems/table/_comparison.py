"""Read a labelled table, hold some rows out, and fit the decision tree to compare with."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

from deap_canonical.tables._ids import counts_sorted_rows
from problems.table_file import find_column, read_table

_HELD_OUT_EVERY = 4
_LEAST_ROWS = 8
_MOST_CATEGORIES = 64
_MOST_ROWS_TO_CHOOSE_SIZE = 20_000
_LEAVES = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128]


def read_labelled(
    path: Path, label: str | None, tell: Callable[[str], Any]
) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    table = read_table(path)
    label = find_column(table, label, "--label")
    if len(table.columns) < 2:
        raise ValueError(f"{path} has no column from which to predict {label!r}")
    if len(lines := table.index[table[label].isna()]):
        tell(f"Left out {len(lines):,} rows that lack a {label!r}, first on line {lines[0]}.")
        table = table.drop(lines)
    y = table.pop(label)
    if len(y) < _LEAST_ROWS:
        raise ValueError(f"{path} has {len(y)} rows with a label, and needs {_LEAST_ROWS}")
    if not 2 <= y.nunique() <= len(y) / 2:
        raise ValueError(
            f"{path}: {label!r} has {y.nunique():,} different values in {len(y):,} rows, so it "
            "holds no classes; name another column with --label, or fit numbers with "
            "`deap-study regression`"
        )
    # A missing value makes floats of whole numbers.
    is_whole = y.dtype.kind == "f" and (y % 1 == 0).all()
    return _without_ids(table, y, tell), y.astype(int if is_whole else object)


def _without_ids(
    table: pd.DataFrame, y: "pd.Series[Any]", tell: Callable[[str], Any]
) -> pd.DataFrame:
    """Neither learner may see an ID, or a sorted file would give its labels away."""
    labels = pd.factorize(y)[0]
    for name, cells in table.select_dtypes("number", exclude="timedelta").items():
        values = cells.to_numpy(float, na_value=np.nan)
        is_counter = cells.dtype.kind in "iu" and counts_sorted_rows(values, labels)
        if table.shape[1] > 1 and is_counter:
            tell(f"Left out the column {name!r}, which seems only to number the rows.")
            table = table.drop(columns=[name])
    return table


def held_out(y: "pd.Series[Any]", seed: int) -> NDArray[np.bool_]:
    """Every fourth row of each class, in a random order."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[np.argsort(pd.factorize(y)[0][shuffled], kind="stable")]
    is_held = np.zeros(len(y), bool)
    is_held[by_class[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]] = True
    return is_held


def decision_tree(
    X: pd.DataFrame, y: "pd.Series[Any]", held: pd.DataFrame, seed: int
) -> tuple[NDArray[Any], int]:
    """CART's labels for the held-out rows, and its tests. Three folds choose its size."""
    numbers, held_numbers = _as_numbers(X, X), _as_numbers(held, X)
    codes, classes = pd.factorize(y.to_numpy())
    search = GridSearchCV(
        DecisionTreeClassifier(random_state=seed),
        {"max_leaf_nodes": _LEAVES},
        cv=KFold(3, shuffle=True, random_state=seed),
        refit=False,
    )
    some = np.random.default_rng(seed).permutation(len(y))[:_MOST_ROWS_TO_CHOOSE_SIZE]
    size = search.fit(numbers[some], codes[some]).best_params_
    tree = DecisionTreeClassifier(random_state=seed, **size).fit(numbers, codes)
    return classes[tree.predict(held_numbers)], int(tree.get_n_leaves()) - 1


def _as_numbers(table: pd.DataFrame, training: pd.DataFrame) -> NDArray[np.float32]:
    """A column for each common category. Numbers become ranks, which fit a float32."""
    columns = []
    for name in sorted(table.columns, key=lambda name: (len(name), name.casefold())):
        cells, known = table[name], training[name].dropna()
        if cells.dtype == "category":
            counts = known.astype(object).value_counts()[:_MOST_CATEGORIES]
            columns += [cells == category for category in counts.index[counts > 1]]
            columns.append(cells.isna())
        else:
            ranks, is_known = np.full(len(cells), np.nan, np.float32), cells.notna().to_numpy()
            ranks[is_known] = np.searchsorted(
                np.unique(known.to_numpy()), cells.dropna().to_numpy()
            )
            columns.append(ranks)
    return np.array(columns, np.float32).T
