"""The steps that edits share: choose a rule, a sample or a place, and put a rule there."""

import math

from .._rule import CannotSpell, Test
from .._variation.grow import Rng, pick
from .bank import Bank
from .grow import Stakes, grown
from .guide import Guide
from .ledger import Condition, Ledger, SampledRule, Subtree, has, passing, passing_all, useful

Rules = list[SampledRule]


class Workbench:
    """Holds the list in ``ledger``. ``row`` is a sample that it gets wrong, if there is one."""

    def __init__(self, guide: Guide, ledger: Ledger, row: int | None, rng: Rng) -> None:
        self._guide, self._ledger, self._row, self._rng = guide, ledger, row, rng
        self._rules, self._bank = ledger.rules, guide.grammar.tool(Bank)
        # What a test must win is the affair of the user's fitness. So try many prices.
        self._price = rng.random() ** 2 * math.sqrt(ledger.wrong.bit_count()) / 2

    def _outcome_for(self, row: int) -> Subtree:
        outcomes = [outcome for outcome in self._guide.outcomes if has(outcome.rows, row)]
        if not outcomes:
            raise CannotSpell
        return pick(outcomes, self._rng)

    def _imitated(self, row: int) -> list[Condition]:
        """Most of one rule's tests, or a few of all the list's, turned so that the row passes."""
        rng, rules = self._rng, self._rules
        if rng.random() < 0.5:
            tests = [
                pick(rules[self._any_rule()].tests, rng) for _ in range(pick((1, 2, 3, 4), rng))
            ]
        else:
            model = rules[self._ledger.decider(row)]
            if not model.tests or rng.random() < 0.5:
                model = rules[self._any_rule()]
            tests = [test for test in model.tests if rng.random() < 0.8]
        return [Test(test.code, has(test.code.rows, row), test.key) for test in tests]

    def _grown(
        self, tests: list[Condition], row: int, stakes: Stakes, outcome: Subtree
    ) -> list[Condition]:
        sign = self._guide.form.only_sign(outcome)
        tests = [test for test in tests if sign in (None, test.truth)]
        return grown(tests, row, stakes, self._bank, sign, self._rng)

    def _with_tests(self, index: int, tests: list[Condition]) -> Rules:
        return self._spliced(index, index + 1, tests, self._rules[index].outcome)

    def _spliced(self, start: int, stop: int, tests: list[Condition], outcome: Subtree) -> Rules:
        form, rules = self._guide.form, self._rules
        if not tests:
            return [*rules[:start], form.rule([], outcome)]
        while not form.conjoins and len(tests) > 1:
            *tests, inner = tests
            others = passing(inner.negated(), passing_all(tests, self._ledger.reaching[start]))
            nested = [form.rule([inner], outcome), form.rule([], self._guide.majority(others))]
            outcome = self._guide.outcome(form.write(nested))
        return useful(
            [*rules[:start], form.rule(tests, outcome), *rules[stop:]], self._ledger.within
        )

    def _wrong_row(self) -> int:
        if self._row is None:
            raise CannotSpell
        return self._row

    def _row_among(self, rows: int) -> int:
        if not rows:
            raise CannotSpell
        return self._bank.draw_row(rows, self._rng)

    def _place(self, row: int) -> int:
        """Where a new rule may go: at or before the one that decides a sample."""
        decider = self._ledger.decider(row)
        is_near = not self._guide.form.conjoins or self._rng.random() < 0.5
        return decider if is_near else pick(range(decider + 1), self._rng)

    def _any_rule(self) -> int:
        if len(self._rules) == 1:
            raise CannotSpell
        return pick(range(len(self._rules) - 1), self._rng)

    def _rule_to_mend(self) -> int:
        """Often the rule that gets the sample wrong."""
        if self._row is not None and self._rng.random() < 0.5:
            index = self._ledger.decider(self._row)
            if self._rules[index].tests:
                return index
        return self._any_rule()

    def _all_but_one(self, index: int) -> tuple[list[Condition], Condition]:
        tests = self._rules[index].tests[:]
        return tests, tests.pop(pick(range(len(tests)), self._rng))

    def _stakes(self, index: int) -> Stakes:
        outcome = self._rules[index].outcome
        return Stakes(*self._ledger.stakes(outcome, index, index + 1), self._price)
