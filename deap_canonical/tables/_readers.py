"""Turn a column into what the rules compare. An export holds a copy of the readers that it uses."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd


def as_frame(table: Any, names: Sequence[Any]) -> pd.DataFrame:
    """The columns of an array get the names that they had in training."""
    table = table.to_pandas() if hasattr(table, "to_pandas") else table
    frame = pd.DataFrame(table)
    is_numbered = frame.columns.tolist() == list(range(frame.shape[1]))
    numbers_are_names = hasattr(table, "columns") and int in map(type, names)
    return frame.set_axis(list(names), axis=1) if is_numbered and not numbers_are_names else frame


def read(cells: Any, reader: Callable[..., Any], *details: Any, had_missing: bool = True) -> Any:
    """What the reader makes of a column. Any complaint names the column."""
    try:
        values = pd.Series(reader(cells, *details), copy=False)
    except (ValueError, TypeError, OverflowError) as error:
        wanted = reader.__name__.replace("_", " ")
        raise ValueError(f"the column {cells.name!r} must hold {wanted}: {error}") from None
    if not had_missing and values.isna().any():
        warnings.warn(
            f"the column {cells.name!r} has missing values, and had none in training; "
            "of tests they pass only `!=` and `not in`, and any formula takes the median",
            stacklevel=2,
        )
    return values


def numbers(cells: Any) -> Any:
    """A float32 stays one, so that `x <= 0.1` means what it means in pandas."""
    known = cells if cells.dtype.kind in "biuf" else pd.to_numeric(cells.astype(object))
    is_single = known.dtype.kind == "f" and known.iloc[:0].to_numpy(na_value=np.nan).itemsize == 4
    return known.to_numpy(np.float32 if is_single else float, na_value=np.nan)


def categories(cells: Any, tested: Sequence[Any] = ()) -> Any:
    """As values of the same type as the tested ones, or they would all pass for unseen."""
    codes, found = pd.factorize(cells)
    values = [each.item() if isinstance(each, np.generic) else each for each in found]
    if tested and isinstance(tested[0], str):
        if others := [each for each in values if not isinstance(each, str)]:
            raise TypeError(f"it held text, but now has {others[0]!r}; read it with dtype=str")
    elif tested:
        truths = {"true": True, "false": False}
        values = [truths.get(each.lower(), each) if type(each) is str else each for each in values]
        values = [pd.to_numeric(each) if type(each) is str else each for each in values]
    return pd.Series(np.fromiter([*values, np.nan], object)[codes], dtype=object)


def texts(cells: Any) -> Any:
    """Categories of any other type, such as intervals, count as their text."""
    codes, found = pd.factorize(cells.astype(object).map(str, na_action="ignore"))
    return pd.Series(np.array([*found, np.nan], object)[codes], dtype=object)


def dates(cells: Any, has_zone: bool) -> Any:
    """Days since 1970, in UTC if they have a zone. A period counts as its start."""
    cells = without_numbers(cells)
    if pd.api.types.infer_dtype(cells) == "period":
        cells = pd.Series(pd.PeriodIndex(cells).start_time)
    if any(bool(pd.Timestamp(first).tzinfo) != has_zone for first in cells.dropna().iloc[:1]):
        had = "a" if has_zone else "no"
        raise ValueError(f"it had {had} time zone in training; match that with .dt.tz_localize")
    times = pd.to_datetime(cells, format="ISO8601", utc=True).dt.tz_localize(None).dt.ceil("us")
    return times.to_numpy("M8[us]").astype("m8[us]") / np.timedelta64(1, "D")


def durations(cells: Any) -> Any:
    """In days."""
    return pd.to_timedelta(without_numbers(cells)).to_numpy() / np.timedelta64(1, "D")


def times_of_day(cells: Any) -> Any:
    """As shares of a day."""
    cells = without_numbers(cells)
    return durations(cells.map(str, na_action="ignore") if cells.dtype == object else cells)


def without_numbers(cells: Any) -> Any:
    if cells.dtype.kind in "mM":
        return cells
    cells = cells.astype(object)
    if any(isinstance(each, int | float | np.number) for each in cells.dropna().unique()):
        raise TypeError("it holds plain numbers, whose unit is not known")
    return cells.where(cells.notna(), None)
