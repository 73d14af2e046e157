"""A steady loop for a handful of trees, which is all that guided operators need."""

from collections.abc import Callable, Iterator
from typing import Any

from deap import gp

from .._logic.logic import Logic
from .._variation.crossover import cxCanonical
from .._variation.grow import Rng, pick
from .._variation.mutation import mutRule

_CROSSOVER_SHARE = 0.1


def climb(
    trees: list[gp.PrimitiveTree],
    cost_of: Callable[[gp.PrimitiveTree], float],
    logic: Logic,
    rng: Rng,
    max_len: int | None = None,
) -> Iterator[tuple[gp.PrimitiveTree, float]]:
    """Yield each tree that is evaluated, with its cost, for as long as the caller asks.

    A child replaces the worst tree, unless it is worse still. ``trees`` is changed in place.
    """
    options: dict[str, Any] = {"logic": logic, "max_len": max_len, "max_height": None, "rng": rng}
    costs = []
    for tree in trees:
        costs.append(cost_of(tree))
        yield tree, costs[-1]
    places = range(len(trees))
    while True:
        parent = min(pick(places, rng), pick(places, rng), key=costs.__getitem__)
        child = gp.PrimitiveTree(trees[parent])
        if len(trees) > 1 and rng.random() < _CROSSOVER_SHARE:
            cxCanonical(child, gp.PrimitiveTree(pick(trees, rng)), **options)
        else:
            mutRule(child, **options)
        cost = cost_of(child)
        yield child, cost
        loser = parent if cost == costs[parent] else costs.index(max(costs))
        if cost <= costs[loser]:
            trees[loser], costs[loser] = child, cost
