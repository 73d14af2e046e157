"""Phrases about a table's columns: as text, and what the exports have in common."""

from collections.abc import Mapping
from typing import Any

from .._logic.comparisons import ALWAYS, EQUAL, SIGNS, UNORDERED
from .._reading.spelling import Spelling
from .._reading.text import Text, Words
from ._columns import DATES, TIME, TIMES, UTC_DATE, Column, date_text, duration_text

_KEYWORDS = {"and", "or", "in", "is", "not", "missing", "IF", "THEN"}


class ColumnText(Text):
    """``columns`` has the column for each of the set's arguments."""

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
        if column.kind in DATES:
            return Words(date_text(value) + " UTC" * (column.kind == UTC_DATE))
        if column.kind in TIMES:
            return Words(duration_text(value, column.kind == TIME))
        return Words(str(value).removesuffix(".0"))

    def compare(self, relation: int, left: Words, right: Words) -> Words:
        if relation in SIGNS:
            return super().compare(relation, left, right)
        return _or_missing(self.compare(relation - UNORDERED, left, right))

    def between(self, to_low: int, to_high: int, operand: Words, low: Words, high: Words) -> Words:
        inside = super().between(to_low & ~UNORDERED, to_high & ~UNORDERED, operand, low, high)
        return _or_missing(inside) if to_low & UNORDERED else inside


def _or_missing(words: Words) -> Words:
    return Words(f"({words.text} or missing)")


class ColumnCode(Spelling[str]):
    """For a language in which a missing value fails every ``<=`` and ``>``."""

    def compare(self, relation: int, left: str, right: str) -> str:
        if relation in (EQUAL, ALWAYS - EQUAL):
            return self.among(relation == EQUAL, False, left, right)
        known = f"{left} {SIGNS[relation & ~UNORDERED]} {right}"
        return self.any_of(known, self.missing(True, left)) if relation & UNORDERED else known
