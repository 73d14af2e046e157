"""Find the table, let pandas read it, and give each column its type."""

import warnings
import zipfile
from collections import Counter
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from problems._limits import MOST_DATA_BYTES
from problems.table_file._cells import MISSING
from problems.table_file._column import TextColumn
from problems.table_file._dates import as_dates
from problems.table_file._layout import Layout, find_layout
from problems.table_file._numbers import LARGEST_EXACT, as_numbers, narrowed, proven_decimal
from problems.table_file._words import as_categories, as_truth_values

Columns = dict[int, "pd.Series[Any]"]

_SAVE_AS = "save it as 'CSV UTF-8'"
# Older versions of pandas get the last digit of a number wrong, unless they are asked not to.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def read_table(path: str | PathLike[str]) -> pd.DataFrame:
    """The table in a UTF-8 text file, as a DataFrame indexed by line number.

    Commas, semicolons, tabs, bars or spaces separate the cells. Titles and blank rows are skipped,
    and without a header the columns are x0, x1 and so on. A column holds numbers (`1,234.5` or
    `1.234,5`; a currency sign or `%` is dropped), truth values, dates (zones become UTC) or
    categories (`male` and `Male` become one). An empty cell is missing. So are `NA`, `null`, `?`
    and the like, except among categories.

    :raises ValueError: If the file is malformed or ambiguous, as with text among numbers or a date
        whose day could be its month. The message names the line and the fix.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "sales.csv")
    ...     _ = path.write_text("Sales\\n\\nregion;price\\nNA;1,5\\nEU;NA\\n")
    ...     read_table(path).to_dict("index")
    {4: {'region': 'NA', 'price': 1.5}, 5: {'region': 'EU', 'price': nan}}
    """
    path = Path(path)
    if path.stat().st_size > MOST_DATA_BYTES:
        raise ValueError(f"{path}: too large; a table has at most {MOST_DATA_BYTES:,} bytes")
    if not path.is_file():
        raise ValueError(f"{path} is not an ordinary file; save the table to one")
    if zipfile.is_zipfile(path):
        raise ValueError(f"{path} is a workbook or an archive, not text; {_SAVE_AS}")
    try:
        with path.open(encoding="utf-8-sig") as file:
            return _read(file)
    except UnicodeDecodeError:
        raise ValueError(f"{path}: the text is not UTF-8; {_SAVE_AS}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _read(file: TextIO) -> pd.DataFrame:
    layout = find_layout(file)
    names = _names(layout)
    sample = list(zip_longest(*layout.sample, fillvalue=""))[: len(names)]
    decimal = proven_decimal(sample)
    columns = _plain_numbers(file, layout, sample, decimal)
    others = [index for index in range(len(names)) if index not in columns]
    for index, cells in _parse(file, layout, others, dtype=object, na_filter=False).items():
        columns[index] = _typed(TextColumn(names[index], cells), decimal, layout.separator)
    has_header = any(layout.names)
    kept = [
        index
        for index, name in enumerate(layout.names)
        if name or not _is_filler(columns[index], may_count_rows=has_header and index == 0)
    ]
    return pd.DataFrame({names[index]: columns[index] for index in kept}, copy=False)


def _names(layout: Layout) -> list[str]:
    written = [layout.names[0].removeprefix("# "), *layout.names[1:]]  # as numpy.savetxt has it
    names = [name or f"x{index}" for index, name in enumerate(written)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f"the header has {count} columns called {name!r}; rename all but one")
    return names


def _plain_numbers(file: TextIO, layout: Layout, sample: list[Any], decimal: str | None) -> Columns:
    """The columns that pandas can convert by itself, many times faster than `as_numbers`."""
    is_certain = decimal is not None or layout.separator not in ";\t"
    characters = set("0123456789+-eE " + (decimal or "." if is_certain else ""))
    chosen = [
        index
        for index, cells in enumerate(sample)
        if all(set(cell) <= characters or cell.lower() in MISSING for cell in cells)
    ]
    missing = [spell(text) for text in MISSING for spell in (str.lower, str.upper, str.title)]
    options = {"na_values": [*missing, "NaN"], "keep_default_na": False, "decimal": decimal or "."}
    parsed = _parse(file, layout, chosen, **options, **_EXACT)
    columns = {}
    for index in chosen:
        numbers = parsed.pop(index)
        is_exact = numbers.dtype == float and numbers.abs().max() < LARGEST_EXACT
        if numbers.dtype == np.int64 or (is_certain and is_exact):
            columns[index] = narrowed(numbers)
    return columns


def _parse(file: TextIO, layout: Layout, columns: list[int], **options: Any) -> Columns:
    if not columns:
        return {}
    file.seek(0)
    for _ in islice(file, layout.lines_above):
        pass
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such a column is read again
        frame = pd.read_csv(
            file,
            sep=layout.separator,
            names=range(len(layout.names)),
            usecols=columns,
            index_col=False,
            skipinitialspace=True,
            skip_blank_lines=False,  # so that the rows match `layout.lines`
            **options,
        )
    lines = np.array(layout.lines)
    is_row = lines > 0
    index = pd.Index(lines[is_row], name="line")
    return {column: frame.pop(column)[is_row].set_axis(index) for column in columns}


def _typed(column: TextColumn, decimal: str | None, separator: str) -> "pd.Series[Any]":
    if (numbers := as_numbers(column, decimal, separator)) is not None:
        return numbers
    if (truths := as_truth_values(column)) is not None:
        return truths
    if (dates := as_dates(column)) is not None:
        return dates
    return as_categories(column)


def _is_filler(unnamed: "pd.Series[Any]", *, may_count_rows: bool) -> bool:
    """Whether a column without a name is empty, or holds the row numbers that pandas and R save."""
    if may_count_rows and unnamed.dtype == np.int64 and unnamed.is_unique:
        return True
    return bool(unnamed.isna().all())
