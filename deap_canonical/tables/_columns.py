"""Tell what a table's columns hold, and write their times."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _readers

NUMBER, CATEGORY, TEXT = "number", "category", "text"
DATE, UTC_DATE, DURATION, TIME = "date", "UTC date", "duration", "time of day"
DATES, TIMES = (DATE, UTC_DATE), (DATE, UTC_DATE, DURATION, TIME)

MICROSECONDS_A_DAY = 86_400_000_000

_KIND_OF = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], NUMBER),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], DATE),
    **dict.fromkeys(["timedelta64", "timedelta"], DURATION),
    **dict.fromkeys(["string", "boolean", "empty"], CATEGORY),
    "time": TIME,
}
_READERS: dict[str, tuple[Any, ...]] = {
    NUMBER: (_readers.numbers,),
    TEXT: (_readers.texts,),
    DATE: (_readers.dates, False),
    UTC_DATE: (_readers.dates, True),
    DURATION: (_readers.durations,),
    TIME: (_readers.times_of_day,),
}
_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"


class Column(NamedTuple):
    """``place`` counts from 0. ``name`` is the label in the user's table, or x0, x1 and so on."""

    place: int
    name: Any
    kind: str
    had_missing: bool = True

    @property
    def is_ordered(self) -> bool:
        return self.kind not in (CATEGORY, TEXT)

    def reader(self, tested: Sequence[Any]) -> tuple[Callable[..., Any], list[Any]]:
        """Its function in ``_readers``, and what that takes after the cells."""
        reader, *details = _READERS.get(self.kind, (_readers.categories, tested))
        return reader, details

    def values(self, table: pd.DataFrame, tested: Sequence[Any] | None = None) -> NDArray[Any]:
        """Floats, with times in days; or objects, for categories. A missing value is NaN.

        If a model's rules test the column, ``tested`` has the categories that they name.
        """
        reader, details = self.reader(tested or [])
        cells, is_quiet = table.iloc[:, self.place], self.had_missing or tested is None
        return _readers.read(cells, reader, *details, had_missing=is_quiet).to_numpy()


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
    first = cells.dropna().iloc[:1] if kind == DATE and found != "period" else ()
    return UTC_DATE if any(pd.Timestamp(each).tzinfo for each in first) else kind


def _are_iso_dates(texts: "pd.Series[Any]") -> bool:
    if texts.empty or not re.fullmatch(_ISO_DATE, texts.iloc[0]):
        return False
    return bool(pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce").notna().all())


def days_of(date: str) -> float:
    return float(_readers.dates(pd.Series([date]), has_zone=False)[0])


def microseconds_of(days: float) -> int:
    """Far from 1970, a float of days is coarser than a microsecond. Then the rounder one counts."""
    microseconds = round(days * MICROSECONDS_A_DAY)
    rounder = round(microseconds, -3)
    return rounder if rounder / MICROSECONDS_A_DAY == days else microseconds


def date_text(days: float) -> str:
    """In ISO form, with no more digits than it needs."""
    time = np.datetime64(microseconds_of(days), "us")
    return str(np.datetime_as_string(time, "auto")).replace("T", " ")


def duration_text(days: float, is_time_of_day: bool) -> str:
    """Such as ``3 days``, ``18:00`` or ``3 days 18:00``."""
    if microseconds_of(days) / MICROSECONDS_A_DAY != days:
        return f"{days} days"
    whole, rest = divmod(abs(microseconds_of(days)), MICROSECONDS_A_DAY)
    clock = date_text(rest / MICROSECONDS_A_DAY).partition(" ")[2]
    if is_time_of_day or (clock and not whole):
        text = clock or "00:00"
    else:
        text = f"{whole} day{'s' * (whole != 1)} {clock}".rstrip()
    return f"-{text}" if days < 0 else text
