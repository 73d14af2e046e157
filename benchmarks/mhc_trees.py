"""`cxMHC` on trees beside DEAP's subtree crossover, and how aligning trees scales."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter

from deap import gp

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._tree_inputs import MAX_HEIGHT, ORIGINS, PSETS, parents
from deap_mhc import align, cxMHC, distance


def rows() -> Iterator[Row]:
    for kind in PSETS:
        for origin in ORIGINS:
            for size in (30, 100, 400):
                yield Pair(
                    f"cxMHC, {origin} {kind} trees of {size}",
                    beside="gp.cxOnePoint under staticLimit",
                    target=2,
                    make=partial(parents, origin, kind, size=size),
                    ours=partial(cxMHC, max_height=MAX_HEIGHT),
                    theirs=gp.staticLimit(attrgetter("height"), MAX_HEIGHT)(gp.cxOnePoint),
                    seconds=0.5,
                )
    make = partial(parents, "random", "Boolean")
    yield Scaling("cxMHC, trees", size=100, make=make, call=cxMHC)
    yield Scaling(
        "uniform cxMHC, trees", size=100, make=make, call=partial(cxMHC, points="uniform")
    )
    yield Scaling("align, trees", size=100, make=make, call=align)
    yield Scaling("distance, trees", size=100, make=make, call=distance)
