"""Gather the rows into columns, and give each column its type."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from typing import Any, TextIO

import pandas as pd

from problems.table_file._cells import tidy
from problems.table_file._column import TextColumn, as_categories, as_truth_values
from problems.table_file._dates import as_dates, as_times
from problems.table_file._header import Row, usual_length
from problems.table_file._numbers import as_numbers, as_plain_numbers, proven_decimal
from problems.table_file._text import cut_text

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)


def read_frame(file: TextIO, text: Collection[str], separator: str | None = None) -> pd.DataFrame:
    separator, header, sample, rows = cut_text(file, separator)
    usual = usual_length(sample)
    written = [" ".join(tidy(name).split()) for name in header] or [""] * usual
    written = written if any(written[usual:]) else written[:usual]  # it may end with a separator
    names = [name.removeprefix("# ") or f"x{index}" for index, name in enumerate(written)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f"the header has {count} columns called {name!r}; rename all but one")

    rows = _checked(rows, header, sample, len(names))
    lines: list[int] = []
    pieces: dict[str, list[str]] = {name: [] for name in names}
    while some := list(islice(rows, 200)):
        lines.extend(row.line for row in some)
        for name, cells in zip(names, zip(*(row.cells for row in some))):
            pieces[name].append("\0".join(cells))  # a fraction of the memory that they take apart

    decimal = proven_decimal(zip_longest(*(row.cells for row in sample), fillvalue=""), separator)
    columns = {}
    for name, is_named in zip(names, written):
        texts = "\0".join(pieces.pop(name)).split("\0")
        if name in text:
            column = pd.Series(as_categories(TextColumn(name, texts, lines)))
        else:
            column = typed(name, texts, lines, decimal, separator)
        counts_rows = header and name == "x0" and column.dtype == "int64" and column.is_unique
        if is_named or not (counts_rows or column.isna().all()):
            columns[name] = column
    return pd.DataFrame(columns, copy=False).set_axis(pd.Index(lines, name="line"))


def _checked(rows: Iterator[Row], header: list[str], head: list[Row], width: int) -> Iterator[Row]:
    lengths = {len(header) or width, max(usual_length(head), width)}
    for row in (row for row in rows if row.cells != header):  # joined files repeat it
        if len(row.cells) not in lengths or "".join(row.cells[width:]).strip():
            raise ValueError(
                f"line {row.line} should have {width} cells, not {len(row.cells)}: "
                f"{row.cells!r:.60}; delete the line if it is not a row, "
                "or give it one cell a column, with quotes around any that holds a separator"
            )
        yield row
    label = next(filter(str.strip, row.cells))
    is_category = any(label in other.cells for other in head if other != row)
    if _TOTAL.fullmatch(label.strip()) and not is_category:
        raise ValueError(f"line {row.line} looks like a row of totals; delete it, or move it up")


def typed(
    name: str, cells: list[str], lines: list[int], decimal: str | None, separator: str
) -> "pd.Series[Any]":
    if (numbers := as_plain_numbers(cells, decimal, separator)) is not None:
        return pd.Series(numbers)
    column = TextColumn(name, cells, lines)
    if (numbers := as_numbers(column, decimal, separator)) is not None:
        return pd.Series(numbers)
    for convert in (as_truth_values, as_dates, as_times):
        if (values := convert(column)) is not None:
            return pd.Series(values)
    return pd.Series(as_categories(column))
