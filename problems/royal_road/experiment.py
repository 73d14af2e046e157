"""One run on a Royal Road: the paper's, the epistatic one or the ordered one."""

import itertools
from typing import Any

from deap import base

from deap_mhc import CrossoverEvents
from problems.royal_road import SEARCH, WORST, EpistaticRoad, OrderedRoad, RoyalRoad
from problems.search.linear import Operator, evolve
from problems.search.record import Progress
from problems.search.settings import Search, experiment


@experiment(SEARCH)
def run(
    seed: int,
    search: Search,
    *,
    progress: Progress = None,
    n: int = 8,
    k: int = 5,
    count_events: bool = False,
) -> dict[str, Any]:
    """With `count_events`, the record has `events` and `child_events`: see `_EventSample`."""
    road = RoyalRoad(n, k)
    if not count_events:
        return _travel(road, seed, search, progress)
    sample = _EventSample(road)
    record = _travel(road, seed, search, progress, sample.observe)
    return {**record, "events": _rows(sample.pairs), "child_events": _rows(sample.children)}


@experiment(SEARCH)
def run_epistatic(
    seed: int,
    search: Search,
    *,
    progress: Progress = None,
    n: int = 8,
    k: int = 3,
    epistasis: int = 2,
) -> dict[str, Any]:
    """Each seed has its own landscape."""
    return _travel(EpistaticRoad(n, k, epistasis, seed), seed, search, progress)


@experiment(SEARCH)
def run_ordered(
    seed: int, search: Search, *, progress: Progress = None, n: int = 8, k: int = 3
) -> dict[str, Any]:
    return _travel(OrderedRoad(n, k), seed, search, progress)


def _travel(
    road: RoyalRoad, seed: int, search: Search, progress: Progress, observe: Any = None
) -> dict[str, Any]:
    toolbox = base.Toolbox()
    road.register(toolbox, search.init_len)
    record, best = evolve(toolbox, search, seed, target=0, progress=progress, observe=observe)
    return {**record, "blocks": road.blocks(best), "genome": list(best)}


class _EventSample:
    """Of every ten crossovers, judges one by both children and one by its first child alone.

    Judging them all would double the cost of a run.
    """

    def __init__(self, road: RoyalRoad) -> None:
        def blocks(fitness: float) -> float:
            return round(2 * road.n * (1 - fitness / WORST)) / 2  # the mean of two parents

        self.pairs = CrossoverEvents(road.evaluate, group=blocks, generators=())
        self.children = CrossoverEvents(road.evaluate, group=blocks, generators=())

    def observe(self, mate: Operator) -> Operator:
        first_child = self.children(lambda ind1, ind2: mate(ind1, ind2)[:1])
        turns = itertools.cycle([self.pairs(mate), first_child, *[mate] * 8])

        def observed(ind1: Any, ind2: Any) -> tuple[Any, Any]:
            next(turns)(ind1, ind2)
            return ind1, ind2

        return observed


def _rows(events: CrossoverEvents) -> list[dict[str, float]]:
    return [{"blocks": blocks, **counts} for blocks, counts in sorted(events.by_fitness.items())]
