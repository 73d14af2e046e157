"""cxCanonical and mutRule beside DEAP's subtree operators, and the cost of everything else."""

import itertools
import operator
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from deap import algorithms, base, gp, tools
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._size import sized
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
from problems._individuals import TreeMax

_HEIGHT = 17
_LIMIT = gp.staticLimit(operator.attrgetter("height"), _HEIGHT)
_GROW = partial(gp.genGrow, min_=0, max_=2)
_LOGICS = {"Boolean": Logic(PSETS["Boolean"], boolean=True), "typed": Logic(PSETS["typed"])}


def rows() -> Iterator[Row]:
    for kind, origin, size in itertools.product(PSETS, (*ORIGINS, "unmet"), (30, 100, 400)):
        # Neither side has a limit on length.
        ours = {"logic": _LOGICS[kind], "max_height": _HEIGHT, "max_len": 10_000}
        inputs = f"{origin} {kind} trees of {size}"
        yield Pair(
            f"cxCanonical, {inputs}",
            beside="cxOnePoint under staticLimit",
            target=1 if size >= 100 else None,
            make=partial(parents, origin, kind, size=size),
            ours=partial(cxCanonical, **ours),
            theirs=_LIMIT(gp.cxOnePoint),
            seconds=1,
        )
        yield Pair(
            f"mutRule, {inputs}",
            beside="mutUniform under staticLimit",
            target=1 if size >= 100 else None,
            make=partial(_one_tree, origin, kind, size=size),
            ours=partial(mutRule, **ours),
            theirs=_LIMIT(partial(gp.mutUniform, expr=_GROW, pset=PSETS[kind])),
            seconds=1,
        )
    yield _whole_run("made-up rows", *_made_up_rows())
    yield _whole_run("breast cancer", *_breast_cancer())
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


def _column_set() -> gp.PrimitiveSetTyped:
    pset = gp.PrimitiveSetTyped("COLUMNS", [float] * 10, int)
    pset.addPrimitive(np.where, [bool, int, int], int)
    pset.addPrimitive(np.logical_and, [bool, bool], bool)
    pset.addPrimitive(np.logical_not, [bool], bool)
    pset.addPrimitive(np.less, [float, float], bool)
    pset.addPrimitive(np.subtract, [float, float], float)
    for label in range(3):
        pset.addTerminal(label, int)
    return pset


def _made_up_rows() -> tuple[Any, Any]:
    columns = np.random.default_rng(0).normal(size=(10, 1000))
    kinds = [(columns[0] > 0.5) & (columns[1] < 0), columns[2] > columns[3]]
    return columns, np.select(kinds, [0, 1], 2)


def _breast_cancer() -> tuple[Any, Any]:
    """The first ten columns, standardised."""
    rows, labels = load_breast_cancer(return_X_y=True)
    return np.ascontiguousarray(scale(rows[:, :10]).T), labels


def _whole_run(name: str, columns: Any, wanted: Any) -> Pair:
    """Both sides start from the same trees, and have the same rates and so the same evaluations."""
    pset = _column_set()
    pset.addEphemeralConstant("level", partial(random.gauss, 0, 1), float)
    pset.addTerminal(True, bool)  # DEAP's generators need a terminal of every type

    def evaluate(tree: TreeMax) -> tuple[float]:
        return (np.mean(gp.compile(tree, pset)(*columns) == wanted),)

    def run(mate: Any, mutate: Any) -> None:
        toolbox = base.Toolbox()
        toolbox.evaluate, toolbox.mate, toolbox.mutate = evaluate, mate, mutate
        toolbox.select = partial(tools.selTournament, tournsize=7)
        population = [TreeMax(gp.genHalfAndHalf(pset, 1, 3)) for _ in range(sized(100, 4))]
        algorithms.eaSimple(population, toolbox, 0.5, 0.8, sized(30, 1), verbose=False)

    def ours() -> None:
        logic = Logic(pset, samples=columns.T)
        run(partial(cxCanonical, logic=logic), partial(mutRule, logic=logic))

    return Pair(
        f"a whole run with samples, {name}",
        beside="subtree operators under staticLimit",
        target=round(1 / 1.3, 2),
        ours=ours,
        theirs=lambda: run(
            _LIMIT(gp.cxOnePoint), _LIMIT(partial(gp.mutUniform, expr=_GROW, pset=pset))
        ),
        calls=10,
    )


def _mutation_with_samples(count: int, rule_count: int) -> Pair:
    pset, columns = _column_set(), np.random.default_rng(0).normal(size=(10, count))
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
