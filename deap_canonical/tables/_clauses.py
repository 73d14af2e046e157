"""All that a rule asks of one column: as a check of its values, as text, as Python and as tests."""

import functools
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._logic.samples import Column as Values
from ._columns import DATE, DURATION, UTC_DATE, Column, as_values
from ._language import ABOVE, AT_MOST, EQUAL, MISSING

# A number, or a date in ISO form. None is no bound.
Bound = float | str | None
# A primitive's name, its constant if it has one, and the truth that it must have.
Comparison = tuple[str, Any, bool]


class Between(NamedTuple):
    """``low < value <= high``."""

    column: Column
    low: Bound
    high: Bound
    or_missing: bool

    def holds(self, values: Values) -> NDArray[np.bool_]:
        above = True if self.low is None else values > as_number(self.low)
        at_most = True if self.high is None else values <= as_number(self.high)
        inside = np.logical_and(above, at_most)
        return inside | np.isnan(values) if self.or_missing else inside

    def comparisons(self) -> list[Comparison]:
        """Tests that must all hold. A missing value fails a comparison, so it passes a negation."""
        names = (AT_MOST, ABOVE) if self.or_missing else (ABOVE, AT_MOST)
        bounds = zip(names, (self.low, self.high))
        return [(name, as_number(b), not self.or_missing) for name, b in bounds if b is not None]

    def text(self) -> str:
        name, low, high = name_text(self.column), self._bound(self.low), self._bound(self.high)
        text = f"{low} < {name} <= {high}" if low else f"{name} <= {high}"
        text = text if high else f"{name} > {low}"
        return f"({text} or missing)" if self.or_missing else text

    def _bound(self, bound: Bound) -> str:
        unit = {UTC_DATE: " UTC", DURATION: " days"}.get(self.column.kind, "")
        return "" if bound is None else str(bound).removesuffix(".0") + unit

    def source(self, variable: str) -> str:
        form = "pd.Timestamp({!r})" if self.column.kind in (DATE, UTC_DATE) else "{!r}"
        bounds = [(">", self.low), ("<=", self.high)]
        parts = [f"({variable} {sign} {form.format(b)})" for sign, b in bounds if b is not None]
        inside = " & ".join(parts)
        return f"({inside} | {variable}.isna())" if self.or_missing else inside


class Among(NamedTuple):
    """The value is one of the categories or, without ``truth``, none. None stands for missing."""

    column: Column
    categories: tuple[Any, ...]
    truth: bool

    def holds(self, values: Values) -> NDArray[np.bool_]:
        found = [values != values if each is None else values == each for each in self.categories]
        return np.logical_or.reduce(found) == self.truth

    def comparisons(self) -> list[Comparison]:
        """Tests of which one must hold or, without ``truth``, all."""
        return [(MISSING if each is None else EQUAL, each, self.truth) for each in self.categories]

    def text(self) -> str:
        name = name_text(self.column)
        words = ["missing" if each is None else repr(each) for each in self.categories]
        if len(words) > 1:
            return f"{name} {'in' if self.truth else 'not in'} {{{', '.join(words)}}}"
        signs = ("is not", "is") if self.categories == (None,) else ("!=", "==")
        return f"{name} {signs[self.truth]} {words[0]}"

    def source(self, variable: str) -> str:
        known = [each for each in self.categories if each is not None]
        parts = [f"{variable}.isin({known!r})"] if known else []
        parts += [f"{variable}.isna()"] if None in self.categories else []
        either = f"({' | '.join(parts)})" if len(parts) > 1 else parts[0]
        return either if self.truth else f"~{either}"


Clause = Between | Among


def among(column: Column, categories: list[Any], truth: bool) -> Among:
    in_order = sorted(set(categories), key=lambda each: (each is None, isinstance(each, str), each))
    return Among(column, tuple(in_order), truth)


@functools.lru_cache(maxsize=1024)
def as_number(bound: float | str) -> float:
    return float(as_values(pd.Series([bound]), DATE)[0]) if isinstance(bound, str) else bound


def name_text(column: Column) -> str:
    """A column's name, in backticks if it could be read as part of the rule."""
    name = str(column.name)
    words = name.split(" ")
    has_keyword = {"and", "or", "in", "is", "not", "missing", "IF", "THEN"} & set(words)
    is_simple = all(words) and all(c.isalnum() or c in " _-./%()" for c in name)
    if is_simple and not has_keyword and name[0].isalpha():
        return name
    escaped = "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)
    return f"`{escaped.replace('`', '``')}`"
