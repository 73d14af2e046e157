"""Phrases, and what a format must be able to spell."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, TypeVar

Spelled = TypeVar("Spelled")


class Phrase(NamedTuple):
    """``kind`` names a method of Spelling, which takes the ``details``, then the ``operands``."""

    kind: str
    details: tuple[Any, ...] = ()
    operands: tuple[Any, ...] = ()


class Spelling(ABC, Generic[Spelled]):
    """A format. Each method gets its operands already spelled.

    A relation is a sum of LESS, EQUAL, GREATER and UNORDERED, from ``_logic/comparisons.py``. With
    UNORDERED it also holds for a missing value.
    """

    def spell(self, phrase: Phrase) -> Spelled:
        in_order, pending = [], [phrase]
        while pending:
            in_order.append(each := pending.pop())
            pending += reversed(each.operands)
        stack: list[Spelled] = []
        for each in reversed(in_order):
            operands = [stack.pop() for _ in each.operands] if each.operands else ()
            stack.append(getattr(self, each.kind)(*each.details, *operands))
        return stack[0]

    @abstractmethod
    def name(self, name: str) -> Spelled:
        """An input."""

    @abstractmethod
    def constant(self, value: Any, beside: str | None) -> Spelled:
        """``beside`` names the input that it is compared with, if there is one."""

    @abstractmethod
    def compare(self, relation: int, left: Spelled, right: Spelled) -> Spelled: ...

    @abstractmethod
    def among(self, truth: bool, with_missing: bool, operand: Spelled, *values: Spelled) -> Spelled:
        """The operand is one of the values or, without ``truth``, none. Missing may be one."""

    @abstractmethod
    def missing(self, truth: bool, operand: Spelled) -> Spelled: ...

    @abstractmethod
    def negation(self, operand: Spelled) -> Spelled: ...

    @abstractmethod
    def all_of(self, *operands: Spelled) -> Spelled: ...

    @abstractmethod
    def any_of(self, *operands: Spelled) -> Spelled: ...

    def between(
        self, to_low: int, to_high: int, operand: Spelled, low: Spelled, high: Spelled
    ) -> Spelled:
        """The operand has these relations to the ends. Both have UNORDERED, or neither."""
        return self.all_of(self.compare(to_low, operand, low), self.compare(to_high, operand, high))

    def differ(self, first: Spelled, second: Spelled) -> Spelled:
        """XOR."""
        either, both = self.any_of(first, second), self.all_of(first, second)
        return self.all_of(either, self.negation(both))

    # A table's own rules need none of the rest.

    def call(self, name: str, *operands: Spelled) -> Spelled:
        """A primitive that has no sign."""
        raise ValueError(f"this format cannot spell the primitive {name}")

    def operator(
        self, name: str, sign: str, is_numpys: bool, left: Spelled, right: Spelled
    ) -> Spelled:
        """A primitive that is one of Python's operators, such as ``+``, or numpy's like it."""
        return self.call(name, left, right)

    def terminal(self, name: str) -> Spelled:
        """A named terminal, whose value is in the set."""
        raise ValueError(f"this format cannot spell the terminal {name}")

    def choice(self, test: Spelled, then: Spelled, otherwise: Spelled) -> Spelled:
        raise ValueError("this format cannot spell a conditional")
