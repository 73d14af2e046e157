"""Rules with the samples that they decide. A set of samples is an int, with a bit for each row."""

import functools
from dataclasses import dataclass

from .._logic.parts import Node
from .._rule import Rule, Test


@dataclass(slots=True, eq=False)
class Subtree:
    """``rows`` are the samples on which a test is true, or on which an outcome is right."""

    nodes: list[Node]
    rows: int


Condition = Test[Subtree]
# The key of a test that is a branch without its arms.
OF_BRANCH = -1


@dataclass(slots=True)
class SampledRule(Rule[Subtree]):
    """``holds`` has the samples that pass every test. The rest is kept by the writer."""

    holds: int
    written: Test[list[Node]] | None = None
    height: int = 0


def passing(test: Condition, within: int) -> int:
    true = test.code.rows & within
    return true if test.truth else within ^ true


def passing_all(tests: list[Condition], within: int) -> int:
    for test in tests:
        within = passing(test, within)
    return within


def is_same(test: Condition, other: Condition) -> bool:
    return test.truth == other.truth and test.code.rows == other.code.rows


def without(rows: int, others: int) -> int:
    """``rows & ~others``, which is slow on long ints."""
    return rows ^ (rows & others)


def has(rows: int, row: int) -> bool:
    return bool(rows & 1 << row)


class Ledger:
    """A list of rules at work on the samples ``within``. The last rule has no tests."""

    def __init__(self, rules: list[SampledRule], within: int) -> None:
        self.rules, self.within = rules, within
        right = 0
        # For each rule, the samples that would be right if the list began there.
        self.right_from = [right := _with_rule(rule, right) for rule in reversed(rules)][::-1]
        self.right = right & within
        self.wrong = within ^ self.right

    @functools.cached_property
    def reaching(self) -> list[int]:
        """For each rule, the samples that no earlier one decides."""
        found = [self.within]
        for rule in self.rules[:-1]:
            found.append(without(found[-1], rule.holds))
        return found

    def decider(self, row: int) -> int:
        bit = 1 << row
        return next(index for index, rule in enumerate(self.rules) if rule.holds & bit)

    def stakes(self, outcome: Subtree, index: int, following: int) -> tuple[int, int]:
        """What an outcome would fix and break at ``index``, before the rules from ``following``."""
        changed = (outcome.rows ^ self.right_from[following]) & self.reaching[index]
        fixed = changed & outcome.rows
        return fixed, changed ^ fixed

    def worth(self, index: int) -> int:
        """How many more samples would be wrong without a rule."""
        rule = self.rules[index]
        fixed, broken = self.stakes(rule.outcome, index, index + 1)
        return (fixed & rule.holds).bit_count() - (broken & rule.holds).bit_count()


def _with_rule(rule: SampledRule, right: int) -> int:
    return right ^ (rule.holds & (rule.outcome.rows ^ right))


def useful(rules: list[SampledRule], within: int) -> list[SampledRule]:
    """The list without the rules that fix no sample."""
    decided = []
    for rule in rules[:-1]:
        decided.append(within & rule.holds)
        within ^= decided[-1]
    kept, right = [rules[-1]], rules[-1].outcome.rows
    for rule, rows in zip(rules[-2::-1], reversed(decided)):
        changed = rule.holds & (rule.outcome.rows ^ right)
        if changed & rows & rule.outcome.rows:
            kept.append(rule)
            right ^= changed
    return kept[::-1]
