"""Tell the titles, the column names and the rows of a table apart."""

import re
from collections import Counter
from itertools import dropwhile, zip_longest
from typing import NamedTuple

from problems._limits import MOST_COLUMNS
from problems.table_file._cells import is_value, is_word

SAMPLE_ROWS = 50
_YEAR = re.compile(r"(19|20)\d\d")
_TWO_LINES = "the header seems to have two lines, {} and {}; join them, or move a row of data down"


class Row(NamedTuple):
    line: int
    cells: list[str]


def usual_length(rows: list[Row]) -> int:
    """The length of the rows that hold the most cells."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda length: (length - 1) * counts[length], default=1)


def split_header(rows: list[Row], *, is_from_r: bool) -> tuple[list[str], list[Row]]:
    """The fullest row above the data, if there is one, and the rows from the first one of data."""
    table, candidates = _Sample(rows), []
    lengths = [len(row.cells) for row in rows[:2] if not _is_title(row)]
    is_short = lengths == [table.used - 1, table.used] and not any(map(is_value, rows[0].cells))
    if is_short and not table.has_only_names(rows[1]):
        if not is_from_r:
            raise ValueError("the header lacks one name; add it, in front if the rows have names")
        return ["", *rows[0].cells], rows[1:]
    for row, after in zip_longest(rows[:SAMPLE_ROWS], rows[1 : SAMPLE_ROWS + 1]):
        fits = len(row.cells) >= table.used and not "".join(row.cells[table.length :]).strip()
        is_title = after and after.line > row.line + 1 and table.has_only_names(after)
        if fits and not is_title and 2 * _count_names(row) > table.used:
            if table.has_data(row):
                break
            candidates.append(row)
    if not candidates:
        return [], list(dropwhile(_is_title, rows))
    header = max(candidates, key=_count_names)
    for above in (row for row in rows if row.line == header.line - 1 and not _is_title(row)):
        if any(top and not name for top, name in zip(above.cells, header.cells)):
            raise ValueError(_TWO_LINES.format(above.line, header.line))
    rows = rows[rows.index(header) + 1 :]
    rows = list(dropwhile(lambda row: not "".join(row.cells).strip(" -"), rows))  # a line of dashes
    if rows and table.is_second_header(rows[0]):
        raise ValueError(_TWO_LINES.format(header.line, rows[0].line))
    return header.cells, rows


def _count_names(row: Row) -> int:
    """The first column need not have a name: pandas and R give their row labels none."""
    others = sum(bool(cell.strip()) for cell in row.cells[1:])
    return 1 + others if others else 0


def _is_title(row: Row) -> bool:
    return row.cells[0].startswith("#") or (not _count_names(row) and is_word(row.cells[0]))


class _Sample:
    """What the columns of the first rows hold."""

    def __init__(self, rows: list[Row]) -> None:
        self.length = usual_length(rows)
        if self.length > MOST_COLUMNS:
            raise ValueError(f"a table has at most {MOST_COLUMNS:,} columns, found {self.length:,}")
        self._columns = list(zip(*(row.cells for row in rows if len(row.cells) == self.length)))
        self.used = sum(any(map(str.strip, column)) for column in self._columns)
        self._value_columns = []
        for index, column in enumerate(self._columns):
            cells = column[-SAMPLE_ROWS:]
            if sum(map(is_value, cells)) >= max(1, sum(map(is_word, cells))):
                self._value_columns.append(index)

    def has_only_names(self, row: Row) -> bool:
        cells = self._among_values(row.cells)
        return bool(cells) and all(map(is_word, cells))

    def has_data(self, row: Row) -> bool:
        if not self._value_columns:  # then only names are unlike the cells below them
            return all(column.count(cell) > 1 for cell, column in zip(row.cells, self._columns))
        cells = self._among_values(row.cells)
        values = list(filter(is_value, cells))
        if any(map(is_word, cells)):  # names may be whole numbers, such as years, but no others
            return not all(map(str.isdecimal, values))
        if values and self._could_be_names(row, values):
            raise ValueError(
                f"line {row.line}: {', '.join(values[:3])} could be column names or values; "
                "start the table with a line of names that have letters in them"
            )
        return any(cells) or self._value_columns != [0]  # row numbers have no name

    def is_second_header(self, row: Row) -> bool:
        odd, words = self._odd_cells(row), list(filter(is_word, row.cells))
        is_odd = len(odd) >= max(2, len(words) / 2) and any(map(is_word, odd))
        return is_odd and not any(map(is_value, row.cells))

    def _could_be_names(self, row: Row, values: list[str]) -> bool:
        """Years above other numbers could, and a scale that is 0, 1, 2 or beside an odd word."""
        last = self._among_values([column[-1] for column in self._columns])
        if all(map(_YEAR.fullmatch, values)) and not all(map(_YEAR.fullmatch, last)):
            return True
        rises = len(values) > 2 and values == sorted(set(values), key=lambda text: text.zfill(20))
        return rises and (values[:3] == ["0", "1", "2"] or any(map(is_word, self._odd_cells(row))))

    def _odd_cells(self, row: Row) -> list[str]:
        """Those that occur only once, in a column of values or of a few categories."""
        return [
            cell
            for index, (cell, column) in enumerate(zip(row.cells, self._columns))
            if column.count(cell) == 1
            and (index in self._value_columns or 2 * len(set(column)) <= len(column))
        ]

    def _among_values(self, cells: list[str]) -> list[str]:
        return [cells[index].strip() for index in self._value_columns if index < len(cells)]
