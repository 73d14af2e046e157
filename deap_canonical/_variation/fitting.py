"""The guide that follows residuals: it fits each rule's formula, and keeps only what pays."""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from .._logic.grammar import Grammar
from .._logic.parts import Subtree
from .._rules.evidence import CannotRun
from .._rules.read import read
from .._rules.rule_list import CannotSpell, Rule, RuleList, Test
from .._rules.write import write
from .aimed import Aimed
from .chance import pick
from .draft import DoesNotApply, Draft
from .formulas import Formulas, price_of

# In twice the log-likelihood, as for terms.
_TEST_PRICE = 35
_FEW_ROWS = 12
# How often a formula is fitted afresh, from a few of the set's functions.
_AFRESH = 0.3
# How often a new rule's outcome is only the old one, moved.
_MOVED = 0.3


class _Judged(NamedTuple):
    """A list with fitted formulas, their loss, and the price of its tests and terms."""

    rules: RuleList
    loss: float
    price: float


class Fitting(Aimed):
    """Each child is ``settled``: an edit seldom pays before the rest of the list is refitted."""

    goal: Formulas

    def __init__(self, grammar: Grammar, goal: Formulas) -> None:
        super().__init__(grammar, goal)
        self.blind_share, has_rules = 0, int(self.syntax.has_rules)
        self.situations = Counter(goal=has_rules, regimes=has_rules, formulas=1)

    def read(self, subtree: Subtree) -> RuleList:
        """A tree whose tests fail on a sample is no start."""
        rules = read(subtree, self.syntax)
        try:
            self.goal.losses_from(rules)
        except CannotRun:
            return RuleList([], self.goal.best_outcome(self.evidence.everything))
        return rules

    def refitted(self, draft: Draft) -> Subtree:
        """With new terms on offer. Half the time a term must go, or a search could not move on."""
        start, rng = self._terms(draft.outcome()), draft.rng
        if rng.random() < _AFRESH:
            offered = self.goal.terms.of_few_functions(rng)
            return self._formula(draft.decided(draft.decider), [], offered)
        offered = self._offered(draft, start)
        if start and rng.random() < 0.5:
            banned = pick(start, rng)
            offered = [term for term in start + offered if term != banned]
            start = [term for term in start if term != banned] if rng.random() < 0.7 else []
        return self._formula(draft.decided(draft.decider), start, offered)

    def adopted(self, draft: Draft, tests: list[Test], outcome: Subtree) -> RuleList:
        """A formula without tests lends its terms."""
        if tests:
            return super().adopted(draft, tests, outcome)
        leaf = draft.innermost()
        terms = list(dict.fromkeys(self._terms(leaf.outcome()) + self._terms(outcome)))
        merged = self._formula(leaf.decided(leaf.decider), terms, [])
        return draft.with_rule([], merged, draft.decider)

    def settled(self, rules: RuleList) -> RuleList:
        """With its borders and formulas fitted in turn, and without what does not pay."""
        everything = self.evidence.everything
        refitted = partial(self._refitted, within=everything, offered=self._all_terms(rules))
        best = refitted(rules)
        if rules.rules:
            best = refitted(self._sharpened(best.rules, everything))
        while True:
            shorter = map(refitted, self._shorter(best.rules))
            better = next((each for each in shorter if self._cost(each) <= self._cost(best)), None)
            if not better:
                return best.rules
            best = better

    def _outcome_for_row(self, draft: Draft) -> Subtree:
        """Often a formula that is fitted to some of the row's neighbours."""
        leaf, rng = draft.innermost(), draft.rng
        if rng.random() < _MOVED:
            return super()._outcome_for_row(draft)
        near = leaf.decided(leaf.decider)
        for _ in range(pick((1, 2, 3), rng)):
            nearer = near & self._bank.any_side(draft.row, rng)
            near = nearer if nearer.bit_count() >= _FEW_ROWS else near
        return self._formula(near, [], self._offered(draft, self._terms(leaf.outcome())))

    def _offered(self, draft: Draft, in_use: list[Subtree]) -> list[Subtree]:
        return self._all_terms(draft.rules) + self.goal.terms.offered(in_use, draft.rng)

    def _terms(self, outcome: Subtree) -> list[Subtree]:
        return list(self.goal.sum_of(outcome).terms)

    def _all_terms(self, rules: RuleList) -> list[Subtree]:
        """What serves one rule may serve another."""
        leaves = [
            leaf for each in rules.outcomes() for leaf in self.evidence.results(each, self.syntax)
        ]
        return list(dict.fromkeys(term for leaf in leaves for term in self._terms(leaf)))

    def _formula(self, rows: int, start: list[Subtree], offered: list[Subtree]) -> Subtree:
        return self.goal.fitted(rows, start, offered).outcome

    def _cost(self, judged: _Judged) -> float:
        return self.evidence.count * math.log(judged.loss + self.goal.exact_loss) + judged.price

    def _refitted(self, rules: RuleList, within: int, offered: list[Subtree]) -> _Judged:
        """With each outcome fitted anew from its own terms, and those offered."""
        last = read(rules.default, self.syntax)
        rules = RuleList(rules.rules + last.rules, last.default)
        outcomes, loss, price = [], 0.0, _TEST_PRICE * float(len([*rules.tests()]))
        for outcome, rows in zip(rules.outcomes(), self.evidence.decided(rules, within)):
            if (inner := read(outcome, self.syntax)).rules:
                nested = self._refitted(inner, rows, offered)
                outcomes.append(write(nested.rules, self.syntax))
                loss, price = loss + nested.loss, price + nested.price
            else:
                formula = self.goal.fitted(rows, self._terms(outcome), offered)
                outcomes.append(formula.outcome)
                loss += formula.loss if rows else 0
                price += sum(map(price_of, formula.terms))
        return _Judged(rules.with_outcomes(outcomes), loss, price)

    def _sharpened(self, rules: RuleList, within: int) -> RuleList:
        for index in range(len(rules.rules)):
            tests, outcome = list(rules.rules[index].tests), rules.outcome(index)
            stakes = self.stakes_in(rules, index, within)
            for place, test in enumerate(tests):
                with contextlib.suppress(DoesNotApply):
                    tests[place] = self.sharpened(stakes, tests[:place] + tests[place + 1 :], test)
            inner = read(outcome, self.syntax)
            if inner.rules:
                rows = self.evidence.passing(tests, self.evidence.reaching(rules, index, within))
                outcome = write(self._sharpened(inner, rows), self.syntax)
            rules = rules.spliced(index, index + 1, Rule(tests, outcome))
        return rules

    def _shorter(self, rules: RuleList) -> Iterator[RuleList]:
        """Each way to do without one rule or one test."""
        for index, rule in enumerate(rules.rules):
            yield rules.spliced(index, index + 1)
            for place in range(len(rule.tests)):
                if tests := [*rule.tests[:place], *rule.tests[place + 1 :]]:
                    yield rules.spliced(index, index + 1, Rule(tests, rule.outcome))
                else:
                    yield RuleList(rules.rules[:index], rule.outcome)
            for inner in self._shorter(read(rule.outcome, self.syntax)):
                with contextlib.suppress(CannotSpell):
                    yield rules.with_outcome(index, write(inner, self.syntax))
