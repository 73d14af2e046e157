"""A column of text, whose distinct spellings are each converted once."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from problems.table_file._cells import MISSING, plain


class TextColumn:
    """The cells of one column, by line.

    :ivar texts: The distinct cells, in the order in which they first appear.
    :ivar plain: Each of them in plain spelling, or None if it stands for a missing value.
    :ivar counts: How many cells have each.
    :ivar present: Which of them are not missing.
    """

    def __init__(self, name: str, cells: "pd.Series[Any]") -> None:
        self.name, self._lines = name, cells.index
        self._codes, texts = pd.factorize(cells)
        self.texts: list[str] = list(texts)
        self.plain = [None if text in MISSING else text for text in map(plain, self.texts)]
        self.counts = np.bincount(self._codes)
        self.present = np.array([text is not None for text in self.plain])

    def is_mostly(self, fits: ArrayLike) -> bool:
        """Whether more than half of the cells that are not missing have a text that fits."""
        return bool(2 * self.counts[np.asarray(fits)].sum() > self.counts[self.present].sum())

    def expand(self, values: Any) -> "pd.Series[Any]":
        """The whole column, from an array with a value for each text."""
        return pd.Series(values.take(self._codes), self._lines)

    def refuse_strays(self, fits: ArrayLike, kind: str) -> None:
        if len(strays := np.flatnonzero(self.present & ~np.asarray(fits))):
            raise self.error(strays[0], f"is not {kind}; correct it, or leave the cell empty")

    def error(self, index: int, problem: str) -> ValueError:
        """An error about the first cell that has the text at `index`."""
        line = self._lines[np.argmax(self._codes == index)]
        return ValueError(f"line {line}, column {self.name!r}: {self.texts[index]!r:.60} {problem}")
