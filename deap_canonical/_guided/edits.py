"""The edits of a list of rules. Each gives a new list, or raises CannotSpell if it cannot."""

import math

from .._rule import CannotSpell, Test
from .._variation.grow import Rng, pick
from .bank import Bank
from .grow import Stakes, grown, pruned
from .guide import Guide
from .ledger import (
    Condition,
    Ledger,
    SampledRule,
    Subtree,
    has,
    is_same,
    passing,
    passing_all,
    useful,
)
from .sharpen import Sharpener

Rules = list[SampledRule]

_CAUTION = 8
_LONG, _SECOND_THOUGHTS = 7, 2


class Editor:
    """Edits of the list in ``ledger``. ``row`` is a sample that it gets wrong, if there is one."""

    def __init__(self, guide: Guide, ledger: Ledger, row: int | None, rng: Rng) -> None:
        self._guide, self._ledger, self._row, self._rng = guide, ledger, row, rng
        self._rules, self._bank = ledger.rules, guide.grammar.tool(Bank)
        # What a test must win is the affair of the user's fitness. So try many prices.
        self._price = rng.random() ** 2 * math.sqrt(ledger.wrong.bit_count()) / 2

    def cover(self) -> Rules:
        """Add a rule that gets the wrong sample right."""
        return self._covered([])

    def imitate(self) -> Rules:
        """The same, starting from most of another rule's tests, turned to suit the sample."""
        return self._covered(self._imitated(self._wrong_row()))

    def absorb(self) -> Rules:
        """Add a wide rule that makes few mistakes, in the hope that later ones are then idle."""
        ledger, rng = self._ledger, self._rng
        row = self._row
        if row is None or rng.random() < 0.5:
            index = self._any_rule()
            row = self._row_among(self._stakes(index).good & self._rules[index].holds)
        outcome, index = self._outcome_for(row), pick([0, self._place(row)], rng)
        good = outcome.rows & ledger.reaching[index]
        stakes = Stakes(good, good ^ ledger.reaching[index], self._price, _CAUTION)
        tests = self._imitated(row) if len(self._rules) > 1 and rng.random() < 0.5 else []
        tests = self._grown(tests, row, stakes, outcome)
        for _ in range(_SECOND_THOUGHTS if len(tests) >= _LONG else 0):
            # The first tests were chosen on the faintest evidence, and the last on few samples.
            middle = tests[len(tests) // 5 : len(tests) // 2 + 1]
            again = self._grown(middle, self._row_among(passing_all(middle, good)), stakes, outcome)
            tests = max(again, tests, key=stakes.value)
        return self._spliced(index, index, tests, outcome)

    def replace(self) -> Rules:
        """Drop a rule, and cover a sample that this leaves wrong."""
        ledger = Ledger(self.drop(), self._ledger.within)
        if not (lost := ledger.wrong & self._ledger.right):
            return ledger.rules
        editor = Editor(self._guide, ledger, self._bank.draw_row(lost, self._rng), self._rng)
        return editor.cover() if self._rng.random() < 0.5 else editor.imitate()

    def drop(self) -> Rules:
        index = self._any_rule()
        return self._rules[:index] + self._rules[index + 1 :]

    def move(self) -> Rules:
        rules = self._rules[:]
        rule = rules.pop(self._any_rule())
        rules.insert(pick(range(len(rules)), self._rng), rule)
        return rules

    def factor(self) -> Rules:
        """Let one early rule take the samples that fail a test, so later ones can drop it."""
        form, last = self._guide.form, self._any_rule()
        shared, index = pick(self._rules[last].tests, self._rng), pick(range(last + 1), self._rng)
        failing = passing(shared.negated(), self._ledger.reaching[index])
        outcome = self._guide.majority(failing)
        rules = [*self._rules[:index], form.rule([shared.negated()], outcome)]
        for rule in self._rules[index:]:
            tests = [test for test in rule.tests if not is_same(test, shared)]
            rules.append(rule if len(tests) == len(rule.tests) else form.rule(tests, rule.outcome))
            if not tests:
                break
        return useful(rules, self._ledger.within)

    def widen(self) -> Rules:
        """Drop a test. A rule that loses its only one ends the list."""
        index = self._any_rule()
        return self._with_tests(index, self._all_but_one(index)[0])

    def regrow(self) -> Rules:
        """Drop some of a rule's tests, and grow it again, given what the later rules would do."""
        index = self._rule_to_mend()
        tests = [test for test in self._rules[index].tests if self._rng.random() < 0.7]
        stakes = self._stakes(index)
        row = self._row_among(passing_all(tests, stakes.good))
        return self._with_tests(index, self._grown(tests, row, stakes, self._rules[index].outcome))

    def refit(self) -> Rules:
        """Put the best test in the place of one."""
        index = self._rule_to_mend()
        tests, stakes = self._all_but_one(index)[0], self._stakes(index)
        good, bad = passing_all(tests, stakes.good), passing_all(tests, stakes.bad)
        sign = self._guide.form.only_sign(self._rules[index].outcome)
        if best := self._bank.best(self._row_among(good), good, bad, sign, self._rng, last=True):
            tests = pruned([*tests, best], stakes)
        return self._with_tests(index, tests)

    def sharpen(self) -> Rules:
        index = self._rule_to_mend()
        tests, test = self._all_but_one(index)
        good, bad = (passing_all(tests, rows) for rows in self._stakes(index)[:2])
        sharp = self._guide.grammar.tool(Sharpener).sharpened(test, good, bad)
        return self._with_tests(index, [*tests, sharp])

    def reaim(self) -> Rules:
        """Give a rule the outcome that most of its samples want."""
        index = self._ledger.decider(self._wrong_row())
        rule = self._rules[index]
        outcome = self._guide.majority(rule.holds & self._ledger.reaching[index])
        if outcome is rule.outcome:
            raise CannotSpell
        changed = self._guide.form.rule(rule.tests, outcome)
        return [*self._rules[:index], changed, *self._rules[index + 1 :]]

    def receive(self, tests: list[Condition], outcome: Subtree) -> Rules:
        """Add a rule of another tree. One without tests is given some."""
        row = self._wrong_row()
        index = self._place(row)
        stakes = Stakes(*self._ledger.stakes(outcome, index, index), price=0)
        if not tests:
            tests = self._grown([], row, stakes, outcome)
        elif not self._guide.form.conjoins:
            tests = pruned(tests, stakes)
        return self._spliced(index, index, tests, outcome)

    def _covered(self, tests: list[Condition]) -> Rules:
        row = self._wrong_row()
        outcome, index = self._outcome_for(row), self._place(row)
        stakes = Stakes(*self._ledger.stakes(outcome, index, index), self._price)
        return self._spliced(index, index, self._grown(tests, row, stakes, outcome), outcome)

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
