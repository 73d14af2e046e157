"""A population kept in order of fitness, so that a tournament of any size takes two draws."""

import math
from bisect import bisect_left
from typing import Any

from deap import base

_COMPARISONS = ("__lt__", "__le__", "__gt__", "__ge__")


class Ranking:
    """Tournaments drawn with replacement, as `tools.selTournament` draws them.

    The best of t uniform draws from [0, 1) is distributed as one draw to the power 1/t. That
    gives a rank, and a second draw chooses among the individuals that tie with it.
    """

    def __init__(self, population: list[Any], winners: int, losers: int, rng: Any) -> None:
        self._population, self._draw = population, rng.random
        self._winner_power, self._loser_power = 1 / winners, 1 / losers
        kind = type(population[0].fitness)
        self._by_wvalues = all(
            getattr(kind, name) is getattr(base.Fitness, name) for name in _COMPARISONS
        )
        # By rank, worst first: the fitness, and the places in the population of all that have it.
        self._keys: list[Any] = []
        self._ties: list[list[int]] = []
        keys = [self._key(individual.fitness) for individual in population]
        for place in sorted(range(len(keys)), key=keys.__getitem__):
            tied = self._keys and not self._keys[-1] < keys[place]
            self._ties.append(self._ties[-1] if tied else [])
            self._ties[-1].append(place)
            self._keys.append(keys[place])
        self._size = math.nextafter(len(population), 0)  # a power may round up to 1

    def _key(self, fitness: Any) -> Any:
        """What compares as the fitness does, but fastest. NaN is the worst of values."""
        if not self._by_wvalues:
            return fitness
        values = fitness.wvalues
        if len(values) == 1:
            return values[0] if values[0] == values[0] else -math.inf
        return [value if value == value else -math.inf for value in values]

    def winner(self) -> Any:
        draw = self._draw
        ties = self._ties[int(self._size * draw() ** self._winner_power)]
        return self._population[ties[int(draw() * len(ties))]]

    def replace_loser(self, child: Any) -> None:
        """Put the child in the place of a tournament's loser, which is never the sole best."""
        draw, keys, all_ties = self._draw, self._keys, self._ties
        rank = int(self._size * (1 - draw() ** self._loser_power))
        ties = all_ties[rank]
        if ties is all_ties[-1] and len(ties) == 1:
            rank -= 1
            ties = all_ties[rank]
        chosen = int(draw() * len(ties))
        place = ties[chosen]
        ties[chosen] = ties[-1]
        del ties[-1], keys[rank], all_ties[rank]

        self._population[place] = child
        key = self._key(child.fitness)
        rank = bisect_left(keys, key)
        ties = all_ties[rank] if rank < len(keys) and not key < keys[rank] else []
        ties.append(place)
        keys[rank:rank] = (key,)  # moves the rest at once, where `insert` moves them one by one
        all_ties[rank:rank] = (ties,)
