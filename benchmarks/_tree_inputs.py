"""Trees to time the operators on: Boolean and typed, random and evolved, near a given size."""

import operator
import random
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from deap import algorithms, base, gp, tools

from benchmarks._interpreter import interpret
from benchmarks._size import sized
from problems._individuals import TreeMax

_CASES = 64
_POPULATION = sized(100, 4)
_GENERATIONS = sized(20, 1)
MAX_HEIGHT = 17


def if_then_else(condition: Any, then: Any, otherwise: Any) -> Any:
    return then if condition else otherwise


def _boolean_set() -> gp.PrimitiveSet:
    """The 11-multiplexer's untyped set."""
    pset = gp.PrimitiveSet("BOOLEAN", 11, "IN")
    pset.addPrimitive(operator.and_, 2)
    pset.addPrimitive(operator.or_, 2)
    pset.addPrimitive(operator.not_, 1)
    pset.addPrimitive(if_then_else, 3)
    pset.addTerminal(1)
    pset.addTerminal(0)
    return pset


def _typed_set() -> gp.PrimitiveSetTyped:
    """A classifier's set: logic over comparisons of arithmetic on ten features and constants."""
    pset = gp.PrimitiveSetTyped("TYPED", [float] * 10, bool, "IN")
    for gate in (operator.and_, operator.or_):
        pset.addPrimitive(gate, [bool, bool], bool)
    pset.addPrimitive(operator.not_, [bool], bool)
    pset.addPrimitive(if_then_else, [bool, bool, bool], bool)
    for comparison in (operator.lt, operator.gt):
        pset.addPrimitive(comparison, [float, float], bool)
    for arithmetic in (operator.add, operator.sub, operator.mul):
        pset.addPrimitive(arithmetic, [float, float], float)
    pset.addEphemeralConstant("constant", partial(random.uniform, -1, 1), float)
    pset.addTerminal(False, bool)
    pset.addTerminal(True, bool)
    return pset


PSETS = {"Boolean": _boolean_set(), "typed": _typed_set()}


def random_trees(kind: str, size: int, count: int) -> list[TreeMax]:
    """Return unrelated trees over `PSETS[kind]`, within a tenth of `size` nodes."""
    pset = PSETS[kind]
    trees: list[TreeMax] = []
    while len(trees) < count:
        nodes = gp.genGrow(pset, 2, 3)
        depths = _depths(nodes, 0)
        while len(nodes) < 0.97 * size:
            at = random.randrange(len(nodes))
            if not nodes[at].arity and depths[at] + 2 <= MAX_HEIGHT:
                nodes[at : at + 1] = subtree = gp.genGrow(pset, 1, 2, nodes[at].ret)
                depths[at : at + 1] = _depths(subtree, depths[at])
        if len(nodes) <= 1.1 * size:
            trees.append(TreeMax(nodes))
    return trees


def _depths(nodes: list[Any], root_depth: int) -> list[int]:
    depths, pending = [], [root_depth]
    for node in nodes:
        depths.append(pending.pop())
        pending += [depths[-1] + 1] * node.arity
    return depths


def evolved_trees(kind: str, size: int, count: int) -> list[TreeMax]:
    """Return the last generations of short stock DEAP runs, held within a fifth of `size` nodes.

    Neighbours in the list come from one run, so they are related as mates are.
    """
    pset = PSETS[kind]
    toolbox = base.Toolbox()
    toolbox.register("evaluate", _accuracy(kind))
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("mutate", gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=pset)
    for name in ("mate", "mutate"):
        toolbox.decorate(
            name,
            gp.staticLimit(lambda tree: abs(len(tree) - size), size // 5),
            gp.staticLimit(operator.attrgetter("height"), MAX_HEIGHT),
        )
    trees: list[TreeMax] = []
    while len(trees) < count:
        population = random_trees(kind, size, _POPULATION)
        algorithms.eaSimple(population, toolbox, 0.8, 0.1, _GENERATIONS, verbose=False)
        trees += population
    return trees[:count]


ORIGINS = {"random": random_trees, "evolved": evolved_trees}


def parents(origin: str, kind: str, rng: random.Random, size: int) -> tuple[TreeMax, ...]:
    """Return clones of two trees from a population that is made once, or two "unmet" random ones.

    As in a run, the rule operators soon know the rules of a population. Unmet trees show the rest.
    """
    if origin == "unmet":
        random.seed(rng.random())
        return tuple(random_trees(kind, size, 2))
    return tuple(map(TreeMax, rng.sample(_population(origin, kind, size), 2)))


@cache
def _population(origin: str, kind: str, size: int) -> list[TreeMax]:
    random.seed(size)
    return ORIGINS[origin](kind, size, _POPULATION)


def _accuracy(kind: str) -> Callable[[TreeMax], tuple[float]]:
    """Score a tree on a sample of the multiplexer's cases, or on a curved boundary."""
    pset = PSETS[kind]
    inputs = np.array([[random.uniform(-1, 1) for _ in range(_CASES)] for _ in pset.arguments])
    if kind == "Boolean":
        inputs = inputs > 0
        wanted = inputs[3 + inputs[0] + 2 * inputs[1] + 4 * inputs[2], range(_CASES)]
    else:
        wanted = (inputs[0] * inputs[1] < inputs[2]) & (inputs[3] + inputs[4] > -0.5)
    columns = dict(zip(pset.arguments, inputs))
    functions = pset.context | {"not_": np.logical_not, "if_then_else": np.where}

    def evaluate(tree: TreeMax) -> tuple[float]:
        return (np.count_nonzero(interpret(tree, functions, columns) == wanted),)

    return evaluate
