"""A column of text, and its reading as words. Each distinct spelling is converted once."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from problems.table_file._cells import MISSING, TRUTH, category_key, plain, tidy

_MOST_KEYWORDS = 200  # a column with more distinct texts holds names or codes, which stay as is


class TextColumn:
    """The cells of one column. `values[codes]` is the column, given a value for each text.

    :ivar texts: The distinct cells, in the order in which they first appear.
    :ivar plain: Each of them in plain spelling, or "" if it stands for a missing value.
    :ivar counts: How many cells have each.
    :ivar present: Which of them are not missing.
    """

    def __init__(self, name: str, cells: list[str], lines: list[int]) -> None:
        self._name, self._lines = name, lines
        self.codes, self.texts = pd.factorize(np.array(cells, object))
        self.plain = ["" if text in MISSING else text for text in map(plain, self.texts)]
        self.counts = np.bincount(self.codes)
        self.present = np.array(list(map(bool, self.plain)))

    def is_mostly(self, fits: ArrayLike) -> bool:
        """Whether more than half of the cells that are not missing have a text that fits."""
        return bool(2 * self.counts[np.asarray(fits)].sum() > self.counts[self.present].sum())

    def stays_text(self, is_odd: ArrayLike, reason: str) -> bool:
        """Whether any text is odd. If so, it warns."""
        if np.any(is_odd):
            result = "so the column stays text; change that if its values should be ordered"
            warnings.warn(f"{self.cell(np.argmax(is_odd))} {reason}, {result}", stacklevel=2)
        return bool(np.any(is_odd))

    def refuse(self, is_wrong: ArrayLike, problem: str) -> None:
        if np.any(is_wrong):
            raise ValueError(f"{self.cell(np.argmax(is_wrong))} {problem}")

    def cell(self, index: int | np.intp) -> str:
        """For a message: the first cell that has the text at `index`, and its place."""
        line = self._lines[int(np.argmax(self.codes == index))]
        return f"line {line}, column {self._name!r}: {self.texts[index]!r:.60}"


def as_truth_values(column: TextColumn) -> Any:
    """None, unless every cell that is not missing is true or false."""
    if not column.present.any() or not set(column.plain) <= {*TRUTH, ""}:
        return None
    values = pd.array([TRUTH.get(text) for text in column.plain], "boolean")[column.codes]
    return values.astype(bool) if column.present.all() else values


def as_categories(column: TextColumn) -> pd.Categorical:
    """Only an empty cell is missing: NA may be North America, and None a treatment."""
    keys = names = list(map(tidy, column.texts))
    if len(names) <= _MOST_KEYWORDS:  # then those with one key get their commonest spelling
        keys = list(map(category_key, names))
    usual: dict[str, str] = {}
    for index in np.argsort(-column.counts, kind="stable"):
        name, chosen = names[index], usual.setdefault(keys[index], names[index])
        # In a code of a letter or two, case may be the whole point: Aa is not aa.
        if name != chosen and name.lower() == chosen.lower() and sum(map(str.isalpha, name)) <= 2:
            raise ValueError(
                f"{column.cell(index)} could be {chosen!r} or another category; "
                "spell them alike, or rename one if they differ"
            )
    return pd.Categorical([usual[key] or None for key in keys])[column.codes]
