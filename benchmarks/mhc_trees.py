"""`cxMHC` on trees beside DEAP's subtree crossover, and how aligning trees scales."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import attrgetter

from deap import gp

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._tree_inputs import MAX_HEIGHT, ORIGINS, PSETS, parents
from deap_mhc import align, cxMHC, distance
from problems._individuals import TreeMax

SIZES = (30, 100, 400)


def changed_parents(origin: str, kind: str, size: int, rng: random.Random) -> tuple:
    """Parents that cxMHC changes. It leaves alone those that nearly agree, which costs it less."""
    while True:
        a, b = parents(origin, kind, rng, size)
        # Which alignment is drawn can matter, so ask a few.
        trials = (cxMHC(TreeMax(a), TreeMax(b), max_height=MAX_HEIGHT, rng=rng) for _ in range(3))
        if all(child != a for child, _ in trials):
            return a, b


def rows() -> Iterator[Row]:
    limited = gp.staticLimit(attrgetter("height"), MAX_HEIGHT)(gp.cxOnePoint)
    rivals = [
        ("gp.cxOnePoint under staticLimit", limited, 2),
        ("gp.cxOnePoint", gp.cxOnePoint, None),
    ]
    for (beside, theirs, target), kind, origin, size in product(rivals, PSETS, ORIGINS, SIZES):
        yield Pair(
            f"cxMHC, {origin} {kind} trees of {size}",
            beside=beside,
            target=target,
            make=partial(changed_parents, origin, kind, size),
            ours=partial(cxMHC, max_height=MAX_HEIGHT),
            theirs=theirs,
            seconds=1.0,
        )
    make = partial(parents, "random", "Boolean")
    yield Scaling("cxMHC, trees", size=100, make=make, call=cxMHC)
    yield Scaling(
        "uniform cxMHC, trees", size=100, make=make, call=partial(cxMHC, points="uniform")
    )
    yield Scaling("align, trees", size=100, make=make, call=align)
    yield Scaling("distance, trees", size=100, make=make, call=distance)
