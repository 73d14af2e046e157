"""Climb on a list with mutation's edits, while the price of a test falls."""

import contextlib
import math
import random
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._logic.given import Column as Values
from .._logic.logic import Logic, grammar_of
from .._rules.rule_list import RuleList
from .._rules.syntax import Syntax
from .._variation.aimed import Aimed
from .._variation.draft import DoesNotApply
from .._variation.goals import Floats
from .._variation.mutation import edited
from ._language import Label, Language
from ._losses import Errors, LogLoss, Shares
from ._model import Rows, carried_over
from ._sample import Sample
from ._teacher import FEW_ROWS, Teacher, can_teach

# Factors in the price of a test: on labels, on a teacher's answers, and in errors.
_PRICE, _TAUGHT_PRICE, _ERRORS_PRICE = 0.15, 0.024, 0.1
# Lest a nearly perfect list grow for the sake of single rows, this share of the loss always counts.
_FLOOR = 0.04
# The stages of a climb, as multiples of the price.
_STAGES = (3, 1.7, 1, 0.6, 1)
_PATIENCE, _MOST_STEPS = 120, 10_000

# The price of a test in a list of some loss.
Price = Callable[[float], float]


class Budget(NamedTuple):
    """``tell`` hears each stage's name, and the tests of its best list."""

    max_tests: int
    deadline: float
    rng: random.Random
    tell: Callable[[str, int], None]


class Climb:
    """A list costs its loss, plus a price for each test.

    ``best`` holds, for each number of tests, the list with the least loss, and that loss.
    """

    def __init__(self, goal: Shares, price: Price, budget: Budget) -> None:
        self.goal, self._price, self._budget = goal, price, budget
        self._guide = goal.syntax.grammar.tool(Aimed, goal)
        self.best: dict[int, tuple[RuleList, float]] = {}
        self._offer(RuleList([], goal.best_outcome(goal.evidence.everything)), 1)

    def run(self, name: str, stages: Iterable[float], after: "Climb | None" = None) -> None:
        """It can start from the lists of an earlier climb."""
        for rules, _ in after.best.values() if after else ():
            self._offer(carried_over(rules, self.goal.syntax.grammar), 1)
        for multiple in stages:
            if time.monotonic() < self._budget.deadline or len(self.best) == 1:
                self._run_stage(multiple)
        self._budget.tell(name, self.chosen_size())

    def chosen_size(self, multiple: float = 1) -> int:
        return min(self.best, key=lambda size: self._cost(self.best[size][1], size * multiple))

    def chosen(self, multiple: float = 1) -> RuleList:
        return self.goal.refitted(self.best[self.chosen_size(multiple)][0])

    def front(self) -> tuple[list[RuleList], int]:
        """Ever longer lists with ever less loss, and the place of the chosen one."""
        sizes: list[int] = []
        for size in sorted(self.best):
            if not sizes or self.best[size][1] < self.best[sizes[-1]][1]:
                sizes.append(size)
        chosen = sum(size <= self.chosen_size() for size in sizes) - 1
        return [self.best[size][0] for size in sizes], chosen

    def _run_stage(self, multiple: float) -> None:
        """Climb until the cost has hardly fallen for a while."""
        rules, found = self.chosen(multiple), 0
        lowest = self._offer(rules, multiple)
        for step in range(_MOST_STEPS):
            with contextlib.suppress(DoesNotApply):
                child = edited(rules, self._guide, self._budget.rng)
                if (cost := self._offer(child, multiple)) <= lowest:
                    found = step if cost < lowest - self._price(cost) / 20 else found
                    rules, lowest = self.goal.refitted(child), cost
            if step - found > _PATIENCE or time.monotonic() > self._budget.deadline:
                return

    def _offer(self, rules: RuleList, multiple: float) -> float:
        """The cost of a list, which is kept if it is the best of its size."""
        size = sum([len(rule.tests) for rule in rules.rules])
        if size > self._budget.max_tests:
            return math.inf
        loss = self.goal.least_total(rules)
        if size not in self.best or loss < self.best[size][1]:
            self.best[size] = rules, loss
        return self._cost(loss, size * multiple)

    def _cost(self, loss: float, tests: float) -> float:
        return loss + tests * self._price(loss)


def search(
    language: Language, real: Sample, costs: Floats | None, budget: Budget
) -> tuple[list[RuleList], int]:
    """The front of lists for the classes' shares or, given the ``costs`` of errors, for labels."""
    floor = _FLOOR * float(real.losses(real.shares).sum())
    sample, climb = real, Climb(LogLoss(_syntax(language, real), real), _evidence(real), budget)
    climb.run("on the labels", _STAGES)
    if can_teach(real) and time.monotonic() < budget.deadline:
        known = partial(_shares_by, carried_over(climb.chosen(), language.grammar), language)
        teacher = Teacher(real, known, budget.rng.getrandbits(31))
        if teacher.trust:
            # Answers have little noise, so tests are cheap. Many rows would buy too many.
            price = _TAUGHT_PRICE * (floor + teacher.loss) / real.weights.sum() ** 0.25
            sample, on_labels = teacher.lessons(), climb
            climb = Climb(Shares(_syntax(language, sample), sample), lambda _: price, budget)
            climb.run("on the forests' answers", _STAGES, after=on_labels)
    if costs is None:
        return climb.front()
    # The shares have shown how many tests the evidence bears. No cost of an error adds to that.
    for_labels = Climb(
        Errors(climb.goal.syntax, sample, costs),
        lambda loss: _ERRORS_PRICE * math.sqrt(loss + floor / 2),
        budget._replace(max_tests=climb.chosen_size()),
    )
    for_labels.run("for fewer errors", _STAGES[-3:], after=climb)
    return for_labels.front()


def _syntax(language: Language, sample: Sample) -> Syntax:
    return grammar_of(Logic(language.pset, samples=sample.frame())).tool(Syntax, Label)


def _evidence(real: Sample) -> Price:
    """In log-loss, a test must win what the luckiest of all tests would win by chance.

    On a large table it must win more, or the list would grow with the rows. On a handful of rows
    it needs less, or no rule could ever be learnt from them.
    """
    luck = math.log(2 * sum(min(len(pd.unique(values)), 32) for values in real.values))
    share = min(len(real.weights) / FEW_ROWS, 1) ** 2
    return lambda loss: share * (luck + _PRICE * math.sqrt(loss))


def _shares_by(rules: RuleList, language: Language, values: list[Values]) -> Floats:
    rows = Rows(language, len(values[0]), dict(zip(language.columns, values)).__getitem__)
    shares = np.array([outcome[0].value for outcome in rules.outcomes()])
    return (shares / shares.sum(axis=1, keepdims=True))[rows.deciders(rules)]
