"""A steady loop for a handful of trees, which is all that guided operators need."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from deap import gp

from deap_canonical import Logic, cxCanonical, mutRule

_CROSSOVER_SHARE = 0.1


def climb(
    trees: list[gp.PrimitiveTree],
    cost_of: Callable[[gp.PrimitiveTree], float],
    logic: Logic,
) -> Iterator[tuple[gp.PrimitiveTree, float]]:
    """Yield each tree that is evaluated, with its cost, for as long as the caller asks.

    A child replaces the worst tree, unless it is worse still. ``trees`` is changed in place.
    """
    options: dict[str, Any] = {"logic": logic, "max_len": None, "max_height": None}
    costs = []
    for tree in trees:
        costs.append(cost_of(tree))
        yield tree, costs[-1]
    places = range(len(trees))
    while True:
        parent = min(random.choices(places, k=2), key=costs.__getitem__)
        child = gp.PrimitiveTree(trees[parent])
        if len(trees) > 1 and random.random() < _CROSSOVER_SHARE:
            cxCanonical(child, gp.PrimitiveTree(random.choice(trees)), **options)
        else:
            mutRule(child, **options)
        cost = cost_of(child)
        yield child, cost
        loser = parent if cost == costs[parent] else costs.index(max(costs))
        if cost <= costs[loser]:
            trees[loser], costs[loser] = child, cost
