"""cxCanonical and mutRule beside DEAP's subtree operators, and the cost of everything else."""

import itertools
import operator
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from deap import gp

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._tree_inputs import ORIGINS, PSETS, parents
from deap_canonical import Logic, canonicalize, cxCanonical, equivalent, mutRule, rules, simplify

_HEIGHT = 17
_LOGICS = {"Boolean": Logic(PSETS["Boolean"], boolean=True), "typed": Logic(PSETS["typed"])}


def rows() -> Iterator[Row]:
    limit = gp.staticLimit(operator.attrgetter("height"), _HEIGHT)
    for kind, origin, size in itertools.product(PSETS, ORIGINS, (30, 100, 400)):
        # Neither side has a limit on length.
        ours = {"logic": _LOGICS[kind], "max_height": _HEIGHT, "max_len": 10_000}
        inputs = f"{origin} {kind} trees of {size}"
        yield Pair(
            f"cxCanonical, {inputs}",
            beside="cxOnePoint under staticLimit",
            target=2,
            make=partial(parents, origin, kind, size=size),
            ours=partial(cxCanonical, **ours),
            theirs=limit(gp.cxOnePoint),
            seconds=0.5,
        )
        grow = partial(gp.genGrow, min_=0, max_=2)
        yield Pair(
            f"mutRule, {inputs}",
            beside="mutUniform under staticLimit",
            target=2,
            make=partial(_one_tree, origin, kind, size=size),
            ours=partial(mutRule, **ours),
            theirs=limit(partial(gp.mutUniform, expr=grow, pset=PSETS[kind])),
            seconds=0.5,
        )
    for kind, logic in _LOGICS.items():
        for call in (canonicalize, simplify, rules, equivalent):
            yield Scaling(
                f"{call.__name__}, nodes of a {kind} tree",
                size=100,
                make=partial(parents if call is equivalent else _one_tree, "random", kind),
                call=partial(call, logic=logic),
            )
    yield Scaling("Logic, primitives", size=10, make=_wide_set, call=Logic)


def _one_tree(origin: str, kind: str, rng: random.Random, size: int) -> tuple[Any, ...]:
    return parents(origin, kind, rng, size)[:1]


def _wide_set(rng: random.Random, size: int) -> tuple[Any, ...]:
    pset = gp.PrimitiveSetTyped("WIDE", [float] * size, bool)
    primitives = [p for p in PSETS["typed"].mapping.values() if isinstance(p, gp.Primitive)]
    for index, like in zip(range(size), itertools.cycle(primitives)):
        pset.addPrimitive(PSETS["typed"].context[like.name], like.args, like.ret, f"f{index}")
    return (pset,)
