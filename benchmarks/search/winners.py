"""How far `simplify` cuts the winners of stock runs: ``python -m benchmarks.search.winners``."""

import random
import statistics
import time
from functools import partial
from typing import Any

import sympy
from deap import algorithms, base, gp, tools

from benchmarks._size import sized
from benchmarks.search._rule_problems import multiplexer
from benchmarks.simplify import LOGIC, PSET, simplify_logic, to_sympy
from deap_canonical import rules, simplify
from problems import robot
from problems._individuals import TreeMax
from problems.robot.experiment import run
from problems.studies import Table

_SEEDS = range(sized(30, 1))


def _multiplexer_winner(seed: int) -> Any:
    """With the settings of DEAP's example: 40 trees for 40 generations."""
    random.seed(seed)
    toolbox, best = base.Toolbox(), tools.HallOfFame(1)
    toolbox.evaluate, toolbox.mate = multiplexer().evaluate, gp.cxOnePoint
    toolbox.select = partial(tools.selTournament, tournsize=7)
    toolbox.mutate = partial(gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=PSET)
    population = [TreeMax(gp.genFull(PSET, 2, 4)) for _ in range(40)]
    algorithms.eaSimple(population, toolbox, 0.8, 0.1, sized(40, 1), halloffame=best, verbose=False)
    return best[0]


def _sympy_size(formula: Any) -> int:
    """Nodes, with sympy's many-operand gates spelt as two-operand ones."""
    return sum(max(1, len(each.args) - 1) for each in sympy.preorder_traversal(formula))


def _row(name: str, trees: list[Any], shrink: Any, inputs: list[Any], size_of: Any) -> list[Any]:
    sizes, seconds = [], []
    for each in inputs:
        started = time.process_time()
        result = shrink(each)
        seconds.append(time.process_time() - started)
        sizes.append(size_of(result))
    cuts = [len(tree) / size for tree, size in zip(trees, sizes)]
    columns = [list(map(len, trees)), sizes, cuts, [1000 * each for each in seconds]]
    return [name, *(f"{statistics.median(column):.4g}" for column in columns)]


def main() -> None:
    trees = [_multiplexer_winner(seed) for seed in _SEEDS]
    formulas = list(map(to_sympy, trees))
    rows = [
        _row("multiplexer, simplify", trees, partial(simplify, logic=LOGIC), trees, len),
        _row("multiplexer, simplify_logic", trees, simplify_logic, formulas, _sympy_size),
    ]
    logic, budget = robot.load().logic, sized({}, {"population": 8, "generations": 1})
    for operator in ("subtree", "paper"):
        trees = [robot.parse(run(seed, operator=operator, **budget)["program"]) for seed in _SEEDS]
        rows.append(_row(f"robot, {operator}", trees, partial(simplify, logic=logic), trees, len))
        counts = [len(rules(tree, logic=logic).rows) for tree in trees]
        print(f"robot, {operator}: median {statistics.median(counts)} rules, most {max(counts)}")
    print(Table(["winners (medians)", "nodes", "after", "cut", "ms"], rows))


if __name__ == "__main__":
    main()
