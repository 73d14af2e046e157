"""Climb on a list with mutation's edits, while the price of a test falls."""

import contextlib
import math
import random
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd
from deap import gp

from .._logic.logic import Logic, grammar_of
from .._rules.rule_list import RuleList
from .._rules.syntax import Syntax
from .._variation.aimed import Aimed
from .._variation.draft import DoesNotApply
from .._variation.goals import Floats
from .._variation.mutation import edited
from ._language import Label
from ._losses import Errors, Shares
from ._model import carried_over
from ._sample import Sample
from ._teacher import Teacher, can_teach

# The price of a test on real labels, on a teacher's answers, and in errors.
_PRICE, _TAUGHT_PRICE, _ERRORS_PRICE = 0.125, 0.012, 0.05
# Lest a nearly perfect list grow for the sake of single rows, this share of the loss always counts.
_FLOOR = 0.04
# The stages of a climb, as multiples of the price.
_PILOT, _STAGES = (3, 1), (4, 2, 1, 0.6, 1)
# An exact list explains this many times what its choice of tests could.
_MARGIN = 6
_PATIENCE, _MOST_STEPS = 120, 10_000


class Budget(NamedTuple):
    """``tell`` hears each stage's name, and the tests of its best list."""

    max_tests: int
    deadline: float
    rng: random.Random
    tell: Callable[[str, int], None]


class Climb:
    """A list costs the square root of its loss and the ``noise``, plus a price for each test.

    So a test must win more where more is lost, and chance could explain a gain. ``best`` holds, for
    each number of tests, the list with the least loss, and that loss.
    """

    def __init__(self, goal: Shares, noise: float, price: float, budget: Budget) -> None:
        self._goal, self._noise, self._price, self._budget = goal, noise, price, budget
        self._guide = goal.syntax.grammar.tool(Aimed, goal)
        self.best: dict[int, tuple[RuleList, float]] = {}
        self._offer(RuleList([], goal.best_outcome(goal.evidence.everything)), price)

    def start_from(self, other: "Climb") -> None:
        for rules, _ in other.best.values():
            self._offer(carried_over(rules, self._goal.syntax.grammar), self._price)

    def run(self, name: str, stages: Iterable[float]) -> None:
        for multiple in stages:
            if time.monotonic() < self._budget.deadline or len(self.best) == 1:
                self._run_stage(multiple * self._price)
                self._budget.tell(name, self.chosen_size())

    def chosen_size(self, price: float | None = None) -> int:
        price = price or self._price
        return min(self.best, key=lambda size: self._cost(self.best[size][1], size, price))

    def front(self) -> tuple[list[RuleList], int]:
        """Ever longer lists with ever less loss, and the place of the chosen one."""
        sizes: list[int] = []
        for size in sorted(self.best):
            if not sizes or self.best[size][1] < self.best[sizes[-1]][1]:
                sizes.append(size)
        return [self.best[size][0] for size in sizes], sizes.index(self.chosen_size())

    def _run_stage(self, price: float) -> None:
        """Climb until the cost has not fallen for a while."""
        size, goal, found = self.chosen_size(price), self._goal, 0
        rules, lowest = (
            goal.refitted(self.best[size][0]),
            self._cost(self.best[size][1], size, price),
        )
        for step in range(_MOST_STEPS):
            with contextlib.suppress(DoesNotApply):
                child = edited(rules, self._guide, self._budget.rng)
                if (cost := self._offer(child, price)) <= lowest:
                    found = step if cost < lowest - price / 20 else found
                    rules, lowest = goal.refitted(child), cost
            if step - found > _PATIENCE or time.monotonic() > self._budget.deadline:
                return

    def _offer(self, rules: RuleList, price: float) -> float:
        """The cost of a list, which is kept if it is the best of its size."""
        size = sum([len(rule.tests) for rule in rules.rules])
        if size > self._budget.max_tests:
            return math.inf
        loss = self._goal.least_total(rules)
        if size not in self.best or loss < self.best[size][1]:
            self.best[size] = rules, loss
        return self._cost(loss, size, price)

    def _cost(self, loss: float, size: int, price: float) -> float:
        return math.sqrt(loss + self._noise) + price * size


def search(
    pset: gp.PrimitiveSetTyped, real: Sample, costs: Floats | None, budget: Budget
) -> tuple[list[RuleList], int]:
    """The front of lists for the classes' shares or, given the ``costs`` of errors, for labels."""

    def syntax_on(sample: Sample) -> Syntax:
        return grammar_of(Logic(pset, samples=sample.frame())).tool(Syntax, Label)

    sample, syntax = real, syntax_on(real)
    noise = floor = _FLOOR * float(real.losses(real.shares).sum())
    climb = Climb(Shares(syntax, real), floor, _PRICE, budget)
    climb.run("on the labels", _PILOT)
    if can_teach(real) and time.monotonic() < budget.deadline:
        teacher = Teacher(real, budget.rng.getrandbits(31))
        if not _is_exact(climb, teacher, real):
            sample, pilot, noise = teacher.lessons(), climb, floor + teacher.loss
            syntax = syntax_on(sample)
            # Answers have little noise, so tests are cheap. Many rows would buy too many.
            rows = float(real.weights.sum())
            price = _TAUGHT_PRICE * math.sqrt(noise / rows) * rows**0.25
            climb = Climb(Shares(syntax, sample), noise, price, budget)
            climb.start_from(pilot)
    climb.run("on the labels" if sample is real else "on a forest's answers", _STAGES)
    if costs is None:
        return climb.front()
    # The shares have shown how many tests the evidence bears. No cost of an error adds to that.
    budget = budget._replace(max_tests=climb.chosen_size())
    price = _PRICE if sample is real else _ERRORS_PRICE
    for_labels = Climb(Errors(syntax, sample, costs), floor / 2, price, budget)
    for_labels.start_from(climb)
    for_labels.run("for fewer errors", _STAGES[-3:])
    return for_labels.front()


def _is_exact(pilot: Climb, teacher: Teacher, real: Sample) -> bool:
    """Whether a list beats the forests, and explains far more than its choice of tests could.

    Such a table follows exact rules, which the forests would only blur.
    """
    choices = 2 * sum(min(len(pd.unique(values)), 32) for values in real.values)
    whole = pilot.best[0][1]
    return any(
        whole * math.log(whole / (loss + whole / 100)) > _MARGIN * size * math.log(choices)
        for size, (_, loss) in pilot.best.items()
        if size and loss <= teacher.loss / 2 + whole / 1000
    )
