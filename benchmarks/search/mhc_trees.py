"""`cxMHC` beside `gp.cxOnePoint` on DEAP's symbreg and parity problems, at equal evaluations.

Each method is first tuned over four settings, then run on fresh seeds.
"""

import math
import operator
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
import numpy as np
from deap import algorithms, base, gp, tools

from benchmarks._interpreter import interpret
from benchmarks._size import compare, sized
from benchmarks.search._show import show
from deap_mhc import cxMHC
from problems._individuals import TreeMin
from problems.cli._options import FOLDER, jobs_option
from problems.studies import Grid

_POPULATION, _EVALUATIONS, _MAX_HEIGHT = *sized((300, 8000), (10, 30)), 17
_TUNING_RUNS, _FRESH_SEED, _RUNS = 20, 1000, 35
_SOLVED = 1e-20
_X = np.arange(-10, 10) / 10
_QUARTIC = _X**4 + _X**3 + _X**2 + _X
_TRUE = 2**64 - 1  # in each of parity's 64 cases
_EVEN = sum(1 << case for case in range(64) if case.bit_count() % 2 == 0)


@dataclass
class _Problem:
    """Each terminal's value holds all the cases, so one pass over a tree evaluates it."""

    pset: gp.PrimitiveSet
    terminals: dict[Any, Any]
    error: Callable[[Any], float]
    first_trees: Callable[..., Any]
    new_subtree: Callable[..., Any]

    def evaluate(self, tree: TreeMin) -> float:
        return self.error(interpret(tree, self.pset.context, self.terminals))


def _symbreg() -> _Problem:
    def divide(a: Any, b: Any) -> Any:
        return np.divide(a, b, out=np.ones(len(_X)), where=b != 0)

    def mean_square(output: Any) -> float:
        error = float((output - _QUARTIC) @ (output - _QUARTIC)) / len(_X)
        return math.inf if math.isnan(error) else error

    pset = gp.PrimitiveSet("SYMBREG", 1)
    for function in (np.add, np.subtract, np.multiply, divide, np.negative, np.cos, np.sin):
        pset.addPrimitive(function, getattr(function, "nin", 2))
    pset.addEphemeralConstant("rand101", partial(random.randint, -1, 1))
    terminals = {"ARG0": _X} | {value: np.full(len(_X), float(value)) for value in (-1, 0, 1)}
    first = partial(gp.genHalfAndHalf, min_=1, max_=2)
    return _Problem(pset, terminals, mean_square, first, partial(gp.genFull, min_=0, max_=2))


def _parity() -> _Problem:
    pset = gp.PrimitiveSet("PARITY", 6)
    for gate, arity in (operator.and_, 2), (operator.or_, 2), (operator.xor, 2), (_TRUE.__xor__, 1):
        pset.addPrimitive(gate, arity)
    terminals: dict[Any, int] = {1: _TRUE, 0: 0}
    for constant in terminals:
        pset.addTerminal(constant)
    for bit, name in enumerate(pset.arguments):
        terminals[name] = sum(1 << case for case in range(64) if case >> bit & 1)
    first, new = partial(gp.genFull, min_=3, max_=5), partial(gp.genGrow, min_=0, max_=2)
    return _Problem(pset, terminals, lambda output: (output ^ _EVEN).bit_count(), first, new)


def _cross_top_down(ind1: TreeMin, ind2: TreeMin) -> tuple[TreeMin, TreeMin]:
    """`cxMHC` as it would be if no level could be skipped."""
    cuts, i, j = [], 0, 0
    while i < len(ind1):
        one, two = ind1.searchSubtree(i), ind2.searchSubtree(j)
        differ = ind1[one] != ind2[two]
        if differ and (ind1[:i], ind1[one.stop :]) != (ind2[:j], ind2[two.stop :]):
            cuts.append((one, two))
        i, j = (i + 1, j + 1) if differ and ind1[i].arity == ind2[j].arity else (one.stop, two.stop)
    if cuts:
        one, two = random.choice(cuts)
        ind1[one], ind2[two] = ind2[two], ind1[one]
    return ind1, ind2


_limited = gp.staticLimit(operator.attrgetter("height"), _MAX_HEIGHT)
_homologous, _standard = partial(cxMHC, max_height=_MAX_HEIGHT), _limited(gp.cxOnePoint)
_PROBLEMS = {"symbreg": _symbreg(), "parity": _parity()}
_METHODS = {
    "cxOnePoint": _standard,
    "cxMHC": _homologous,
    "half of each": lambda a, b: (_standard if random.random() < 0.5 else _homologous)(a, b),
    "top-down only": _cross_top_down,
    "mutation alone": None,
}
_RATES = [(0.5, 0.1), (0.5, 0.3), (0.9, 0.1), (0.9, 0.3)]
_MUTATION_RATES = [(0, 0.2), (0, 0.4), (0, 0.6), (0, 0.8)]


def run(seed: int, *, problem: str, method: str, cxpb: float, mutpb: float) -> dict[str, Any]:
    """`algorithms.eaSimple`, but stopping on a count of evaluations."""
    task, toolbox = _PROBLEMS[problem], base.Toolbox()
    toolbox.mate = _METHODS[method]
    toolbox.mutate = _limited(partial(gp.mutUniform, expr=task.new_subtree, pset=task.pset))
    population = [TreeMin(task.first_trees(task.pset)) for _ in range(_POPULATION)]
    best, size, evaluations = math.inf, 0, 0
    while True:
        for tree in population:
            if not tree.fitness.valid:
                with np.errstate(all="ignore"):
                    error = task.evaluate(tree)
                tree.fitness.values, evaluations = (error,), evaluations + 1
                best, size = min((best, size), (error, len(tree)))
                solved = best < _SOLVED
                if solved or evaluations == _EVALUATIONS:
                    return {
                        "best": best,
                        "size": size,
                        "evaluations": evaluations,
                        "solved": solved,
                    }
        parents = tools.selTournament(population, _POPULATION, tournsize=3)
        population = algorithms.varAnd(parents, toolbox, cxpb, mutpb)


@click.command()
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(**options: Any) -> None:
    """Tune each method by its mean evaluations spent, then compare them on fresh seeds."""
    studies = {}
    for problem in _PROBLEMS:
        tuned = {}
        for method, mate in _METHODS.items():
            candidates = {
                f"{method}, {cxpb}, {mutpb}": {
                    "problem": problem,
                    "method": method,
                    "cxpb": cxpb,
                    "mutpb": mutpb,
                }
                for cxpb, mutpb in (_RATES if mate else _MUTATION_RATES)
            }
            trial = compare(run, candidates, runs=_TUNING_RUNS, **options)
            spent = {
                name: statistics.mean(trial.values(name, "evaluations")) for name in candidates
            }
            winner = min(spent, key=spent.__getitem__)
            click.echo(f"{problem}: {winner} as method, cxpb and mutpb")
            tuned[method] = candidates[winner]
        studies[problem] = compare(run, tuned, runs=_RUNS, seed=_FRESH_SEED, **options)
    grid = Grid(studies)
    show("Runs solved", grid.table("solved", maximise=True, baseline="cxOnePoint"))
    for field in ("best", "evaluations", "size"):
        show(f"Mean {field}", grid.table(field, maximise=False, baseline="cxOnePoint"))
    show("Tests", grid.tests(baseline="cxOnePoint"))


if __name__ == "__main__":
    main()
