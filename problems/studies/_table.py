"""A table that prints as plain text, and saves as Markdown, CSV, LaTeX and HTML."""

import csv
import html
import io
import math
import numbers
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from problems.studies._latex import latex_figures, latex_text

NO_MATH = "tex2jax_ignore mathjax_ignore"  # or Jupyter would read "$a$" in a name as mathematics
_MARKUP = re.compile(r"[\\|*`\[~$]|<(?![\s\d])|&(?=\S)|(?<![^\W_])_|_(?![^\W_])")
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.e%+-]*(?: \([\d.e%+ to-]*\))?$))")


def cell(value: Any, digits: int = 4) -> str:
    """So many significant digits for a float, without rounding whole digits; a dash for nothing.

    >>> [cell(value) for value in (0.123456, 54462.4, 3, None, float("nan"))]
    ['0.1235', '54462', '3', '-', '-']
    """
    if _is_missing(value):
        return "-"
    if isinstance(value, float):
        is_whole = 10 ** (digits - 1) <= abs(value) < 1e12
        return f"{value:.0f}" if is_whole else f"{value:.{digits}g}"
    return " ".join(str(value).split())


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


class Figures(str):
    """A cell of numbers such as ``-1.5 (0.2)``, which LaTeX sets as numbers and not as a name."""


class Bold(Figures):
    """Such a cell in bold, or between stars in plain text."""


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text and numbers. Markup and spreadsheet formulas in the text are escaped.

    :ivar plain: The same table with one unrounded number to a cell, for CSV and pandas.

    >>> table = Table(["name", "best"], [["a|b", 0.5], ["cx_1", -2e-9]])
    >>> print(table.markdown())
    | name | best   |
    | ---- | ------ |
    | a\\|b | 0.5    |
    | cx_1 | -2e-09 |
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    plain: "Table | None" = None

    def __repr__(self) -> str:
        return "\n".join("  ".join(row).rstrip() for row in self._padded(_text_cell))

    def markdown(self) -> str:
        """A Markdown table."""
        rows = self._padded(_markdown_cell)
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def csv(self) -> str:
        """CSV text."""
        table, text = self.plain or self, io.StringIO()
        rows = [table.header, *table.rows]
        csv.writer(text).writerows([_csv_cell(value) for value in row] for row in rows)
        return text.getvalue()

    def latex(self) -> str:
        r"""A ``tabular`` that needs no package.

        >>> print(Table(["name", "best"], [["cx_1 & 5%", -2e-9]]).latex())
        \begin{tabular}{lr}
        \hline
        name & best \\
        \hline
        cx\_1 \& 5\% & $-2\times10^{-9}$ \\
        \hline
        \end{tabular}
        """
        header, *rows = (" & ".join(map(_latex_cell, row)) for row in [self.header, *self.rows])
        columns = "".join("r" if numeric else "l" for numeric in self._numeric_columns())
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", rf"{header} \\", r"\hline"]
        return "\n".join([*lines, *(rf"{row} \\" for row in rows), r"\hline", r"\end{tabular}"])

    def html(self) -> str:
        """An HTML table."""
        sides = ["right" if numeric else "left" for numeric in self._numeric_columns()]

        def line(row: Sequence[Any], tag: str) -> str:
            cells = (
                f'<{tag} style="text-align: {side}">{_html_cell(value)}</{tag}>'
                for value, side in zip(row, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        head = f"<thead>{line(self.header, 'th')}</thead>"
        body = "\n".join(line(row, "td") for row in self.rows)
        return f'<table class="{NO_MATH}">\n{head}\n<tbody>\n{body}\n</tbody>\n</table>'

    _repr_html_ = html

    def to_frame(self) -> Any:
        """A pandas DataFrame."""
        import pandas

        table = self.plain or self
        return pandas.DataFrame(table.rows, columns=table.header)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a ``.tex``, ``.csv``, ``.md``, ``.html`` or ``.txt`` file.

        Any other name gives both ``NAME.md`` and ``NAME.csv``.
        """
        is_stem = Path(path).suffix.lower() not in FORMATS
        for ending in (".md", ".csv") if is_stem else ("",):
            file = Path(os.fspath(path) + ending)
            text = FORMATS[ending or file.suffix.lower()](self)
            file.write_bytes(text.removesuffix("\n").encode() + b"\n")

    def _numeric_columns(self) -> list[bool]:
        return [any(_is_number(row[i]) for row in self.rows) for i in range(len(self.header))]

    def _padded(self, show: Callable[[Any], str]) -> list[list[str]]:
        rows = [[show(value) for value in row] for row in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        return [[text.ljust(width) for text, width in zip(row, widths)] for row in rows]


FORMATS: dict[str, Callable[[Table], str]] = {
    ".tex": Table.latex,
    ".csv": Table.csv,
    ".md": Table.markdown,
    ".html": Table.html,
    ".txt": str,
}


def _text_cell(value: Any) -> str:
    return f"*{value}*" if isinstance(value, Bold) else cell(value)


def _markdown_cell(value: Any) -> str:
    text = _MARKUP.sub(r"\\\g<0>", cell(value))
    return f"**{text}**" if isinstance(value, Bold) else text


def _html_cell(value: Any) -> str:
    text = html.escape(cell(value))
    return f"<b>{text}</b>" if isinstance(value, Bold) else text


def _csv_cell(value: Any) -> Any:
    if _is_missing(value):
        return ""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real | Figures) and not isinstance(value, bool)


def _latex_cell(value: Any) -> str:
    if _is_missing(value):
        return "--"
    if isinstance(value, Bold):
        return rf"\textbf{{\boldmath {latex_figures(value)}}}"
    return latex_figures(cell(value)) if _is_number(value) else latex_text(cell(value))
