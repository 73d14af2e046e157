"""The one model of a rule that every stage speaks."""

from dataclasses import dataclass
from typing import Generic, TypeVar

# How a stage holds a subtree: as DEAP's nodes, as parts, or as an expression with its meaning.
Code = TypeVar("Code")


@dataclass(slots=True)
class Test(Generic[Code]):
    """A subtree, and the truth value that it must have."""

    code: Code
    truth: bool = True
    # In variation, equal tests have equal keys. A branch's test has a negative one, and no arms.
    key: int = 0

    def negated(self) -> "Test[Code]":
        return Test(self.code, not self.truth, self.key)


@dataclass(slots=True)
class Rule(Generic[Code]):
    """IF every test holds THEN the outcome."""

    tests: list[Test[Code]]
    outcome: Code


# The first rule that applies decides.
RuleList = list[Rule[Code]]


class TooLarge(Exception):
    """The form asked for would pass a limit on size or work. The caller keeps what it had."""


class CannotSpell(Exception):
    """The set lacks a primitive that the form asked for needs."""
