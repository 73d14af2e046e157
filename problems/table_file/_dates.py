"""Columns of dates, each in one format."""

from typing import Any

import numpy as np
import pandas as pd

from problems.table_file._cells import DATE
from problems.table_file._column import TextColumn

_DAYS = [
    *("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"),
]
_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
_FORMATS = ["ISO8601", *(day + clock for day in _DAYS for clock in _CLOCKS)]
_SAMPLE = 20


def as_dates(column: TextColumn) -> "pd.Series[Any] | None":
    """None, if it is not a column of dates. Times with a zone are given in UTC."""
    texts = [text.upper() if text and DATE.fullmatch(text) else None for text in column.plain]
    if not column.is_mostly([text is not None for text in texts]):
        return None
    sample = list(filter(None, texts))[:_SAMPLE]
    readings = [_parse(texts, form) for form in _FORMATS if _parse(sample, form).notna().any()]
    if not readings:
        return None
    best = max(readings, key=lambda dates: column.counts[dates.notna()].sum())
    column.refuse_strays(best.notna(), "a date written like the others")
    for other in readings:
        if (other.notna() == best.notna()).all() and not other.equals(best):
            index = int(np.argmax(best.notna() & (other != best)))
            raise column.error(
                index,
                f"could be {best[index]:%Y-%m-%d} or {other[index]:%Y-%m-%d}; "
                "save the dates in that form, as year-month-day",
            )
    return column.expand(best.tz_localize(None).as_unit("us").array)


def _parse(texts: list[Any], form: str) -> pd.DatetimeIndex:
    return pd.to_datetime(texts, format=form, errors="coerce", utc=True)
