"""Climb on a list with mutation's edits, while the price of its size falls."""

import contextlib
import math
import random
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .._logic.logic import Logic, grammar_of
from .._rules.rule_list import RuleList
from .._rules.syntax import Syntax
from .._variation.aimed import Aimed
from .._variation.draft import DoesNotApply
from .._variation.mutation import edited
from ._language import Language
from ._model import carried_over
from ._sample import Sample

_MOST_STEPS = 10_000

# The price of a test, or of a term, in a list of some loss.
Price = Callable[[float], float]


class Budget(NamedTuple):
    """``tell`` hears each stage's name, and the size of its best list."""

    max_size: int
    deadline: float
    rng: random.Random
    tell: Callable[[str, int], None]


class Judged(NamedTuple):
    """A list, its mentions of a column, and its loss with the best outcomes."""

    rules: RuleList
    size: int
    loss: float


class Climb:
    """A list costs its loss, plus a price for its size. The guide's goal has it ``judged``.

    ``best`` holds, for each size, the list with the least loss, and that loss.
    """

    def __init__(self, guide: Aimed, price: Price, budget: Budget, patience: int) -> None:
        self.goal: Any = guide.goal
        self._guide, self._price, self._budget, self._patience = guide, price, budget, patience
        self.best: dict[int, tuple[RuleList, float]] = {}
        self.offer(RuleList([], self.goal.best_outcome(self.goal.evidence.everything)), 1)

    def run(self, name: str, stages: Iterable[float], after: "Climb | None" = None) -> None:
        """It can start from the lists of an earlier climb."""
        for rules, _ in after.best.values() if after else ():
            self.offer(carried_over(rules, self.goal.syntax.grammar), 1)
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
        (rules, lowest), found = self.offer(self.chosen(multiple), multiple), 0
        for step in range(_MOST_STEPS):
            with contextlib.suppress(DoesNotApply):
                child, cost = self.offer(edited(rules, self._guide, self._budget.rng), multiple)
                if cost <= lowest:
                    found = step if cost < lowest - self._price(cost) / 20 else found
                    rules, lowest = self.goal.refitted(child), cost
            if step - found > self._patience or time.monotonic() > self._budget.deadline:
                return

    def offer(self, rules: RuleList, multiple: float) -> tuple[RuleList, float]:
        """The list as it was judged, and its cost. It is kept if it is the best of its size."""
        rules, size, loss = self.goal.judged(rules, multiple, self._budget.max_size)
        if size > self._budget.max_size:
            return rules, math.inf
        if size not in self.best or loss < self.best[size][1]:
            self.best[size] = rules, loss
        return rules, self._cost(loss, size * multiple)

    def _cost(self, loss: float, size: float) -> float:
        return loss + size * self._price(loss)


def syntax_on(language: Language, sample: Sample) -> Syntax:
    return grammar_of(Logic(language.pset, samples=sample.frame())).tool(Syntax, language.pset.ret)
