"""Cut the lines of a text file into cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from problems.table_file._cells import is_value, is_word
from problems.table_file._header import SAMPLE_ROWS, Row, split_header, usual_length

_SAMPLE_CHARACTERS = 100_000
_SEPARATORS = "\t;|,"  # the first wins a tie, since a comma may be a decimal mark
_QUOTED = re.compile(r'(?<![^\s;|,])(?:"[^"]*")+')


def cut_text(file: TextIO, sep: str | None) -> tuple[str, list[str], list[Row], Iterator[Row]]:
    """The separator, the header, a sample of the rows below it, and all of those rows."""
    head = [*file.readlines(_SAMPLE_CHARACTERS), *islice(file, SAMPLE_ROWS)]
    if any(line.lower().startswith("@relation") for line in head):
        raise ValueError("this is ARFF; replace the lines down to @data by a line of column names")
    sep = sep or _separator(head)
    lines: Iterator[str] = chain(head, file)
    if sep == " ":
        lines = _replace_unquoted(lines, "\t", " ")
    if is_quoted := _quotes_all_text(head, sep):
        lines = _replace_unquoted(lines, f"(?<![^{sep}])NA(?![^{sep}\n])", '""')
    head = list(islice(lines, len(head)))
    header, sample = split_header(list(_rows(head, sep)), is_from_r=is_quoted)
    if not sample:
        raise ValueError("the table is empty: there are no rows below the column names")
    if usual_length(sample) < 2:
        raise ValueError("found one column only; separate columns by commas, semicolons or tabs")
    first = sample[0].line
    return sep, header, sample, _rows(chain(head[first - 1 :], lines), sep, first, strict=True)


def _separator(head: list[str]) -> str:
    """The one that cuts the most rows alike, into cells that hold no other separator."""
    head = _QUOTED.sub("text", "".join(head)).split("\n")

    def merit(separator: str) -> float:
        rows = list(_rows(head, separator))
        usual = usual_length(rows)
        if 3 * sum(len(row.cells) > 1 for row in rows[-SAMPLE_ROWS:]) <= len(rows[-SAMPLE_ROWS:]):
            return -1
        cells = [cell for row in rows if len(row.cells) == usual for cell in row.cells]
        return sum(set(cell).isdisjoint(_SEPARATORS) or is_value(cell) for cell in cells) / usual

    if merit(best := max(_SEPARATORS, key=merit)) < 0:
        return " "
    words = filter(is_word, "\t".join(head).split("\t"))
    if best == "\t" and any(all(map(is_value, word.split())) for word in words):  # several numbers
        spaced = _rows(_replace_unquoted(head, "\t", " "), " ")
        return " " if len({len(row.cells) for row in spaced}) == 1 else best
    return best


def _quotes_all_text(head: list[str], separator: str) -> bool:
    """R does, so that a bare NA is missing even among categories."""
    bare = separator.join("".join(head).split('"')[::2])
    return '"' in "".join(head[1:]) and not any(map(is_word, re.split(f"[{separator}\n]", bare)))


def _replace_unquoted(lines: Iterable[str], pattern: str, new: str) -> Iterator[str]:
    is_open = False
    for line in lines:
        parts = line.split('"')
        parts[is_open::2] = [re.sub(pattern, new, part) for part in parts[is_open::2]]
        is_open ^= len(parts) % 2 == 0
        yield '"'.join(parts)


def _rows(lines: Iterable[str], sep: str, start: int = 1, *, strict: bool = False) -> Iterator[Row]:
    """Each record that is not blank, with the line on which it starts."""
    unpadded = (line.replace("\0", "") for line in lines)
    reader = csv.reader(unpadded, delimiter=sep, skipinitialspace=True, strict=strict)
    line = start
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = start + reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"line {line} cannot be read ({error}); close each quote at the end of its cell, "
            "and double the quotes inside it"
        ) from None
