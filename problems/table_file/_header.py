"""Tell the titles, the column names and the rows of a table apart."""

from itertools import zip_longest
from typing import NamedTuple

from problems.table_file._cells import is_value, is_word

_SAMPLE_ROWS = 50


class Row(NamedTuple):
    line: int
    cells: list[str]


def count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def split_header(rows: list[Row], length: int) -> tuple[list[str], list[Row]]:
    """The column names, if there are any, and the rows from the first one of data.

    The header is the fullest row above the data. `length` is the usual number of cells.
    """
    table = _Sample([row.cells for row in rows if len(row.cells) == length])
    candidates: list[Row] = []
    for row, below in zip_longest(rows[:_SAMPLE_ROWS], rows[1 : _SAMPLE_ROWS + 1]):
        fits = len(row.cells) >= table.used_columns and not count_filled(row.cells[length:])
        if not fits or 2 * _count_names(row) <= table.used_columns:
            continue
        if below and below.line > row.line + 1 and table.has_only_names(below):
            continue  # a title with separators in it, and a blank line below
        if table.has_data(row):
            break
        candidates.append(row)
    if not candidates:
        while rows and _is_title(rows[0]):
            rows = rows[1:]
        return [], rows
    header = max(candidates, key=_count_names)
    rows = [row for row in rows if row.line > header.line]
    if rows and not "".join(rows[0].cells).strip(" -"):  # a line of dashes
        rows = rows[1:]
    return header.cells, rows


def _count_names(row: Row) -> int:
    """The first column need not have a name: pandas and R give their row labels none."""
    others = count_filled(row.cells[1:])
    return 1 + others if others else 0


def _is_title(row: Row) -> bool:
    first = row.cells[0]
    return first.startswith("#") or (count_filled(row.cells) == 1 and is_word(first))


class _Sample:
    """What the columns of the first rows hold."""

    def __init__(self, rows: list[list[str]]) -> None:
        self._columns = list(zip(*rows))
        self.used_columns = sum(any(map(str.strip, column)) for column in self._columns)
        self._value_columns = []
        for index, column in enumerate(self._columns):
            cells = column[-_SAMPLE_ROWS:]
            if sum(map(is_value, cells)) >= max(1, sum(map(is_word, cells))):
                self._value_columns.append(index)

    def has_only_names(self, row: Row) -> bool:
        cells = self._among_values(row)
        return bool(cells) and all(map(is_word, cells))

    def has_data(self, row: Row) -> bool:
        if not self._value_columns:  # then only names are unlike the cells below them
            return all(column.count(cell) > 1 for cell, column in zip(row.cells, self._columns))
        cells = self._among_values(row)
        values, words = list(filter(is_value, cells)), list(filter(is_word, cells))
        if words:  # names may be whole numbers, such as years, but no others
            return not all(map(str.isdecimal, values))
        if _could_be_names(values):
            raise ValueError(
                f"line {row.line}: {', '.join(values[:3])} could be column names or values; "
                "start the table with a line of names that have letters in them"
            )
        return any(cells) or self._value_columns != [0]  # row numbers have no name

    def _among_values(self, row: Row) -> list[str]:
        return [row.cells[i].strip() for i in self._value_columns if i < len(row.cells)]


def _could_be_names(values: list[str]) -> bool:
    """Whether they count up as years do, or as the names that pandas gives by default."""
    if len(values) < 2 or not all(value.isdecimal() and len(value) <= 4 for value in values):
        return False
    first = int(values[0])
    counts_up = list(map(int, values)) == list(range(first, first + len(values)))
    return counts_up and (1900 <= first <= 2100 or (first == 0 and len(values) > 2))
