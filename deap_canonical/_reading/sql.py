"""A listing as one SQL expression."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._logic.comparisons import ALWAYS, SIGNS, UNORDERED
from .phrases import Line
from .spelling import Spelling


class Sql(Spelling[str]):
    """NULL stands for NaN. A test that meets it is unknown, which a WHEN takes for false."""

    def case(self, lines: Sequence[Line], results: Sequence[str] = ()) -> str:
        """It gives the lines' outcomes, or else these ``results``."""
        *firsts, last = results or [self.spell(line.outcome) for line in lines]
        tests = [self.spell(line.condition) for line in lines if line.condition]
        cases = "".join(f"  WHEN {test} THEN {result}\n" for test, result in zip(tests, firsts))
        return f"CASE\n{cases}  ELSE {last}\nEND" if cases else last

    def name(self, name: str) -> str:
        return quoted(name, '"')

    def constant(self, value: Any, beside: str | None) -> str:
        return literal(value)

    def compare(self, relation: int, left: str, right: str) -> str:
        if relation & UNORDERED:
            return self.negation(self.compare(ALWAYS - relation, left, right))
        return f"({left} {SIGNS[relation].replace('==', '=')} {right})"

    def among(self, truth: bool, with_missing: bool, operand: str, *values: str) -> str:
        known = f"{operand} {'IN' if truth else 'NOT IN'} ({', '.join(values)})"
        return self.any_of(known, self.missing(True, operand)) if truth == with_missing else known

    def missing(self, truth: bool, operand: str) -> str:
        return f"{operand} IS {'NULL' if truth else 'NOT NULL'}"

    def negation(self, operand: str) -> str:
        return f"({operand}) IS NOT TRUE"

    def all_of(self, *operands: str) -> str:
        return " AND ".join(operands)

    def any_of(self, *operands: str) -> str:
        return f"({' OR '.join(operands)})"

    def operator(self, name: str, sign: str, is_numpys: bool, left: str, right: str) -> str:
        """Others differ in SQL: ``/`` may round, and a comparison's result is no number."""
        if sign not in "+-*":
            return self.call(name, left, right)
        return f"({left} {sign} {right})"

    def choice(self, test: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {test} THEN {then} ELSE {otherwise} END"


def quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot spell {text!r}, which holds a NUL character")
    return mark + text.replace(mark, 2 * mark) + mark


def literal(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, str):
        return quoted(value, "'")
    if value is None or value != value:
        return "NULL"
    if not isinstance(value, int | float):
        raise ValueError(f"SQL cannot spell the constant {value!r}")
    if isinstance(value, float) and math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    text = str(value).upper()
    # Without an exponent, a number of many digits would be rounded twice: first to a decimal.
    return f"{text}E0" if isinstance(value, float) and len(text) > 15 and "E" not in text else text
