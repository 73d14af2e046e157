"""Columns of truth values and of categories."""

from typing import Any

import numpy as np
import pandas as pd

from problems.table_file._cells import TRUTH, plain, tidy
from problems.table_file._column import TextColumn

_MOST_KEYWORDS = 200  # a column with more distinct texts holds names or codes, which stay as is
_SHORTEST_WORD = 3


def as_truth_values(column: TextColumn) -> "pd.Series[Any] | None":
    """None, unless every cell that is not missing is true or false."""
    if not column.present.any() or not set(column.plain) <= {*TRUTH, None}:
        return None
    values = pd.array([TRUTH.get(text or "") for text in column.plain], "boolean")
    return column.expand(values.astype(bool) if column.present.all() else values)


def as_categories(column: TextColumn) -> "pd.Series[Any]":
    """Only an empty cell is missing: NA may be North America, and None a treatment."""
    names = list(map(tidy, column.texts))
    if not any(names):
        return column.expand(np.full(len(names), np.nan))
    if len(names) <= _MOST_KEYWORDS:
        names = _spelled_alike(column, names)
    return column.expand(pd.Categorical([name or None for name in names]))


def _spelled_alike(column: TextColumn, names: list[str]) -> list[str]:
    """Give "male", "Male" and "male." the commonest of their spellings."""
    keys = [plain(name).removesuffix(".") or name for name in names]

    def preference(index: int) -> tuple[int, int]:
        return -column.counts[index], len(names[index].encode())

    usual: dict[str, str] = {}
    for index in sorted(range(len(names)), key=preference):
        chosen = usual.setdefault(keys[index], names[index])
        if _are_short_and_differ_in_case(names[index], chosen):
            raise column.error(
                index,
                f"could be {chosen!r} or another category; "
                "spell them alike, or rename one if they differ",
            )
    return [usual[key] for key in keys]


def _are_short_and_differ_in_case(first: str, second: str) -> bool:
    """In a code of a letter or two, case may be the whole point: Aa is not aa."""
    cases = [[mark.isupper() for mark in name if mark.isalpha()] for name in (first, second)]
    return len(cases[0]) < _SHORTEST_WORD and cases[0] != cases[1]
