"""A list of rules under edit, and the guide that makes an edit's choices."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

from .._logic.parts import Subtree, subtrees
from .._rules.evidence import Evidence
from .._rules.limits import Limits
from .._rules.read import read
from .._rules.rule_list import Rule, RuleList, Test, TooLarge
from .._rules.syntax import Syntax
from .._rules.write import write
from .chance import Rng, pick

ATTEMPTS = 8
_MOST_RULES_SHED = 12


class DoesNotApply(Exception):
    """The list has nothing that this edit could change. The caller tries another."""


class Guide(ABC):
    """Chooses the input, the tests and the outcome: blindly, or aiming at a goal.

    ``situations`` says which of the shares in ``edits`` count for this set, and how many times.
    """

    syntax: Syntax
    evidence: Evidence
    situations: Counter[str]

    @abstractmethod
    def draw_row(self, rules: RuleList, within: int, rng: Rng) -> int:
        """The input to edit for."""

    @abstractmethod
    def new_outcome(self, draft: "Draft") -> Subtree:
        """Another outcome for the draft's row."""

    @abstractmethod
    def outcome_for(self, rows: int, current: Subtree) -> Subtree:
        """An outcome for some rows that now have the ``current`` one."""

    @abstractmethod
    def grown(self, draft: "Draft", tests: list[Test], outcome: Subtree, index: int) -> list[Test]:
        """These tests and more that the draft's row passes, for a new rule at ``index``."""

    @abstractmethod
    def adopted(self, draft: "Draft", tests: list[Test], outcome: Subtree) -> RuleList:
        """The draft's list with a rule of another list, which the row passes."""

    @abstractmethod
    def lacking(self, one: RuleList, two: RuleList) -> tuple[int, int]:
        """For each list, the rows on which it may gain by the other's rule."""

    def read(self, subtree: Subtree) -> RuleList:
        return read(subtree, self.syntax)

    def settled(self, rules: RuleList) -> RuleList:
        """An edited list, as a child is to have it."""
        return rules

    def refitted(self, draft: "Draft") -> Subtree:
        """Another outcome for the rule that decides the draft's row."""
        return self.new_outcome(draft)

    def tidied(self, rules: RuleList, within: int) -> RuleList:
        """The list without the rules that are known to be of no use."""
        return rules

    def least_needed(self, rules: RuleList) -> int:
        """The rule to shed from a list that is too large."""
        return len(rules.rules) - 1


