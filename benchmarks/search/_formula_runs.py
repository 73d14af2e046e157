"""One run of symbolic regression in a plain DEAP loop, by rule or by subtree operators."""

import operator
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from deap import algorithms, base, gp

from benchmarks.search._breeding import quick_clone, within
from benchmarks.search._formula_problems import Problem
from deap_canonical import Logic
from problems._individuals import TreeMax
from problems.search.trees import register_operators

_NAMES = "operator", "population", "cxpb", "mutpb", "tournament", "node_price"
RECIPE = dict(zip(_NAMES, ("rules", 20, 0.3, 0.9, 3, 0.006)))
# The first is that of DEAP's example.
SUBTREE_SETTINGS = [
    dict(zip(_NAMES, ("subtree", *each)))
    for each in [
        (300, 0.5, 0.1, 3, 0),
        (500, 0.9, 0.2, 7, 0.006),
        (100, 0.5, 0.8, 7, 0.006),
        (20, 0.3, 0.9, 3, 0.006),
    ]
]
_MAX_LEN = 150


def evolve(
    problem: Problem,
    pset: gp.PrimitiveSetTyped,
    is_solved: Callable[[Any, int], bool],
    budget: int,
    settings: dict[str, Any],
) -> dict[str, Any]:
    """``is_solved`` gets the best tree's results on the unseen rows and its size, off the clock.

    The fitness is the squared error, which each node raises by the share ``node_price``. Subtree
    operators get linear scaling.
    """
    is_ours, size = settings["operator"] == "rules", settings["population"]
    started, toolbox, y = time.process_time(), base.Toolbox(), problem.y
    growth = 1 + settings["node_price"]
    columns, centred = np.array(problem.X.T), y - y.mean()
    logic = Logic(pset, samples=problem.X, wanted=y)
    started = started if is_ours else time.process_time()
    register_operators(toolbox, logic, settings["operator"], settings["tournament"], _MAX_LEN)
    toolbox.register("clone", quick_clone)
    for name in () if is_ours else ("mate", "mutate"):
        toolbox.decorate(name, within(_is_short))

    def model(tree: gp.PrimitiveTree) -> tuple[Callable[..., Any], float]:
        function = gp.compile(tree, pset)
        results = function(*columns) + 0 * y
        if is_ours:
            return function, np.mean((results - y) ** 2)
        mean = results.mean()
        results -= mean
        slope = results @ centred / (results @ results or 1)
        error = np.mean((slope * results - centred) ** 2)
        return lambda *inputs: slope * (function(*inputs) - mean) + y.mean(), error

    offspring = [TreeMax(gp.genHalfAndHalf(pset, 1, 4)) for _ in range(size)]
    evaluations, best, solved = 0, None, False
    with np.errstate(all="ignore"):
        while True:
            for tree in [each for each in offspring if not each.fitness.valid][
                : budget - evaluations
            ]:
                error, evaluations = model(tree)[1] * growth ** len(tree), evaluations + 1
                tree.fitness.values = (-error if np.isfinite(error) else -np.inf,)
            leader = max(offspring, key=operator.attrgetter("fitness"))
            if best is None or leader.fitness > best.fitness:
                best, paused = leader, time.process_time()
                solved = bool(is_solved(model(best)[0](*problem.unseen.T), len(best)))
                started += time.process_time() - paused
            if solved or evaluations >= budget:
                break
            parents = toolbox.select(offspring, size - 1)
            offspring = [
                best,
                *algorithms.varAnd(parents, toolbox, settings["cxpb"], settings["mutpb"]),
            ]
    cpu = time.process_time() - started
    return {
        "best": best.fitness.values[0],
        "solved": solved,
        "evaluations": evaluations,
        "cpu": cpu,
        "size": len(best),
        "program": str(best),
    }


def _is_short(tree: gp.PrimitiveTree) -> bool:
    return len(tree) <= _MAX_LEN and tree.height <= 17
