"""How far `simplify` cuts the winners of stock runs: ``python -m benchmarks.search.winners``."""

import random
import time
from functools import partial
from typing import Any

import sympy
from deap import algorithms, base, gp, tools

from benchmarks._size import sized
from benchmarks.search._rule_problems import multiplexer
from benchmarks.search._show import show
from benchmarks.simplify import LOGIC, PSET, simplify_logic, to_sympy
from deap_canonical import rules, simplify
from problems import robot
from problems._individuals import TreeMax
from problems.robot.experiment import run
from problems.studies import Grid, Study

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


def _shrunk(trees: list[Any], shrink: Any, inputs: list[Any], size_of: Any) -> list[dict[str, Any]]:
    records = []
    for tree, each in zip(trees, inputs):
        started = time.process_time()
        result = shrink(each)
        ms, after = 1000 * (time.process_time() - started), size_of(result)
        records.append({"nodes": len(tree), "after": after, "cut": len(tree) / after, "ms": ms})
    return records


def main() -> None:
    trees = [_multiplexer_winner(seed) for seed in _SEEDS]
    ours = _shrunk(trees, partial(simplify, logic=LOGIC), trees, len)
    theirs = _shrunk(trees, simplify_logic, list(map(to_sympy, trees)), _sympy_size)
    studies = {"multiplexer": Study({"simplify": ours, "simplify_logic": theirs})}
    logic, budget = robot.load().logic, sized({}, {"population": 8, "generations": 1})
    for operator in ("subtree", "paper"):
        trees = [robot.parse(run(seed, operator=operator, **budget)["program"]) for seed in _SEEDS]
        records = _shrunk(trees, partial(simplify, logic=logic), trees, len)
        for record, tree in zip(records, trees):
            record["rules"] = len(rules(tree, logic=logic).rows)
        studies[f"robot, {operator}"] = Study({"simplify": records})
    for field in ("nodes", "after", "cut", "ms", "rules"):
        having = {
            name: each for name, each in studies.items() if field != "rules" or "robot" in name
        }
        table = Grid(having).table(field, maximise=field == "cut", average="median")
        show(f"Median {field}", table)


if __name__ == "__main__":
    main()
