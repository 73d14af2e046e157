"""Recover hidden piecewise functions: ``python -m benchmarks.search.regimes``."""

import random
from typing import Any

import click
import numpy as np
from deap import gp

from benchmarks._size import compare, sized
from benchmarks.search._formula_problems import NOISE, formula_set, hidden
from benchmarks.search._formula_runs import RECIPE, SUBTREE_SETTINGS, evolve
from benchmarks.search._show import show
from benchmarks.search._tuning import FIRST_SEED
from problems.cli._options import FOLDER, jobs_option
from problems.studies import Grid

_RUNS, _BUDGET = 30, sized(4000, 30)
# The share of the terms that the operators' bank lacks.
_KINDS = {"all terms in the bank": 0, "a third outside": 1 / 3}
_METHODS = {
    "rules": RECIPE,
    "rules, error alone": RECIPE | {"node_price": 0, "budget": _BUDGET // 4},
    "subtree": SUBTREE_SETTINGS[2],
}
_RIGHT_ROWS, _MOST_GROWTH = 0.95, 1.2


def run(
    seed: int, *, larger_share: float, budget: int = _BUDGET, **settings: Any
) -> dict[str, Any]:
    """A tree is ``close`` if it is within the noise's sd of the truth on 95% of the unseen rows.

    It has ``solved`` the problem if it is also at most a fifth larger than the true one.
    """
    (problem, text), pset = hidden(seed, larger_share), formula_set(4, has_rules=True)
    true_size, closes = len(gp.PrimitiveTree.from_string(text, pset)), []

    def is_solved(results: Any, size: int) -> bool:
        is_near = np.abs(results - problem.truth) < NOISE * problem.truth.std()
        closes.append(bool(is_near.mean() >= _RIGHT_ROWS))
        return closes[-1] and size <= _MOST_GROWTH * true_size

    random.seed(seed)
    record = evolve(problem, pset, is_solved, budget, settings)
    return record | {"close": int(closes[-1]), "growth": record["size"] / true_size}


@click.command()
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(**options: Any) -> None:
    """Each run has a function of its own, 500 rows of it, and 4,000 evaluations."""
    studies = {}
    for kind, share in _KINDS.items():
        methods = {name: each | {"larger_share": share} for name, each in _METHODS.items()}
        studies[kind] = compare(run, methods, runs=_RUNS, seed=FIRST_SEED, **options)
    grid = Grid(studies)
    show("Runs solved", grid.table("solved", maximise=True))
    show("Share that ends close", grid.table("close", maximise=True))
    for field in ("evaluations", "cpu", "growth"):
        show(f"Median {field}", grid.table(field, maximise=False, average="median"))


if __name__ == "__main__":
    main()
