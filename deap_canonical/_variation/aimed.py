"""The guide that knows a goal: it draws a row by its loss, and grows tests by what is at stake."""

import math
from collections import Counter
from typing import Any

import numpy as np

from .._logic.comparisons import LESS
from .._logic.gates import XOR
from .._logic.grammar import Grammar
from .._logic.inputs import unpack
from .._logic.parts import OPAQUE, Part, Subtree
from .._rules.rule_list import RuleList, Test
from .bank import Bank
from .chance import Rng, draw_row
from .cuts import as_numbers, constant_between
from .draft import DoesNotApply, Draft, Guide
from .goals import Goal
from .stakes import Stakes

_MOST_TESTS = 24
# Where the set can say what the bank's tests cannot, such as x + y < 1, blind edits find it.
_BLIND_SHARE = 0.25
# To absorb others, a rule must be nearly pure: a loss counts this many times.
_CAUTION = 8
# A rule of this many tests is grown again from its middle ones, this often.
_LONG, _SECOND_THOUGHTS = 7, 2


class Aimed(Guide):
    def __init__(self, grammar: Grammar, goal: Goal[Any]) -> None:
        self.goal, self.syntax, self.evidence = goal, goal.syntax, goal.evidence
        self.situations, self._bank = Counter(goal=1), Bank(goal.syntax, goal.evidence)
        self.blind_share = _BLIND_SHARE * any(map(self._says_more, grammar.primitives))

    def _says_more(self, part: Part) -> bool:
        """Whether a primitive has uses that the bank is unlikely to hold."""
        if part.role != OPAQUE:
            return part.role == XOR
        node = part.node
        is_simple = node.arity == 1 or bool(part.meaning and part.meaning.written_comparison)
        return not is_simple or not self.syntax.can_test_with(part) or node.ret is node.args[0]

    def draw_row(self, rules: RuleList, within: int, rng: Rng) -> int:
        return self.goal.draw_row(self.goal.losses_from(rules)[0], within, rng)

    def new_outcome(self, draft: Draft) -> Subtree:
        goal, outcome = self.goal, self._outcome_for_row(draft)
        if not goal.better(goal.loss(outcome), goal.losses_from(draft.rules)[0]) >> draft.row & 1:
            raise DoesNotApply
        return outcome

    def _outcome_for_row(self, draft: Draft) -> Subtree:
        outcome = self.goal.outcome_for(draft.row, draft.outcome(), draft.rng)
        if not outcome:
            raise DoesNotApply
        return outcome

    def refitted(self, draft: Draft) -> Subtree:
        return self.goal.best_outcome(draft.decided(draft.decider))

    def outcome_for(self, rows: int, current: Subtree) -> Subtree:
        return self.goal.best_outcome(rows)

    def lacking(self, one: RuleList, two: RuleList) -> tuple[int, int]:
        first, second = self.goal.losses_from(one)[0], self.goal.losses_from(two)[0]
        return self.goal.better(second, first), self.goal.better(first, second)

    def adopted(self, draft: Draft, tests: list[Test], outcome: Subtree) -> RuleList:
        index = draft.place()
        tests = self._pruned(tests, self._stakes(draft, outcome, index), price=0)
        return draft.with_rule(tests or self.grown(draft, [], outcome, index), outcome, index)

    def grown(self, draft: Draft, tests: list[Test], outcome: Subtree, index: int) -> list[Test]:
        stakes = self._stakes(draft, outcome, index)
        return self._grown(tests, draft.row, stakes, outcome, self._price(draft), draft.rng)

    def regrown(self, draft: Draft, index: int, tests: list[Test]) -> list[Test]:
        """These tests and more, for a rule of the list, given what the later rules would do."""
        outcome = draft.rules.outcome(index)
        stakes = self.stakes_in(draft.rules, index, draft.within)
        row = _row_among(self.evidence.passing(tests, stakes.good), draft.rng)
        return self._grown(tests, row, stakes, outcome, self._price(draft), draft.rng)

    def at_stake_in(self, draft: Draft, index: int) -> Draft:
        """The draft, for a row that gains by one of its rules."""
        stakes = self.stakes_in(draft.rules, index, draft.within)
        row = _row_among(stakes.good & draft.decided(index), draft.rng)
        return Draft(draft.rules, self, draft.within, draft.rng, row)

    def pure_rule(self, draft: Draft, index: int) -> tuple[list[Test], Subtree]:
        """A rule around the row that takes all that it can at ``index``, and harms hardly any."""
        goal, rng, price = self.goal, draft.rng, self._price(draft)
        outcome = self._outcome_for_row(draft)
        stakes = goal.purity(outcome, goal.losses_from(draft.rules)[index], draft.reaching(index))

        def value(tests: list[Test]) -> float:
            rows = self.evidence.passing(tests, self.evidence.everything)
            return stakes.gain(rows, _CAUTION) - price * len(tests)

        tests = self._grown([], draft.row, stakes, outcome, price, rng, _CAUTION)
        for _ in range(_SECOND_THOUGHTS if len(tests) >= _LONG else 0):
            # The first tests were chosen on the faintest evidence, and the last on few rows.
            middle = tests[len(tests) // 5 : len(tests) // 2 + 1]
            row = _row_among(self.evidence.passing(middle, stakes.good), rng)
            again = self._grown(middle, row, stakes, outcome, price, rng, _CAUTION)
            tests = max(again, tests, key=value)
        return tests, outcome

    def stakes_in(self, rules: RuleList, index: int, within: int) -> Stakes:
        """What the rows that reach a rule gain by its outcome, over that of the later rules."""
        later, reaching = (
            self.goal.losses_from(rules)[index + 1],
            self.evidence.reaching(rules, index, within),
        )
        return self.goal.stakes(self.goal.loss(rules.outcome(index)), later, reaching)

    def sharpened(self, stakes: Stakes, others: list[Test], test: Test) -> Test:
        """The same comparison, with the constant by which a rule with these stakes gains most."""
        stakes = stakes.among(self.evidence.passing(others, self.evidence.everything))
        for comparer in self._bank.comparers:
            operand, _ = comparer.match(test.subtree, 0) or ((), 0)
            if operand and comparer.orders:
                break
        else:
            raise DoesNotApply
        numbers = as_numbers(self._bank.values(operand))
        if numbers is None:
            raise DoesNotApply
        at_stake = unpack(stakes.good | stakes.bad, len(numbers)) & np.isfinite(numbers)
        values, places = np.unique(numbers[at_stake], return_inverse=True)
        if len(values) < 2:
            raise DoesNotApply
        won_below = np.bincount(places, stakes.column(len(numbers))[at_stake]).cumsum()[:-1]
        keeps_low = bool(comparer.relation & LESS) == test.truth
        best = won_below.argmax() if keeps_low else won_below.argmin()
        constant = constant_between(float(values[best]), float(values[best + 1]), comparer)
        return Test(comparer.test(operand, constant, self.syntax.grammar), test.truth)

    def tidied(self, rules: RuleList, within: int) -> RuleList:
        """Without the rules by which no row gains."""
        goal, evidence = self.goal, self.evidence
        kept, later = [], goal.loss(rules.default)
        for rule, rows in zip(rules.rules[::-1], evidence.decided(rules, within)[-2::-1]):
            loss = goal.loss(rule.outcome)
            if rows and goal.better(loss, later) & rows:
                kept.append(rule)
                later = goal.merged(evidence.applying(rule), loss, later)
        return RuleList(kept[::-1], rules.default)

    def least_needed(self, rules: RuleList) -> int:
        goal, losses = self.goal, self.goal.losses_from(rules)
        decided = self.evidence.decided(rules, self.evidence.everything)

        def worth(index: int) -> float:
            return goal.stakes(losses[index], losses[index + 1], decided[index]).gain(
                decided[index]
            )

        return min(range(len(rules.rules)), key=worth)

    def _stakes(self, draft: Draft, outcome: Subtree, index: int) -> Stakes:
        """For a new rule with this outcome."""
        later = self.goal.losses_from(draft.rules)[index]
        return self.goal.stakes(self.goal.loss(outcome), later, draft.reaching(index))

    def _price(self, draft: Draft) -> float:
        """What a test must win is the affair of the user's fitness. So try many prices."""
        return draft.rng.random() ** 2 * self.goal.spread(self.goal.losses_from(draft.rules)[0]) / 2

    def _grown(
        self,
        tests: list[Test],
        row: int,
        stakes: Stakes,
        outcome: Subtree,
        price: float,
        rng: Rng,
        caution: float = 1,
    ) -> list[Test]:
        """The tests and more that the row passes, as far as they pay, but at least one."""
        sign = self.syntax.only_sign(outcome)
        tests = [test for test in tests if sign in (None, test.truth)]
        left = stakes.among(self.evidence.passing(tests, self.evidence.everything))
        best_length, best_value = 0, -math.inf
        while True:
            at_most = left.sum(left.good) - price * len(tests)
            value = at_most - caution * left.sum(left.bad)
            if tests and value > best_value:
                best_length, best_value = len(tests), value
            is_done = not left.bad or at_most - price <= best_value or len(tests) >= _MOST_TESTS
            if is_done or not (test := self._bank.best(row, left, sign, rng)):
                return self._pruned(tests[:best_length], stakes, price, caution)
            tests.append(test)
            left = left.among(self.evidence.rows(test))

    def _pruned(
        self, tests: list[Test], stakes: Stakes, price: float, caution: float = 1
    ) -> list[Test]:
        """The tests that pay, given the others, or else the last one."""
        masks = [self.evidence.rows(test) for test in tests]
        passing_kept = stakes.good | stakes.bad
        # For each test, the rows at stake that pass all the later ones.
        passing_later = [passing_kept]
        for mask in masks[:0:-1]:
            passing_later.append(passing_later[-1] & mask)
        kept = []
        for test, mask, rows in zip(tests, masks, reversed(passing_later)):
            rows &= passing_kept
            if -stakes.gain(rows ^ (rows & mask), caution) > price:
                kept.append(test)
                passing_kept &= mask
        return kept or tests[-1:]


def _row_among(rows: int, rng: Rng) -> int:
    if not rows:
        raise DoesNotApply
    return draw_row(rows, rng)
