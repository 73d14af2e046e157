"""Climb on a list with mutation's edits, while the price of a test falls."""

import contextlib
import math
import random
import time
from collections.abc import Callable

import numpy as np
from deap import gp

from .._logic.logic import Logic, grammar_of
from .._rules.rule_list import RuleList
from .._variation.aimed import Aimed
from .._variation.draft import DoesNotApply
from .._variation.goals import goal_of
from .._variation.mutation import edited
from ._language import Label
from ._model import carried_over
from ._sample import Sample

PRICE = 0.125
# Lest a nearly perfect list grow for the sake of single rows, this share always counts as wrong.
_FLOOR = 0.02
# The stages of a search, as multiples of the price.
_PILOT, _STAGES = (3, 1), (4, 2, 1.4, 1, 0.7, 1)
_PATIENCE = 250
_MOST_STEPS = 20_000
# The blur of a table of 300 rows, of which a list gets a fifth wrong.
_BLUR = 0.055

# Hears the share of the stages that are done, and the best list's tests and accuracy.
Progress = Callable[[float, int, float], None]


class Scorer:
    """The cost of a list is the square root of its errors, plus a price for each test.

    So a test must win more rows where more are wrong, and chance could explain a gain.
    """

    def __init__(self, pset: gp.PrimitiveSetTyped, sample: Sample) -> None:
        labels = np.fromiter((node.value for node in pset.terminals[Label]), object)
        self.logic = Logic(pset, samples=sample.frame(), wanted=labels[sample.labels])
        self.rows, self._copies = len(sample.labels), sample.copies

    def cost(self, errors: float, tests: int, price: float = PRICE) -> float:
        return math.sqrt((errors + _FLOOR * self.rows) / self._copies) + price * tests


class Search:
    """``best`` holds, for each number of tests, the list with the fewest errors, and those."""

    def __init__(self, scorer: Scorer, max_tests: int, deadline: float, rng: random.Random) -> None:
        self.scorer, self._max_tests, self._deadline, self._rng = scorer, max_tests, deadline, rng
        self.grammar = grammar = grammar_of(scorer.logic)
        self._guide = grammar.tool(Aimed, grammar.tool(goal_of))
        self.best: dict[int, tuple[RuleList, float]] = {}
        self.offer(RuleList([], self._guide.goal.best_outcome(self._guide.evidence.everything)))

    def size_at(self, price: float) -> int:
        return min(self.best, key=lambda size: self.scorer.cost(self.best[size][1], size, price))

    @property
    def error_rate(self) -> float:
        return self.best[self.size_at(PRICE)][1] / self.scorer.rows

    def run_stage(self, price: float) -> None:
        """Climb until the cost has not fallen for a while."""
        rules = self.best[self.size_at(price)][0]
        patience = _PATIENCE * max(self.scorer.rows / 6000, 1) ** 0.5
        lowest, found = self.offer(rules, price), 0
        for step in range(_MOST_STEPS):
            with contextlib.suppress(DoesNotApply):
                child = edited(rules, self._guide, self._rng)
                if (cost := self.offer(child, price)) <= lowest:
                    rules, lowest, found = child, cost, step if cost < lowest else found
            if step - found > patience or time.monotonic() > self._deadline:
                return

    def offer(self, rules: RuleList, price: float = PRICE) -> float:
        """The cost of a list, which is kept if it is the best of its size."""
        size, goal = sum([len(rule.tests) for rule in rules.rules]), self._guide.goal
        if size > self._max_tests:
            return math.inf
        errors = goal.total(goal.losses_from(rules)[0])
        if size not in self.best or errors < self.best[size][1]:
            self.best[size] = rules, errors
        return self.scorer.cost(errors, size, price)


def search(
    pset: gp.PrimitiveSetTyped,
    sample: Sample,
    max_tests: int,
    deadline: float,
    seed: int,
    progress: Progress,
) -> tuple[list[RuleList], int]:
    """Ever longer lists with ever fewer errors, and the place of the best one.

    A pilot shows how noisy the table is. The noisier, the more its numbers are blurred, which
    keeps a threshold from settling in a gap that only these rows have.
    """
    rng, stages = random.Random(seed), len(_PILOT + _STAGES)
    current = Search(Scorer(pset, sample), max_tests, deadline, rng)
    for stage, multiple in enumerate(_PILOT + _STAGES):
        if stage == len(_PILOT) and time.monotonic() < deadline:
            real_rows = len(sample.labels) / sample.copies
            share = _BLUR * math.sqrt(current.error_rate / 0.2) * (300 / real_rows) ** (1 / 3)
            blurred = sample.blurred(min(share, 0.2), np.random.default_rng(seed))
            if blurred is not sample:
                pilot, current = current, Search(Scorer(pset, blurred), max_tests, deadline, rng)
                for rules, _ in pilot.best.values():
                    current.offer(carried_over(rules, current.grammar))
        current.run_stage(multiple * PRICE)
        progress((stage + 1) / stages, current.size_at(PRICE), 1 - current.error_rate)
    sizes: list[int] = []
    for size in sorted(current.best):
        if not sizes or current.best[size][1] < current.best[sizes[-1]][1]:
            sizes.append(size)
    return [current.best[size][0] for size in sizes], sizes.index(current.size_at(PRICE))
