"""Tell what a table's columns hold, and turn them into what the rules compare."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# TEXT is a category whose values are not plain ones, such as intervals. They count as their text.
NUMBER, DATE, UTC_DATE, DURATION, CATEGORY, TEXT = (
    "number",
    "date",
    "UTC date",
    "duration",
    "category",
    "text",
)
EPOCH, DAY = pd.Timestamp("1970-01-01").as_unit("us"), pd.Timedelta(days=1).as_unit("us")

_KIND_OF = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], NUMBER),
    **dict.fromkeys(["datetime64", "datetime", "date"], DATE),
    **dict.fromkeys(["timedelta64", "timedelta"], DURATION),
    **dict.fromkeys(["string", "boolean", "empty"], CATEGORY),
}
_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"
_ID_WORDS = {"id", "index", "key", "no", "nr", "number", "row", "serial", "unnamed", "uid"}


class Column(NamedTuple):
    """``place`` counts from 0. ``name`` is the label in the user's table, or x0, x1 and so on."""

    place: int
    name: Any
    kind: str

    @property
    def is_ordered(self) -> bool:
        return self.kind not in (CATEGORY, TEXT)

    def values(self, table: pd.DataFrame) -> NDArray[Any]:
        """Floats, with times in days; or objects, for categories. A missing value is NaN."""
        cells = table.iloc[:, self.place]
        try:
            return as_values(cells, self.kind)
        except (ValueError, TypeError) as error:
            raise ValueError(f"the column {self.name!r} must hold {self.kind}s: {error}") from None


def kind_of(cells: "pd.Series[Any]") -> str:
    is_categorical = isinstance(cells.dtype, pd.CategoricalDtype)
    found = pd.api.types.infer_dtype(cells.cat.categories if is_categorical else cells, skipna=True)
    if found == "complex":
        raise ValueError(f"Complex data not supported, as in the column {cells.name!r}")
    kind = _KIND_OF.get(found, TEXT)
    if is_categorical and kind == NUMBER:
        return CATEGORY
    if found == "string" and _are_iso_dates(cells.dropna()):
        kind = DATE
    if kind == DATE and any(pd.Timestamp(first).tzinfo for first in cells.dropna()[:1]):
        return UTC_DATE
    return kind


def _are_iso_dates(texts: "pd.Series[Any]") -> bool:
    if texts.empty or not re.fullmatch(_ISO_DATE, texts.iloc[0]):
        return False
    return bool(pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce").notna().all())


def as_values(cells: "pd.Series[Any]", kind: str) -> NDArray[Any]:
    if kind == NUMBER:
        numbers = cells if cells.dtype.kind in "biuf" else pd.to_numeric(cells.astype(object))
        # A float32 stays one, so that `x <= 0.1` means what it means in pandas.
        return numbers.to_numpy(
            np.float32 if numbers.dtype == np.float32 else float, na_value=np.nan
        )
    if kind in (CATEGORY, TEXT):
        cells = cells.astype(object).map(str, na_action="ignore") if kind == TEXT else cells
        codes, categories = pd.factorize(cells)
        plain = [each.item() if isinstance(each, np.generic) else each for each in categories]
        return np.fromiter([*plain, np.nan], object)[codes]
    cells = cells.astype(object) if isinstance(cells.dtype, pd.CategoricalDtype) else cells
    if kind == DURATION:
        return (pd.to_timedelta(cells) / DAY).to_numpy(float)
    times = pd.to_datetime(cells, format="ISO8601", utc=True).dt.tz_localize(None).dt.as_unit("us")
    return ((times - EPOCH) / DAY).to_numpy(float)


def is_row_number(column: Column, values: NDArray[Any]) -> bool:
    """Whole numbers that all differ, under a name such as ``customer_id``.

    In a table sorted by its label, thresholds on them would seem to predict it.
    """
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(column.name))
    is_named_so = bool(words) and (words[-1].lower() in _ID_WORDS or words[0].lower() == "id")
    if column.kind != NUMBER or not is_named_so:
        return False
    return bool((values == values.round()).all()) and len(np.unique(values)) == len(values)
