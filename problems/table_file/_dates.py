"""Columns of dates, each in one format, and of times of day."""

import re

import numpy as np
import pandas as pd

from problems.table_file._cells import DATE, TIME
from problems.table_file._column import TextColumn

_DAYS = [
    *("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
]
_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
_FORMATS = ["ISO8601", *(day + clock for day in _DAYS for clock in _CLOCKS)]
_SAMPLE = 20
_FIX = "save the dates as year-month-day, such as 2024-01-31 or 2024-01-31 18:30+01:00"


def as_dates(column: TextColumn) -> pd.DatetimeIndex | None:
    """None, if it is not a column of dates. Times with a zone are given in UTC."""
    is_date = np.array([bool(DATE.fullmatch(text)) for text in column.plain])
    if not column.is_mostly(is_date):
        return None
    column.refuse(column.present & ~is_date, "is not a date; correct it, or leave the cell empty")
    texts = [re.sub(" ?(UTC|GMT)$", "Z", text.upper()) for text in column.plain]
    has_century = np.array([bool(re.match(r"[^:]*\d{4}", text)) for text in texts])
    column.refuse(is_date & ~has_century, f"has a year of two digits; {_FIX}")
    has_zone = np.array([bool(re.search(r":.*[-+Z]", text)) for text in texts])
    if has_zone.any():
        column.refuse(is_date & ~has_zone, f"has no time zone, but others have; {_FIX}")

    sample = list(filter(None, texts))[:_SAMPLE]
    forms = [form for form in _FORMATS if _parse(sample, form).notna().any()] or _FORMATS[:1]
    readings = [_parse(texts, form) for form in forms]
    best = max(readings, key=lambda dates: column.counts[dates.notna()].sum())
    column.refuse(is_date & best.isna(), f"is not a date in a known form like the others; {_FIX}")
    for other in readings:
        if other[is_date].notna().all() and not other.equals(best):
            index = np.argmax(is_date & (other != best))
            both = f"{best[index]:%Y-%m-%d} or {other[index]:%Y-%m-%d}"
            raise ValueError(f"{column.cell(index)} could be {both}; {_FIX}")
    return best.tz_localize(None).as_unit("us")[column.codes]


def _parse(texts: list[str], form: str) -> pd.DatetimeIndex:
    return pd.to_datetime(texts, format=form, errors="coerce", utc=True)


def as_times(column: TextColumn) -> pd.TimedeltaIndex | None:
    """The time since midnight, or None if it is not a column of times of day."""
    if not column.is_mostly([bool(TIME.fullmatch(text)) for text in column.plain]):
        return None
    readings = [_parse(column.plain, form.strip()) for form in _CLOCKS if form]
    best = max(readings, key=lambda times: times.notna().sum())
    if column.stays_text(column.present & best.isna(), "is not a time of day like the others"):
        return None
    return (best - best.normalize()).as_unit("us")[column.codes]
