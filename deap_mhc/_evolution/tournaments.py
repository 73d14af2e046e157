"""Who breeds and who is replaced."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from deap import base

_COMPARISONS = ("__lt__", "__le__", "__gt__", "__ge__")
_DRAWN_AT_ONCE = 4096


def scorer(example: Any) -> Callable[[Any], Any]:
    """From such a fitness to what compares as it does, but fastest. NaN is the worst of values."""
    kind = type(example)
    if all(getattr(kind, name) is getattr(base.Fitness, name) for name in _COMPARISONS):
        return _plain_score
    return lambda fitness: fitness


def _plain_score(fitness: Any) -> Any:
    values = fitness.wvalues
    if len(values) == 1:
        return values[0] if values[0] == values[0] else -math.inf
    return [value if value == value else -math.inf for value in values]


class Tournaments:
    """As `tools.selTournament` holds them, but with entrants drawn in bulk and plain scores."""

    def __init__(self, population: list[Any], winners: int, losers: int, rng: Any) -> None:
        self._score = scorer(population[0].fitness)
        self._population = population
        self._scores = [self._score(individual.fitness) for individual in population]
        self._elite = max(range(len(population)), key=self._scores.__getitem__)
        generator = np.random.default_rng(int(rng.random() * 2**53))
        self._to_breed = _entrants(generator, len(population), winners)
        self._to_leave = _entrants(generator, len(population), losers)

    def winner(self) -> Any:
        scores, entrants = self._scores, next(self._to_breed)
        winner = entrants.pop()
        best = scores[winner]
        for place in entrants:  # faster than `max` with a key
            if scores[place] > best:
                winner, best = place, scores[place]
        return self._population[winner]

    def replace_loser(self, child: Any) -> None:
        """Put the child in the place of a tournament's loser. One of the best is always spared."""
        scores, loser = self._scores, self._elite
        while loser == self._elite:
            entrants = next(self._to_leave)
            loser = entrants.pop()
            worst = scores[loser]
            for place in entrants:
                if scores[place] < worst:
                    loser, worst = place, scores[place]
        self._population[loser] = child
        scores[loser] = score = self._score(child.fitness)
        if score >= scores[self._elite]:
            self._elite = loser


def _entrants(generator: np.random.Generator, places: int, size: int) -> Iterator[list[int]]:
    while True:
        yield from generator.integers(places, size=(1 + _DRAWN_AT_ONCE // size, size)).tolist()
