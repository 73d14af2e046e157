"""Check the table, the labels and the weights that a user gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from .._logic.wanted import LARGEST_NUMBER, MOST_OUTCOMES
from ._columns import Column
from ._readers import as_frame

MOST_ROWS, MOST_COLUMNS = 20_000_000, 2000


def as_table(X: Any) -> pd.DataFrame:
    """``X`` as a DataFrame, without a copy where it is one or an array."""
    shape: Any = getattr(X, "shape", ())
    if len(shape) == 2 and (shape[0] > MOST_ROWS or shape[1] > MOST_COLUMNS):
        raise ValueError(
            f"a table has at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, "
            f"got {shape[0]:,} rows and {shape[1]:,} columns"
        )
    frame = X.to_pandas() if hasattr(X, "to_pandas") else X
    if isinstance(frame, pd.DataFrame) and not frame.empty:
        return frame
    if not shape and not hasattr(X, "__array__"):
        return as_table(np.array(X, object).reshape(np.shape(X) or -1))  # or 1 beside "a" is text
    return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False), copy=False)


def has_names(X: Any) -> bool:
    """Whether it is a frame, as of pandas or polars, and not an array."""
    return hasattr(X, "columns")


def can_go_by_name(names: "pd.Index[Any]") -> bool:
    """Whether each column can be found by its name, which an export may have to take as text."""
    is_plain = all(type(name) in (str, int) for name in names.tolist())
    return names.is_unique and (is_plain or len(set(map(str, names))) == len(names))


def matched(table: pd.DataFrame, columns: Sequence[Column], by_name: bool) -> pd.DataFrame:
    """A frame with its columns where training had them, if it has the same ones."""
    names = [column.name for column in sorted(columns)]
    wanted, found = [*map(repr, names)], [*map(repr, table.columns.tolist())]
    if found != wanted and sorted(found) == sorted(wanted):
        if not by_name:
            raise ValueError(f"the columns must be in the order of training: {', '.join(wanted)}")
        place_of = {name: place for place, name in enumerate(found)}
        return table.iloc[:, [place_of[name] for name in wanted]]
    if by_name and len(found) == len(wanted):
        given = [*map(str, as_frame(table.iloc[:0], names))]
        lacking = [name for name in names if str(name) not in given]
        if lacking := lacking or [name for name, other in zip(names, given) if str(name) != other]:
            raise ValueError(f"X lacks the column {lacking[0]!r}, which it had in training")
    return table


def read_labels(y: Any, rows: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes in order, and the number of each row's class."""
    if y is None:
        raise ValueError("a rule list requires y to be passed, but the target y is None")
    is_mixed = isinstance(y, list | tuple) and len(set(map(type, y))) > 1
    has_text = is_mixed and any(isinstance(label, str) for label in y)
    y = column_or_1d(np.array(y, object) if has_text else np.asarray(y), warn=True)
    if len(y) != rows:
        raise ValueError(f"y has {len(y):,} labels, but X has {rows:,} rows")
    if missing := int(pd.isna(y).sum()):
        raise ValueError(f"y contains NaN: {missing:,} rows lack a label; leave those rows out")
    if y.dtype.kind in "fc":
        with np.errstate(invalid="ignore"):
            check_classification_targets(y)
    try:
        numbers, classes = pd.factorize(y, sort=True)
    except TypeError:  # labels without an order, such as an Enum's
        _, firsts, numbers = np.unique([*map(repr, y)], return_index=True, return_inverse=True)
        classes = y[firsts]
    if len(classes) > MOST_OUTCOMES:
        raise ValueError(f"y has {len(classes):,} classes, and may have {MOST_OUTCOMES:,}")
    return np.asarray(classes, y.dtype), numbers


def read_numbers(y: Any, rows: int) -> NDArray[np.float64]:
    if y is None:
        raise ValueError("a rule list requires y to be passed, but the target y is None")
    y = column_or_1d(np.asarray(y), warn=True)
    if len(y) != rows:
        raise ValueError(f"y has {len(y):,} values, but X has {rows:,} rows")
    if missing := int(pd.isna(y).sum()):
        raise ValueError(f"y contains NaN: {missing:,} rows lack a value; leave those rows out")
    kind = pd.api.types.infer_dtype(y)
    if kind not in ("integer", "floating", "mixed-integer-float", "decimal", "boolean"):
        raise ValueError(
            f"y must hold numbers, but its kind is {kind!r}: convert it with pd.to_numeric, or "
            "use RuleListClassifier for labels"
        )
    numbers = y.astype(float)
    if np.abs(numbers).max() > LARGEST_NUMBER:
        raise ValueError(
            f"y contains infinity or a value past {LARGEST_NUMBER}; leave those rows out"
        )
    return numbers


def places_among(classes: NDArray[Any], y: Any, rows: int) -> NDArray[np.intp]:
    """The number of each row's class, or one past the last if its label is new or not given."""
    if y is None:
        return np.full(rows, len(classes))
    found, numbers = read_labels(y, rows)
    place_of = {label: place for place, label in enumerate(classes.tolist())}
    if place_of.keys().isdisjoint(found.tolist()):
        raise ValueError(f"y has none of the model's classes, such as {classes.tolist()[0]!r}")
    return np.array([place_of.get(label, len(classes)) for label in found.tolist()])[numbers]


def read_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    """How many rows each one counts for. Whole numbers are counts, and others are shares."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.asarray(sample_weight, float)
    weights = weights if weights.ndim else np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows:,} rows")
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise ValueError("each sample_weight must be a finite number of at least 0")
    if not weights.any():
        raise ValueError("every sample_weight is zero")
    return weights if (weights == weights.round()).all() else weights / weights[weights > 0].mean()


def class_factors(class_weight: Any, classes: NDArray[Any], totals: NDArray[Any]) -> NDArray[Any]:
    """The factor on each class's weight. The factors leave the sum of ``totals`` as it is."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, dict):
        labels = classes.tolist()
        unknown = [label for label in class_weight if label not in labels]
        # A fold of a cross-validation may lack a class that the whole table has.
        if unknown and any(label not in class_weight for label in labels):
            raise ValueError(f"class_weight names {unknown[0]!r}, which is not among {labels}")
        factors = np.array([class_weight.get(label, 1) for label in labels], float)
    elif isinstance(class_weight, str) and class_weight == "balanced":
        factors = 1 / np.where(totals > 0, totals, np.inf)
    else:
        raise ValueError(f"class_weight must be None, 'balanced' or a dict, got {class_weight!r}")
    if not np.isfinite(factors).all() or factors.min() < 0 or not factors @ totals:
        raise ValueError("class_weight must hold finite numbers of at least 0, and not only zeros")
    return factors * totals.sum() / (factors @ totals)


def plain_labels(classes: NDArray[Any]) -> Sequence[Any]:
    """The classes as values that can be written in Python, or else as their text."""
    values = [each.item() if isinstance(each, np.generic) else each for each in classes.tolist()]
    is_plain = classes.dtype.kind not in "mM" and all(
        type(v) in (str, int, float, bool) for v in values
    )
    if is_plain:
        return values
    texts = [str(each) for each in pd.Index(classes, tupleize_cols=False)]
    return texts if len(set(texts)) == len(texts) else [*map(repr, values)]
