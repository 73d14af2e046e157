"""The edits of a list of rules. Each gives a new list, or raises CannotSpell if it cannot."""

from .._rule import CannotSpell
from .._variation.grow import pick
from .grow import Stakes, pruned
from .ledger import (
    Condition,
    Ledger,
    Subtree,
    is_same,
    passing,
    passing_all,
    useful,
)
from .sharpen import Sharpener
from .workbench import Rules, Workbench

# To absorb others, a rule must be nearly pure: a mistake costs as much as this many right samples.
_CAUTION = 8
# A rule of this many tests is grown again from its middle ones, this often.
_LONG, _SECOND_THOUGHTS = 7, 2


class Editor(Workbench):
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
