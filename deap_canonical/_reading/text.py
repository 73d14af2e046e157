"""Phrases as text for people."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._logic.comparisons import ALWAYS, SIGNS, UNORDERED, mirrored
from .._logic.parts import Part
from .spelling import Phrase, Spelling

# How tightly each kind of expression binds.
XOR, TERNARY, OR, AND, NOT, COMPARISON, SUM, PRODUCT, ATOM = range(9)
_LEVELS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}


class Words(NamedTuple):
    text: str
    level: int = ATOM

    def at(self, level: int) -> str:
        """The text, in brackets if it binds less tightly than this."""
        return self.text if self.level >= level else f"({self.text})"


class Text(Spelling[Words]):
    def text(self, phrase: Phrase) -> str:
        return self.spell(phrase).text

    def notes_on(self, parts: Sequence[Part]) -> list[str]:
        """What the text of these nodes leaves unsaid."""
        return []

    def own_name(self, name: str) -> str:
        """What the user calls an input."""
        return name

    def name(self, name: str) -> Words:
        return Words(name)

    def constant(self, value: Any, beside: str | None) -> Words:
        """numpy's scalars show without their type."""
        if isinstance(value, np.number | np.bool_):
            return Words(str(value))
        return Words(repr(value.item() if isinstance(value, np.str_) else value))

    def call(self, name: str, *operands: Words) -> Words:
        return Words(f"{name}({', '.join(operand.text for operand in operands)})")

    def terminal(self, name: str) -> Words:
        return Words(name)

    def operator(self, name: str, sign: str, is_numpys: bool, left: Words, right: Words) -> Words:
        if sign == "+" and right.level >= PRODUCT and right.text.startswith("-"):
            return infix(left, "-", right._replace(text=right.text[1:]))
        if sign == "*" and left.text in ("-1", "-1.0"):
            return Words(f"-{right.at(ATOM)}", PRODUCT)
        return infix(left, sign, right)

    def compare(self, relation: int, left: Words, right: Words) -> Words:
        if relation in SIGNS:
            return infix(left, SIGNS[relation], right)
        return self.negation(self.compare(ALWAYS - relation, left, right))

    def between(self, to_low: int, to_high: int, operand: Words, low: Words, high: Words) -> Words:
        if to_low & UNORDERED:
            return super().between(to_low, to_high, operand, low, high)
        upper = self.compare(to_high, operand, high)
        return Words(f"{low.text} {SIGNS[mirrored(to_low)]} {upper.text}", COMPARISON)

    def among(self, truth: bool, with_missing: bool, operand: Words, *values: Words) -> Words:
        words = ", ".join([value.text for value in values] + ["missing"] * with_missing)
        return Words(f"{operand.at(SUM)} {'in' if truth else 'not in'} {{{words}}}", COMPARISON)

    def missing(self, truth: bool, operand: Words) -> Words:
        return Words(f"{operand.at(SUM)} {'is' if truth else 'is not'} missing", COMPARISON)

    def negation(self, operand: Words) -> Words:
        return Words(f"not {operand.at(ATOM)}", NOT)

    def all_of(self, *operands: Words) -> Words:
        return _joined("and", AND, operands)

    def any_of(self, *operands: Words) -> Words:
        return _joined("or", OR, operands)

    def differ(self, first: Words, second: Words) -> Words:
        return _joined("xor", XOR, (first, second))

    def choice(self, test: Words, then: Words, otherwise: Words) -> Words:
        return Words(f"{then.at(OR)} if {test.at(OR)} else {otherwise.at(TERNARY)}", TERNARY)


def infix(left: Words, sign: str, right: Words) -> Words:
    level = _LEVELS.get(sign, COMPARISON)
    return Words(f"{left.at(max(level, SUM))} {sign} {right.at(level + 1)}", level)


def _joined(word: str, level: int, operands: tuple[Words, ...]) -> Words:
    # Brackets around "and" within "or" are for the reader.
    texts = [each.text if each.level == level else each.at(NOT) for each in operands]
    return Words(f" {word} ".join(texts), level)
