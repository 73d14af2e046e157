"""A table that prints as plain text and saves as Markdown and CSV."""

import csv
import io
import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_MARKUP = re.compile(r"[\\|*`\[~$]|<(?![\s\d])|&(?=\S)|(?<![^\W_])_|_(?![^\W_])")
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.e%+-]*(?: \([\d.e%+ to-]*\))?$))")


def cell(value: Any) -> str:
    """Four significant digits for a float, without rounding whole digits; a dash for nothing.

    >>> [cell(value) for value in (0.123456, 54462.4, 3, None, float("nan"))]
    ['0.1235', '54462', '3', '-', '-']
    """
    if _is_missing(value):
        return "-"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
    return " ".join(str(value).split())


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


@dataclass(frozen=True)
class Table:
    """Rows of text and numbers. Text stays text: markup and spreadsheet formulas are escaped.

    >>> print(Table(["name", "best"], [["a|b", 0.5]]).markdown())
    | name | best |
    | ---- | ---- |
    | a\\|b | 0.5  |
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def __str__(self) -> str:
        return "\n".join("  ".join(row).rstrip() for row in self._padded(cell))

    def markdown(self) -> str:
        rows = self._padded(lambda value: _MARKUP.sub(r"\\\g<0>", cell(value)))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def csv(self) -> str:
        """Numbers keep all their digits here."""
        text = io.StringIO()
        rows = [self.header, *self.rows]
        csv.writer(text).writerows([_csv_cell(value) for value in row] for row in rows)
        return text.getvalue()

    def save(self, stem: str | os.PathLike[str]) -> None:
        """Write ``stem.md`` and ``stem.csv``."""
        Path(f"{os.fspath(stem)}.md").write_text(self.markdown() + "\n", encoding="utf-8")
        Path(f"{os.fspath(stem)}.csv").write_text(self.csv(), encoding="utf-8", newline="")

    def _padded(self, show: Callable[[Any], str]) -> list[list[str]]:
        rows = [[show(value) for value in row] for row in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        return [[text.ljust(width) for text, width in zip(row, widths)] for row in rows]


def _csv_cell(value: Any) -> Any:
    if _is_missing(value):
        return ""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
