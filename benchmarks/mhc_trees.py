"""`cxMHC` on trees beside DEAP's subtree crossover, and how aligning trees scales."""

import random
from collections.abc import Iterator
from functools import cache, partial
from operator import attrgetter

from deap import gp

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._tree_inputs import PSETS, evolved_trees, random_trees
from deap_mhc import align, cxMHC, distance
from problems._individuals import TreeMax

_MAKERS = {"random": random_trees, "evolved": evolved_trees}
_POOL = 100
_MAX_HEIGHT = 17


@cache
def _pool(origin: str, kind: str, size: int) -> list[TreeMax]:
    random.seed(size)
    return _MAKERS[origin](kind, size, _POOL)


def _parents(origin: str, kind: str, rng: random.Random, size: int) -> tuple[TreeMax, ...]:
    return tuple(map(TreeMax, rng.sample(_pool(origin, kind, size), 2)))


def rows() -> Iterator[Row]:
    for kind in PSETS:
        for origin in _MAKERS:
            for size in (30, 100, 400):
                yield Pair(
                    f"cxMHC, {origin} {kind} trees of {size}",
                    beside="gp.cxOnePoint under staticLimit",
                    target=2,
                    make=partial(_parents, origin, kind, size=size),
                    ours=partial(cxMHC, max_height=_MAX_HEIGHT),
                    theirs=gp.staticLimit(attrgetter("height"), _MAX_HEIGHT)(gp.cxOnePoint),
                    seconds=0.5,
                )
    make = partial(_parents, "random", "Boolean")
    yield Scaling("cxMHC, trees", size=100, make=make, call=cxMHC)
    yield Scaling(
        "uniform cxMHC, trees", size=100, make=make, call=partial(cxMHC, points="uniform")
    )
    yield Scaling("align, trees", size=100, make=make, call=align)
    yield Scaling("distance, trees", size=100, make=make, call=distance)
