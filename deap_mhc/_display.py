"""An alignment, and the two ways to look at one."""

import html
import unicodedata
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ._genes import Key, hashable
from ._shared.plotting import PicturePath, axes
from ._trees.encode import is_node, node_text

_GAP = "-"
_COLOURS = {"match": "#d5dde5", "substitution": "#f2b134", "unpaired": "#6bb5e8"}
_LABELLED_COLUMNS = 60
_NOTEBOOK_COLUMNS = 2000


@dataclass(frozen=True)
class Alignment:
    """What `align` returns. It prints as two rows, with `-` for a gap, and Jupyter colours them.

    :ivar pairs: The columns, each (i, j) for `a[i]` and `b[j]`, with None for a gap.
    """

    pairs: list[tuple[int | None, int | None]]
    distance: int
    a: tuple[Any, ...] = field(repr=False)
    b: tuple[Any, ...] = field(repr=False)
    key: Key | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        top, bottom = self._rows()
        widths = [max(_width(x), _width(y)) for x, y in zip(top, bottom)]
        return "\n".join(
            " ".join(
                text + " " * (width - _width(text)) for text, width in zip(row, widths)
            ).rstrip()
            for row in (top, bottom)
        )

    def _repr_html_(self) -> str:
        kinds = [self._kind(i, j) for i, j in self.pairs[:_NOTEBOOK_COLUMNS]]
        style = "color: black; text-align: center; white-space: pre; background:"
        rows = (
            "".join(
                f'<td title="{kind}" style="{style} {_COLOURS[kind]}">{html.escape(text)}</td>'
                for text, kind in zip(row, kinds)
            )
            for row in self._rows()
        )
        shown = f"the first {len(kinds):,} of " * (len(kinds) < len(self.pairs))
        # The classes keep Jupyter from reading a gene such as "$a$" as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">'
            f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table></div>"
            f"<p>Distance {self.distance}; {shown}{len(self.pairs):,} columns.</p>"
        )

    def plot(self, path: PicturePath = None, ax: Any = None) -> Any:
        """Draw the rows in colour, and return the axes. Needs the `plot` extra.

        :param path: Where to save the figure.
        :param ax: The axes to draw on, in place of a new figure.
        """
        with axes(path, ax, (min(12, max(6, 0.5 * len(self.pairs))), 2.2)) as ax:
            self._draw(ax)
        return ax

    def _draw(self, ax: Any) -> None:
        columns = len(self.pairs)
        kinds = [self._kind(i, j) for i, j in self.pairs]
        for kind, colour in _COLOURS.items():
            for row in (0, 1):
                filled = [k == kind and pair[row] is not None for k, pair in zip(kinds, self.pairs)]
                # The outline keeps one edit visible among thousands of columns.
                style = {"color": colour, "linewidth": 0.6, "label": None if row else kind}
                ax.broken_barh(_spans(filled), (row - 0.5, 1), **style)
        if columns <= _LABELLED_COLUMNS:
            ax.vlines([column - 0.5 for column in range(1, columns)], -0.5, 1.5, colors="white")
            for row, texts in enumerate(self._rows()):
                for column, text in enumerate(texts):
                    turn = 90 if len(text) * columns > 100 else 0
                    ax.text(
                        column, row, text, ha="center", va="center", rotation=turn,
                        fontsize=9, parse_math=False, usetex=False, clip_on=True,
                    )  # fmt: skip
        ax.axhline(0.5, color="white", linewidth=2)
        ax.locator_params(axis="x", integer=True)
        ax.set(xlim=(-0.5, max(1, columns) - 0.5), ylim=(1.5, -0.5))
        ax.set(yticks=[0, 1], yticklabels=["a", "b"], xlabel=f"column (distance {self.distance})")
        ax.legend(ncols=3, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, frameon=False)

    def _rows(self) -> tuple[list[str], list[str]]:
        return (
            [_GAP if i is None else _text(self.a[i]) for i, _ in self.pairs],
            [_GAP if j is None else _text(self.b[j]) for _, j in self.pairs],
        )

    def _kind(self, i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return "unpaired"
        x, y = ([hashable(self.key(g) if self.key else g)] for g in (self.a[i], self.b[j]))
        return "match" if x == y else "substitution"


def _spans(filled: list[bool]) -> list[tuple[float, int]]:
    """The left edge and the width of each run of filled columns."""
    spans, left = [], -0.5
    for fill, run in groupby(filled):
        width = len(list(run))
        if fill:
            spans.append((left, width))
        left += width
    return spans


def _text(gene: Any) -> str:
    """A gene on one line, quoted where it could pass for a gap or for nothing."""
    text = node_text(gene) if is_node(gene) else str(gene)
    return text if text.isprintable() and text.strip() not in ("", _GAP) else repr(text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.combining(letter) > 0 for letter in text)
