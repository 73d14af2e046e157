"""Read the samples and the cases as users give them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from deap import gp
from numpy.typing import NDArray

Column = NDArray[Any]
# The arguments of one call of a tree. A call on whole columns counts once for each row.
Call = tuple[Any, ...]


class SampleColumn(NamedTuple):
    """One argument's values as an ``array``, and as the ``cells`` of a loop over the user's rows.

    The two can compute differently: Python's 1.0 / 0.0 raises, and numpy's is infinite.
    """

    array: Column
    cells: Any


def read_samples(pset: gp.PrimitiveSetTyped, samples: Any) -> list[SampleColumn]:
    """One column for each argument, from a DataFrame, a 2-D array or rows."""
    if hasattr(samples, "iloc") and samples.ndim == 2:
        columns = [_from_series(column) for _, column in _in_order(samples, pset).items()]
    elif isinstance(samples, np.ndarray) and samples.ndim == 2 and samples.dtype != object:
        columns = [SampleColumn(array, array) for array in np.array(samples.T, order="C")]
    else:
        columns = _from_rows(samples)
    if not columns or not len(columns[0].array):
        raise ValueError("samples needs at least one row and one column")
    if len(columns) != len(pset.arguments):
        raise ValueError(
            f"samples has {len(columns)} columns, but the set has {len(pset.arguments)} arguments"
        )
    return [
        column._replace(array=_for_argument(pset.mapping[name], column.array))
        for name, column in zip(pset.arguments, columns)
    ]


def _from_series(series: Any) -> SampleColumn:
    array = series.to_numpy(copy=True)
    if array.dtype == object and series.dtype != object and series.dtype.kind in "Oiuf":
        # pandas.NA cannot be compared with anything, as NaN can.
        array = series.to_numpy(object, copy=True, na_value=np.nan)
    if hasattr(series.dtype, "numpy_dtype") and not series.hasnans:
        return SampleColumn(array, np.fromiter(series, object))  # a nullable type has its own cells
    return SampleColumn(array, type(series)(array, dtype=array.dtype, copy=False))


def _from_rows(rows: Any) -> list[SampleColumn]:
    try:
        columns = list(zip(*map(_as_row, rows), strict=True))
    except TypeError:
        raise TypeError(
            "samples must be a 2-D array, a DataFrame or rows, with one column an argument"
        ) from None
    except ValueError:
        raise ValueError("the rows of samples are not all of one length") from None
    return [SampleColumn(as_column(cells), np.fromiter(cells, object)) for cells in columns]


def _as_row(row: Any) -> Any:
    if isinstance(row, str | Mapping):
        raise TypeError  # its letters or its keys would pass for values
    return row


def _for_argument(argument: gp.Terminal, column: Column) -> Column:
    """Numbers stored as objects become numbers, unless their type may make them categories."""
    if argument.ret not in (float, int, object) or column.dtype.kind not in "OU":
        return column
    values = column.tolist()
    texts = [value for value in values if isinstance(value, str)]
    if texts and argument.ret is not object:
        raise ValueError(
            f"{argument.value} takes {argument.ret.__name__}, but a sample gives it {texts[0]!r}"
        )
    return column if texts else as_column(values)


def as_column(values: Sequence[Any]) -> Column:
    kinds = set(map(type, values))
    are_numbers = all(issubclass(kind, int | float | np.number | np.bool_) for kind in kinds)
    return np.array(values) if are_numbers else np.fromiter(values, object, len(values))


def read_cases(pset: gp.PrimitiveSetTyped, cases: Any) -> Any:
    """The calls; or a DataFrame, whose calls depend on whether the set takes columns."""
    if hasattr(cases, "itertuples"):
        read_cases(pset, frame_calls(cases.head(1), on_columns=False))
        return _in_order(cases, pset).copy()
    try:
        calls = [_as_call(case, pset) for case in cases]
    except TypeError:
        raise TypeError("cases must be rows, with one value for each argument") from None
    if not calls or not pset.arguments:
        raise ValueError("cases needs at least one row, and a set that has arguments")
    for index, call in enumerate(calls):
        if len(call) != len(pset.arguments):
            raise ValueError(
                f"case {index} has {len(call)} values, "
                f"but the set has {len(pset.arguments)} arguments"
            )
    return calls


def _as_call(case: Any, pset: gp.PrimitiveSetTyped) -> Call:
    if hasattr(case, "iterrows"):  # a DataFrame, transposed: iterating it would give its labels
        return frame_calls(_in_order(case.T, pset).infer_objects(), on_columns=True)[0]
    return tuple(case)


def frame_calls(frame: Any, on_columns: bool) -> list[Call]:
    if on_columns:
        return [tuple(column for _, column in frame.items())]
    return list(frame.itertuples(index=False, name=None))


def _in_order(frame: Any, pset: gp.PrimitiveSetTyped) -> Any:
    """A DataFrame whose columns carry the arguments' names is matched by name."""
    is_named = len(frame.columns) == len(pset.arguments) and {*frame.columns} == {*pset.arguments}
    return frame[pset.arguments] if is_named else frame
