"""cxCanonical and mutRule beside DEAP's subtree operators, and the cost of everything else."""

import itertools
import operator
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from deap import gp

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._tree_inputs import ORIGINS, PSETS, parents
from deap_canonical import (
    Logic,
    canonicalize,
    cxCanonical,
    equivalent,
    genRules,
    mutRule,
    rules,
    simplify,
)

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
            target=2 if size >= 100 else 1,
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
    for count, rule_count in itertools.product((1000, 100_000), (1, 3, 10, 30)):
        yield _mutation_with_samples(count, rule_count)
    for kind, logic in _LOGICS.items():
        for call in (canonicalize, simplify, rules, equivalent):
            yield Scaling(
                f"{call.__name__}, nodes of a {kind} tree",
                size=100,
                make=partial(parents if call is equivalent else _one_tree, "random", kind),
                call=partial(call, logic=logic),
            )
    yield Scaling("Logic, primitives", size=10, make=_wide_set, call=Logic)


def _mutation_with_samples(count: int, rule_count: int) -> Pair:
    pset = gp.PrimitiveSetTyped("COLUMNS", [float] * 10, int)
    pset.addPrimitive(np.where, [bool, int, int], int)
    pset.addPrimitive(np.logical_and, [bool, bool], bool)
    pset.addPrimitive(np.logical_not, [bool], bool)
    pset.addPrimitive(np.less, [float, float], bool)
    pset.addPrimitive(np.subtract, [float, float], float)
    for label in range(3):
        pset.addTerminal(label, int)
    columns = np.random.default_rng(0).normal(size=(10, count))
    logic = Logic(pset, samples=columns.T)

    def make(rng: random.Random) -> tuple[Any, ...]:
        """A tree as a run has them: a new mutant, most of whose tests have been met before."""
        tree = gp.PrimitiveTree(genRules(logic, rule_count, rule_count, rng=rng))
        return mutRule(tree, logic=logic, max_len=None, rng=rng)

    return Pair(
        f"mutRule with {count:,} samples, lists of {rule_count}",
        beside="gp.compile and one numpy evaluation",
        target=1,
        make=make,
        ours=partial(mutRule, logic=logic, max_len=None),
        theirs=lambda tree: gp.compile(tree, pset)(*columns),
        seconds=0.5,
    )


def _one_tree(origin: str, kind: str, rng: random.Random, size: int) -> tuple[Any, ...]:
    return parents(origin, kind, rng, size)[:1]


def _wide_set(rng: random.Random, size: int) -> tuple[Any, ...]:
    pset = gp.PrimitiveSetTyped("WIDE", [float] * size, bool)
    primitives = [p for p in PSETS["typed"].mapping.values() if isinstance(p, gp.Primitive)]
    for index, like in zip(range(size), itertools.cycle(primitives)):
        pset.addPrimitive(PSETS["typed"].context[like.name], like.args, like.ret, f"f{index}")
    return (pset,)
