"""Climb with the guided operators, while the price of a test falls."""

import math
import random
import time
from collections.abc import Callable

import numpy as np
from deap import gp

from .._guided.climb import climb
from .._guided.operators import count_errors
from .._logic.logic import Logic
from ._language import Label, count_tests, is_plain_list
from ._sample import Sample

PRICE = 0.125
# Lest a nearly perfect list grow for the sake of single rows, this share always counts as wrong.
_FLOOR = 0.02
# The stages of a search, as multiples of the price.
_PILOT, _STAGES = (3, 1), (4, 2, 1.4, 1, 0.7, 1)
_PATIENCE = 200
_MOST_STEPS = 20_000
# The blur of a table of 300 rows, of which a list gets a fifth wrong.
_BLUR = 0.055

# Hears the share of the stages that are done, and the best list's tests and accuracy.
Progress = Callable[[float, int, float], None]


class Scorer:
    """The cost of a tree is the square root of its errors, plus a price for each test.

    So a test must win more rows where more are wrong, and chance could explain a gain.
    """

    def __init__(self, pset: gp.PrimitiveSetTyped, sample: Sample) -> None:
        labels = np.fromiter((node.value for node in pset.terminals[Label]), object)
        self.logic = Logic(pset, samples=sample.frame(), wanted=labels[sample.labels])
        self.rows, self._copies = len(sample.labels), sample.copies

    def errors(self, tree: gp.PrimitiveTree) -> int:
        return count_errors(tree, logic=self.logic)

    def cost(self, errors: int, tests: int, price: float = PRICE) -> float:
        return math.sqrt((errors + _FLOOR * self.rows) / self._copies) + price * tests


class Search:
    """``best`` holds, for each number of tests, the tree with the fewest errors, and those."""

    def __init__(self, scorer: Scorer, max_tests: int, deadline: float, rng: random.Random) -> None:
        self.scorer, self._max_tests, self._deadline, self._rng = scorer, max_tests, deadline, rng
        self.best: dict[int, tuple[gp.PrimitiveTree, int]] = {}
        for label in scorer.logic.pset.terminals[Label]:
            self.offer(gp.PrimitiveTree([label]), PRICE)

    def size_at(self, price: float) -> int:
        return min(self.best, key=lambda size: self.scorer.cost(self.best[size][1], size, price))

    @property
    def error_rate(self) -> float:
        return self.best[self.size_at(PRICE)][1] / self.scorer.rows

    def run_stage(self, price: float) -> None:
        """Climb until the cost has not fallen for a while."""
        trees = [self.best[self.size_at(price)][0]]
        patience = _PATIENCE * max(self.scorer.rows / 6000, 1) ** 0.5
        steps = climb(trees, lambda tree: self.offer(tree, price), self.scorer.logic, self._rng)
        lowest, found = math.inf, 0
        for step, (_, cost) in zip(range(_MOST_STEPS), steps):
            if cost < lowest:
                lowest, found = cost, step
            if step - found > patience or time.monotonic() > self._deadline:
                return

    def offer(self, tree: gp.PrimitiveTree, price: float) -> float:
        """The cost of a tree, which is kept if it is the best of its size."""
        size = count_tests(tree)
        if size > self._max_tests or not is_plain_list(tree, self.scorer.logic):
            return math.inf
        errors = self.scorer.errors(tree)
        if size not in self.best or errors < self.best[size][1]:
            self.best[size] = tree, errors
        return self.scorer.cost(errors, size, price)


def search(
    pset: gp.PrimitiveSetTyped,
    sample: Sample,
    max_tests: int,
    deadline: float,
    seed: int,
    progress: Progress,
) -> tuple[Logic, list[gp.PrimitiveTree], int]:
    """The Logic, ever longer trees with ever fewer errors, and the place of the best one.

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
                for tree, _ in pilot.best.values():
                    current.offer(tree, PRICE)
        current.run_stage(multiple * PRICE)
        progress((stage + 1) / stages, current.size_at(PRICE), 1 - current.error_rate)
    sizes: list[int] = []
    for size in sorted(current.best):
        if not sizes or current.best[size][1] < current.best[sizes[-1]][1]:
            sizes.append(size)
    trees = [current.best[size][0] for size in sizes]
    return current.scorer.logic, trees, sizes.index(current.size_at(PRICE))
