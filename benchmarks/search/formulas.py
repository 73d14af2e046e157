"""The Nguyen and Keijzer functions: ``python -m benchmarks.search.formulas``."""

import random
import statistics
import time
import warnings
from typing import Any

import click
import numpy as np

from benchmarks._size import compare, sized
from benchmarks.search._formula_problems import CLASSICS, Problem, classic, formula_set
from benchmarks.search._formula_runs import RECIPE, SUBTREE_SETTINGS, evolve
from benchmarks.search._show import show
from benchmarks.search._tuning import FIRST_SEED, TUNING_SEED
from problems.cli._options import FOLDER, jobs_option
from problems.studies import Grid, Table

_RUNS, _BUDGET = 3, sized(10_000, 30)
_NAMES = sized(list(CLASSICS), list(CLASSICS)[:2])
# A function is solved when less than this share of its variance is left, on unseen rows.
_LEFT = 1e-4
_PEER_POPULATION = 500


def _operon(seed: int, evaluations: int) -> Any:
    """Its budget also counts the steps that tune a tree's coefficients."""
    from pyoperon.sklearn import SymbolicRegressor

    return SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sin,cos,exp,logabs,sqrtabs,constant,variable",
        population_size=_PEER_POPULATION,
        max_evaluations=evaluations,
        optimizer_iterations=5,
        random_state=seed,
    )


def _gplearn(seed: int, evaluations: int) -> Any:
    """Its fitness is the correlation, which is what linear scaling gives."""
    from gplearn.genetic import SymbolicTransformer
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline

    search = SymbolicTransformer(
        population_size=_PEER_POPULATION,
        generations=evaluations // _PEER_POPULATION,
        function_set=("add", "sub", "mul", "div", "sin", "cos", "log", "sqrt"),
        hall_of_fame=2,
        n_components=1,
        parsimony_coefficient=1e-5,
        random_state=seed,
    )
    return make_pipeline(search, LinearRegression())


# With each, the budgets that it is tried with. Operon is compiled, so it gets more.
_PEERS = {
    "pyoperon": (_operon, (2500, 10_000, 40_000, 160_000)),
    "gplearn": (_gplearn, (1000, 3000, 10_000)),
}


def _is_solved(problem: Problem, results: Any) -> bool:
    return bool(np.mean((results - problem.truth) ** 2) < _LEFT * problem.truth.var())


def run(seed: int, *, function: str, peer: str = "", **settings: Any) -> dict[str, Any]:
    """A peer starts anew with ever larger budgets, and only its last try counts."""
    problem = classic(function, seed)
    if not peer:
        random.seed(seed)
        pset = formula_set(problem.X.shape[1])
        return evolve(problem, pset, lambda found, _: _is_solved(problem, found), _BUDGET, settings)
    warnings.simplefilter("ignore")
    make, budgets = _PEERS[peer]
    for budget in budgets:
        model, started = make(seed, budget), time.process_time()
        model.fit(problem.X, problem.y)
        record = {"evaluations": budget, "cpu": time.process_time() - started}
        if solved := _is_solved(problem, model.predict(problem.unseen)):
            break
    size = model.stats_["model_length"] if peer == "pyoperon" else model[0][0].length_
    return record | {"best": model.score(problem.X, problem.y), "solved": solved, "size": size}


def _studies(methods: dict[str, Any], names: list[str], **options: Any) -> dict[str, Any]:
    return {
        name: compare(run, {m: each | {"function": name} for m, each in methods.items()}, **options)
        for name in names
    }


def _all(studies: dict[str, Any], method: str, field: str) -> list[Any]:
    return [value for study in studies.values() for value in study.values(method, field)]


def _tuned_subtree(options: dict[str, Any]) -> dict[str, Any]:
    """The settings that solve most of every other function, and then soonest."""
    methods = {str([*each.values()]): each for each in SUBTREE_SETTINGS}
    trial = _studies(methods, _NAMES[::2], runs=1, seed=TUNING_SEED, **options)
    best = max(methods, key=lambda m: (sum(_all(trial, m, "solved")), -sum(_all(trial, m, "cpu"))))
    print(methods[best], flush=True)
    return methods[best]


@click.command()
@click.argument("peers", nargs=-1, type=click.Choice(list(_PEERS)))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(peers: tuple[str, ...], **options: Any) -> None:
    """Rule operators beside tuned subtree operators, and any peers that are named."""
    subtree = _tuned_subtree(options)
    methods = {"rules": RECIPE, "subtree": subtree, **{peer: {"peer": peer} for peer in peers}}
    studies = _studies(methods, _NAMES, runs=_RUNS, seed=FIRST_SEED, **options)
    grid = Grid(studies)
    show("Runs solved", grid.table("solved", maximise=True))
    for field in ("evaluations", "cpu"):
        show(f"Median {field}", grid.table(field, maximise=False, average="median"))
    rows = []
    for method in methods:
        solved, evaluations, cpu = (
            _all(studies, method, f) for f in ("solved", "evaluations", "cpu")
        )
        figures = [statistics.median(evaluations), statistics.median(cpu)]
        figures.append(statistics.median(_all(studies, method, "size")))
        figures += [sum(each) / max(sum(solved), 1) for each in (evaluations, cpu)]
        rows.append([method, f"{sum(solved)} of {len(solved)}", *(f"{x:.4g}" for x in figures)])
    header = ["method", "solved", "median evaluations", "median CPU s", "median nodes"]
    show("All runs", Table([*header, "evaluations a solution", "CPU s a solution"], rows))


if __name__ == "__main__":
    main()
