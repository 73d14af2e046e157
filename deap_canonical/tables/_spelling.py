"""Phrases about a table's columns: as text, and what the exports have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

from .._logic.comparisons import ALWAYS, EQUAL, SIGNS, UNORDERED
from .._logic.parts import Part
from .._reading.spelling import Spelling
from .._reading.text import XOR, Text, Words
from ._columns import DATES, TIME, TIMES, UTC_DATE, Column, date_text, duration_text

# The primitives of formulas that have their own spellings.
FILLED, WITHIN = "filled", "within"
_KEYWORDS = {"and", "or", "in", "is", "not", "missing", "IF", "THEN"}


class ColumnText(Text):
    """``columns`` has the column for each of the set's arguments."""

    def __init__(self, columns: Mapping[str, Column], gives_numbers: bool) -> None:
        self._columns, self._gives_numbers = columns, gives_numbers

    def notes_on(self, parts: Sequence[Part]) -> list[str]:
        terms = [
            parts[at + 1 : at + 3]
            for at, part in enumerate(parts)
            if part.arity and part.text == FILLED
        ]
        fills = [
            f"{self.name(x.text).text}={self.constant(fill.value, None).text}" for x, fill in terms
        ]
        if not fills:
            return []
        return [f"If they are missing, formulas take {', '.join(dict.fromkeys(fills))}."]

    def own_name(self, name: str) -> str:
        return str(self._columns[name].name)

    def call(self, name: str, *operands: Words) -> Words:
        if name == WITHIN:
            return Words("{}, within {} to {}".format(*(each.text for each in operands)), XOR)
        return operands[0] if name == FILLED else super().call(name, *operands)

    def name(self, name: str) -> Words:
        """A column's own name, in backticks if it could be read as part of the rule."""
        name = self.own_name(name)
        words = name.split(" ")
        marks = "_.%" if self._gives_numbers else " _-./%()"  # others would pass for arithmetic
        is_simple = all(words) and all(c.isalnum() or c in marks for c in name)
        if is_simple and _KEYWORDS.isdisjoint(words) and name[0].isalpha():
            return Words(name)
        escaped = "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)
        return Words(f"`{escaped.replace('`', '``')}`")

    def constant(self, value: Any, beside: str | None) -> Words:
        column = self._columns[beside] if beside else None
        if not column and type(value) is float and self._gives_numbers:
            return Words(str(value).removesuffix(".0"))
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
