"""Tell what a table's columns hold, and turn them into what the rules compare."""

import re
import warnings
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

MICROSECONDS_A_DAY = 86_400_000_000

_KIND_OF = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], NUMBER),
    **dict.fromkeys(["datetime64", "datetime", "date"], DATE),
    **dict.fromkeys(["timedelta64", "timedelta"], DURATION),
    **dict.fromkeys(["string", "boolean", "empty"], CATEGORY),
}
_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"
# Fewer different texts can all be tested as categories.
_MOST_CODES = 64
_CELLS_TO_GLANCE_AT = 2000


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
            if self.kind in (DATE, UTC_DATE, DURATION) and _are_numbers(cells):
                raise TypeError("it holds plain numbers, whose unit is not known")
            values = as_values(cells, self.kind)
            if self.kind in (DATE, UTC_DATE):
                _check_zone(cells, self.kind == UTC_DATE)
            return values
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
    elif not is_categorical and found in ("string", "mixed", "mixed-integer"):
        kind = NUMBER if _are_written_numbers(cells) else kind
    return UTC_DATE if kind == DATE and _has_zone(cells.dropna()) else kind


def check_categories(column: Column, values: NDArray[Any], tested: list[Any]) -> None:
    """Refuse numbers for texts, and texts for numbers: all would pass for unseen categories."""
    had = {isinstance(each, str) for each in tested if each is not None}
    if had and {isinstance(each, str) for each in pd.unique(values) if each == each} - had:
        old, new = ("text", "numbers") if True in had else ("numbers or truth values", "text")
        raise ValueError(
            f"the column {column.name!r} held {old} in training, but now holds {new}; "
            "give it the same type, as with dtype= in pd.read_csv"
        )


def _are_numbers(cells: "pd.Series[Any]") -> bool:
    known = cells.dropna() if cells.dtype.kind in "mM" else cells.dropna().astype(object)
    return _KIND_OF.get(pd.api.types.infer_dtype(known)) == NUMBER


def _has_zone(times: "pd.Series[Any]") -> bool:
    return any(pd.Timestamp(first).tzinfo for first in times.iloc[:1])


def _check_zone(cells: "pd.Series[Any]", had_zone: bool) -> None:
    """A time without a zone cannot be compared with one that has it."""
    times = cells.dropna()
    if len(times) and _has_zone(times) != had_zone:
        had = "a" if had_zone else "no"
        raise ValueError(f"it had {had} time zone in training; match that with .dt.tz_localize")


def _are_written_numbers(cells: "pd.Series[Any]") -> bool:
    """Whether the texts are many numbers with decimals. Whole ones are more likely codes."""
    texts = cells.dropna()
    for some in (texts.iloc[:: len(texts) // _CELLS_TO_GLANCE_AT + 1], texts):
        different = some.astype(str).drop_duplicates()
        numbers = pd.to_numeric(different, errors="coerce")
        if numbers.count() <= max(_MOST_CODES, 0.9 * len(different)):
            return False
    if len(others := different[numbers.isna()]):
        warnings.warn(
            f"the column {cells.name!r} counts as categories, since {others.iloc[0]!r} is not a "
            "number; to compare its numbers, use pd.to_numeric(column, errors='coerce')",
            stacklevel=2,
        )
        return False
    return bool((numbers % 1 > 0).any())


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


def days_of(date: str) -> float:
    return float(as_values(pd.Series([date]), DATE)[0])


def date_text(days: float) -> str:
    """In ISO form, with no more digits than it needs."""
    microseconds = round(days * MICROSECONDS_A_DAY)
    rounder = round(microseconds, -3)
    microseconds = rounder if rounder / MICROSECONDS_A_DAY == days else microseconds
    return str(np.datetime_as_string(np.datetime64(microseconds, "us"), "auto")).replace("T", " ")
