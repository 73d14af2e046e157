"""Phrases about a table's columns: as text, and as Python on pandas' columns."""

from collections.abc import Mapping
from typing import Any

from .._logic.comparisons import ALWAYS, EQUAL, SIGNS, UNORDERED
from .._reading.definitions import literal_source
from .._reading.spelling import Spelling
from .._reading.text import Text, Words
from ._columns import DATE, DURATION, UTC_DATE, Column, date_text

_KEYWORDS = {"and", "or", "in", "is", "not", "missing", "IF", "THEN"}


class ColumnText(Text):
    """``columns`` has the column for each of the set's arguments."""

    # Each rule of a model has its own rows and probabilities.
    keeps_order = True

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns = columns

    def name(self, name: str) -> Words:
        """A column's own name, in backticks if it could be read as part of the rule."""
        name = str(self._columns[name].name)
        words = name.split(" ")
        is_simple = all(words) and all(c.isalnum() or c in " _-./%()" for c in name)
        if is_simple and _KEYWORDS.isdisjoint(words) and name[0].isalpha():
            return Words(name)
        escaped = "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)
        return Words(f"`{escaped.replace('`', '``')}`")

    def constant(self, value: Any, beside: str | None) -> Words:
        column = self._columns[beside] if beside else None
        if not column or not column.is_ordered:
            return super().constant(value, beside)
        is_date = column.kind in (DATE, UTC_DATE)
        text = date_text(value) if is_date else str(value).removesuffix(".0")
        return Words(text + {UTC_DATE: " UTC", DURATION: " days"}.get(column.kind, ""))

    def compare(self, relation: int, left: Words, right: Words) -> Words:
        if relation in SIGNS:
            return super().compare(relation, left, right)
        return _or_missing(self.compare(relation - UNORDERED, left, right))

    def between(self, to_low: int, to_high: int, operand: Words, low: Words, high: Words) -> Words:
        inside = super().between(to_low & ~UNORDERED, to_high & ~UNORDERED, operand, low, high)
        return _or_missing(inside) if to_low & UNORDERED else inside


def _or_missing(words: Words) -> Words:
    return Words(f"({words.text} or missing)")


class ColumnPython(Spelling[str]):
    """For a fitted list, which holds nothing but ranges and sets. Column 3 is in ``x3``."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns, self.imports = columns, set[str]()

    def name(self, name: str) -> str:
        return f"x{self._columns[name].place}"

    def constant(self, value: Any, beside: str | None) -> str:
        if beside and self._columns[beside].kind in (DATE, UTC_DATE):
            return f"pd.Timestamp({date_text(value)!r})"
        return literal_source(value, self.imports)

    def compare(self, relation: int, left: str, right: str) -> str:
        if relation in (EQUAL, ALWAYS - EQUAL):
            return self.among(relation == EQUAL, False, left, right)
        known = f"({left} {SIGNS[relation & ~UNORDERED]} {right})"
        return self.any_of(known, self.missing(True, left)) if relation & UNORDERED else known

    def among(self, truth: bool, with_missing: bool, operand: str, *values: str) -> str:
        found = f"{operand}.isin([{', '.join(values)}])"
        found = self.any_of(found, self.missing(True, operand)) if with_missing else found
        return found if truth else self.negation(found)

    def missing(self, truth: bool, operand: str) -> str:
        return f"{operand}.{'isna' if truth else 'notna'}()"

    def negation(self, operand: str) -> str:
        return f"~{operand}"

    def all_of(self, *operands: str) -> str:
        return " & ".join(operands)

    def any_of(self, *operands: str) -> str:
        return f"({' | '.join(operands)})"
