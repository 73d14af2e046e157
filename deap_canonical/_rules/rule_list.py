"""The list of rules that every stage works on. None of these is changed once it is made."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from .._logic.parts import NO, YES, Subtree
from .._logic.thresholds import Comparison, comparison_of

# A Subtree, or a nested RuleList.
Outcome: TypeAlias = Any

# The outcomes that are truth values. `write` finds a way to spell them.
HOLDS: Subtree = (YES,)
FAILS: Subtree = (NO,)
TRUTHS = (FAILS, HOLDS)


class Test(NamedTuple):
    """A subtree, and the truth that it must have."""

    subtree: Subtree
    truth: bool = True

    def negated(self) -> "Test":
        return Test(self.subtree, not self.truth)

    @property
    def is_branch(self) -> bool:
        """Whether it is the test of a branch, which can stand nowhere but at the head of a rule."""
        return self.subtree[-1] is NO and len(self.subtree) > 1

    @property
    def comparison(self) -> Comparison | None:
        """What the subtree compares, if it is a comparison."""
        return comparison_of(self.subtree)


class Rule:
    """IF every test holds THEN the outcome.

    ``head`` is its spelling, once that is known, if the later rules simply follow it in a tree.
    """

    __slots__ = ("head", "outcome", "tests")

    def __init__(self, tests: Sequence[Test], outcome: Outcome, head: Subtree = ()) -> None:
        self.tests, self.outcome, self.head = tests, outcome, head


class RuleList:
    """The first rule that applies decides, or else the default, whose index follows the rules'.

    ``source`` is the subtree that it was read from, if it was.
    """

    __slots__ = ("default", "rules", "source")

    def __init__(self, rules: list[Rule], default: Outcome) -> None:
        self.rules, self.default = rules, default
        self.source: Subtree = ()

    def outcome(self, index: int) -> Outcome:
        return self.rules[index].outcome if index < len(self.rules) else self.default

    def outcomes(self) -> list[Outcome]:
        return [*[rule.outcome for rule in self.rules], self.default]

    def spliced(self, start: int, stop: int, *rules: Rule) -> "RuleList":
        """The list with these rules in place of those from ``start`` to ``stop``."""
        return RuleList([*self.rules[:start], *rules, *self.rules[stop:]], self.default)

    def with_outcome(self, index: int, outcome: Outcome) -> "RuleList":
        if index == len(self.rules):
            return RuleList(self.rules, outcome)
        return self.spliced(index, index + 1, Rule(self.rules[index].tests, outcome))

    def with_outcomes(self, outcomes: Sequence[Outcome]) -> "RuleList":
        rules = [Rule(rule.tests, outcome) for rule, outcome in zip(self.rules, outcomes)]
        return RuleList(rules, outcomes[-1])

    def subtrees(self) -> Iterator[Subtree]:
        """Those of every test and every outcome, in nested lists too."""
        for rule in self.rules:
            yield from (test.subtree for test in rule.tests)
        for outcome in self.outcomes():
            yield from outcome.subtrees() if isinstance(outcome, RuleList) else [outcome]

    def tests(self) -> Iterator[Test]:
        """Every test, in nested lists too."""
        for rule in self.rules:
            yield from rule.tests
        for outcome in self.outcomes():
            yield from outcome.tests() if isinstance(outcome, RuleList) else ()


class TooLarge(Exception):
    """The form asked for would pass a limit on size or work. The caller keeps what it had."""


class CannotSpell(Exception):
    """The set lacks a primitive that is needed to write something."""