class Draft:
    """The rows ``within`` reach the list, and its rule ``decider`` decides the input ``row``.

    The list may be an outcome of an ``outer`` one. Its methods give new lists.
    """

    __slots__ = ("decider", "guide", "outer", "rng", "row", "rules", "within")

    def __init__(
        self,
        rules: RuleList,
        guide: Guide,
        within: int,
        rng: Rng,
        row: int | None = None,
        outer: "Draft | None" = None,
    ) -> None:
        self.rules, self.guide, self.within, self.rng, self.outer = rules, guide, within, rng, outer
        self.row = guide.draw_row(rules, within, rng) if row is None else row
        self.decider = guide.evidence.decider(rules, self.row)

    def reaching(self, index: int) -> int:
        """The rows that no rule before this one decides."""
        return self.guide.evidence.reaching(self.rules, index, self.within)

    def decided(self, index: int) -> int:
        rules, reaching = self.rules.rules, self.reaching(index)
        return reaching & self.guide.evidence.applying(rules[index]) if rules[index:] else reaching

    def written(self) -> Subtree:
        return self.rules.source or write(self.rules, self.guide.syntax)

    def any_rule(self) -> int:
        if not self.rules.rules:
            raise DoesNotApply
        return pick(range(len(self.rules.rules)), self.rng)

    def place(self) -> int:
        """Where a new rule goes, so as to decide the row: just before its decider, or first."""
        return self.decider if self.rng.random() < 0.5 else 0

    def turned(self, test: Test) -> Test:
        """The test or its negation, whichever the row passes."""
        return test if self.guide.evidence.rows(test) >> self.row & 1 else test.negated()

    def met(self, tests: Sequence[Test]) -> list[Test]:
        """The single tests by which the row passes these: of ``a or b``, only ``a`` if it holds."""
        found, pending = [], [test.subtree for test in reversed(tests)]
        while pending:
            subtree = pending.pop()
            if gate := subtree[0].gate:
                operands = subtrees(subtree[1:])
                later = gate.arm(self.turned(Test(operands[0])).truth).operand
                pending += [operands[later], operands[0]] if later else [operands[0]]
            else:
                found.append(self.turned(Test(subtree)))
        return list(dict.fromkeys(found))

    def deciding_tests(self) -> list[Test]:
        """Those that the row meets in the rule that decides it. The default has none."""
        rules = self.rules.rules
        return self.met(rules[self.decider].tests) if self.decider < len(rules) else []

    def inner(self) -> "Draft | None":
        """The decider's outcome as a draft, if it holds rules, or if new ones are to nest there."""
        syntax, outcome = self.guide.syntax, self.rules.outcome(self.decider)
        if self.decider == len(self.rules.rules) or (len(outcome) == 1 and syntax.joins):
            return None
        rules = read(outcome, syntax)
        if not rules.rules and syntax.joins:
            return None
        return Draft(rules, self.guide, self.decided(self.decider), self.rng, self.row, self)

    def innermost(self) -> "Draft":
        draft = self
        while inner := draft.inner():
            draft = inner
        return draft

    def outcome(self) -> Subtree:
        """What the row ends in."""
        draft = self.innermost()
        return draft.rules.outcome(draft.decider)

    def whole(self, rules: RuleList, upto: "Draft | None" = None) -> RuleList:
        """The outermost list, or that of ``upto``, with these rules in place of this draft's."""
        draft = self
        while draft is not upto and draft.outer:
            outcome = write(rules, self.guide.syntax) if rules.rules else rules.default
            draft = draft.outer
            rules = draft.rules.with_outcome(draft.decider, outcome)
        return rules

    def deciding_rule(self) -> tuple[list[Test], Subtree]:
        """The tests that lead the row to its outcome, and that outcome.

        A default has none of its own: as a rule, it is the failure of all the others.
        """
        tests: list[Test] = []
        draft: Draft | None = self
        while draft:
            rules, decider = draft.rules.rules, draft.decider
            if draft is not self or decider == len(rules):
                for rule in rules[:decider]:
                    turned = map(self.turned, rule.tests)
                    tests.append(next(new for new, old in zip(turned, rule.tests) if new != old))
            tests += rules[decider].tests if decider < len(rules) else ()
            outcome, draft = draft.rules.outcome(decider), draft.inner()
        return self.met(tests), outcome

    def with_new_rule(self, tests: list[Test], index: int) -> RuleList:
        """Give the row another outcome, by a rule at ``index`` that has these tests and more."""
        outcome = self.guide.new_outcome(self)
        return self.with_rule(self.guide.grown(self, tests, outcome, index), outcome, index)

    def with_rule(self, tests: Sequence[Test], outcome: Subtree, index: int) -> RuleList:
        """Insert a rule that the row passes. If the set cannot join its tests, they nest."""
        syntax = self.guide.syntax
        if (sign := syntax.only_sign(outcome)) is not None and tests:
            tests = [test for test in tests if test.truth == sign] or [Test(tests[0].subtree, sign)]
        if tests and syntax.can_join(tests, outcome):
            return self.guide.tidied(
                self.rules.spliced(index, index, Rule(tests, outcome)), self.within
            )
        leaf = self.innermost()
        return leaf.whole(leaf._with_nested(tests, outcome), upto=self)

    def _with_nested(self, tests: Sequence[Test], outcome: Subtree) -> RuleList:
        """One conditional for each test, where the row now ends."""
        guide, current = self.guide, self.rules.outcome(self.decider)
        rows, steps = self.decided(self.decider), []
        for test in tests:
            passing = guide.evidence.rows(test) & rows
            if passing != rows:
                steps.append((test, guide.outcome_for(rows ^ passing, current)))
            rows = passing
        for test, otherwise in reversed(steps):
            outcome = write(RuleList([Rule([test], outcome)], otherwise), guide.syntax)
        return self.rules.with_outcome(self.decider, outcome)

    def with_tests(self, index: int, tests: Sequence[Test]) -> RuleList:
        """Give a rule other tests."""
        outcome = self.rules.outcome(index)
        if not tests or not self.guide.syntax.can_join(tests, outcome):
            raise DoesNotApply
        changed = self.rules.spliced(index, index + 1, Rule(tests, outcome))
        return self.guide.tidied(changed, self.within)


def written_within(rules: RuleList, guide: Guide, limits: Limits, parent: Subtree) -> Subtree:
    """The list as a subtree. Past the limits, it sheds the rules that it needs least."""
    rules = guide.settled(rules)
    for _ in range(_MOST_RULES_SHED):
        child = write(rules, guide.syntax)
        if limits.allow(child, parent):
            return child
        if len(rules.rules) < 2:
            break
        index = guide.least_needed(rules)
        rules = rules.spliced(index, index + 1)
    raise TooLarge
