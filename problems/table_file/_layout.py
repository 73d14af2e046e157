"""Find the table in a file: its separator, its header, and the lines that hold its rows."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TextIO

from problems._limits import MOST_COLUMNS
from problems.table_file._cells import is_value, tidy
from problems.table_file._header import Row, count_filled, split_header

_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 30  # at least, so that a wide table has rows below its header
_SEPARATORS = "\t;|,"  # the first wins a tie, since a comma may be a decimal mark
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)


class Layout(NamedTuple):
    separator: str
    names: list[str]  # empty where the file has none
    lines_above: int  # the lines before the first row
    sample: list[list[str]]  # the first rows
    lines: "array[int]"  # where each later record starts, or 0 if it is not a row


def find_layout(file: TextIO) -> Layout:
    """Read the file through once, and refuse it if any row has too many cells or too few."""
    head = [*file.readlines(_SAMPLE_CHARACTERS), *islice(file, _SAMPLE_LINES)]
    separator = _separator(head)
    rows = _filled_rows(head, separator)
    usual = _usual_length(rows)
    if usual > MOST_COLUMNS:
        raise ValueError(f"a table has at most {MOST_COLUMNS:,} columns, found {usual:,}")
    header, rows = split_header(rows, usual)
    if not rows:
        raise ValueError("there are no rows below the column names")
    names = [" ".join(tidy(name).split()) for name in header] if header else [""] * usual
    if not any(names[usual:]):
        names = names[:usual]  # the header alone ends with a separator
    lengths = {len(header) or usual, max(usual, len(names))}
    file.seek(0)
    lines = _row_lines(file, separator, rows, header, len(names), lengths)
    return Layout(separator, names, rows[0].line - 1, [row.cells for row in rows], lines)


def _separator(head: list[str]) -> str:
    """The one that cuts the most rows alike, into cells that hold no other separator."""

    def merit(separator: str) -> float:
        rows = _filled_rows(head, separator)
        usual = _usual_length(rows)
        cells = [cell for row in rows if len(row.cells) == usual for cell in row.cells]
        others = re.compile(f"[{_SEPARATORS}]")
        return sum(not others.search(cell) or is_value(cell) for cell in cells) / usual

    def is_common(separator: str) -> bool:
        rows = _filled_rows(head, separator)[-_SAMPLE_LINES:]
        return 3 * sum(len(row.cells) > 1 for row in rows) > len(rows)

    if not any(map(str.strip, head)):
        raise ValueError("the file is empty")
    if candidates := list(filter(is_common, _SEPARATORS)) or list(filter(is_common, " ")):
        return max(candidates, key=merit)
    raise ValueError("found one column only; separate the columns by commas, semicolons or tabs")


def _usual_length(rows: list[Row]) -> int:
    """The length of the rows that hold the most cells."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda length: (length - 1) * counts[length], default=1)


def _filled_rows(lines: list[str], separator: str) -> list[Row]:
    records = _records(lines, separator, strict=False)
    return [Row(line, cells) for line, cells in records if count_filled(cells)]


def _records(
    lines: Iterable[str], separator: str, *, strict: bool, start: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """The cells of each record, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = start
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"line {line} cannot be read ({error}); close each quote at the end of its cell, "
            "and double the quotes inside it"
        ) from None


def _row_lines(
    file: TextIO,
    separator: str,
    sample: list[Row],
    header: list[str],
    width: int,
    lengths: set[int],
) -> "array[int]":
    """pandas fills a short row up without a word, and does not tell where a row stood."""
    lines, first, last = array("q"), sample[0].line, sample[0]
    for line, cells in _records(islice(file, first - 1, None), separator, strict=True, start=first):
        if cells == header or not any(map(str.strip, cells)):  # joined files repeat their header
            lines.append(0)
            continue
        if len(cells) not in lengths or len(cells) < width or "".join(cells[width:]).strip():
            raise ValueError(
                f"line {line} should have {width} cells, not {len(cells)}: "
                f"{separator.join(cells)!r:.60}; delete the line if it is not a row, "
                f"or give it one cell a column, with quotes around any that holds {separator!r}"
            )
        lines.append(line)
        last = Row(line, cells)
    _refuse_totals(last, sample)
    return lines


def _refuse_totals(last: Row, sample: list[Row]) -> None:
    label = next((cell for cell in last.cells if cell.strip()), "")
    is_category = any(label in row.cells for row in sample if row.line != last.line)
    if _TOTAL.fullmatch(label.strip()) and not is_category:
        raise ValueError(
            f"line {last.line} looks like a row of totals ({label!r}); "
            "delete it, or move it up if it is an ordinary row"
        )
