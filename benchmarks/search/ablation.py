"""What each edit of ``mutRule`` is worth: ``python -m benchmarks.search.ablation``.

Each task is run with all edits, and then without each one that it uses, on the tuning seeds.
"""

import math
import statistics
import warnings
from collections.abc import Callable
from typing import NamedTuple
from unittest import mock

import click
import numpy as np

from benchmarks._size import sized
from benchmarks.search import _rule_problems, control, regimes, rules
from benchmarks.search._formula_runs import RECIPE
from benchmarks.tables._data import TUNING, load
from deap_canonical._variation.edits import SHARES
from deap_canonical.tables import RuleListClassifier, _classification
from problems.multiplexer import experiment
from problems.studies import Table

_FIRST_SEED = 1000
_TINY = sized({}, {"population": 8, "generations": 1})


class Task(NamedTuple):
    measure: str
    cost: Callable[[int], float]  # of one seed's run: lower is better
    situation: str
    runs: int


def _evaluations(problem: str, **settings: int) -> Callable[[int], float]:
    def cost(seed: int) -> float:
        return rules.run(seed, problem=problem, operator="rules", **settings, **_TINY)[
            "evaluations"
        ]

    return cost


def _food_left(seed: int) -> float:
    return 89 - rules.run(seed, problem="ant", operator="rules", **_TINY)["best"]


def _lost_return(task: str) -> Callable[[int], float]:
    return lambda seed: -control.run(seed, task=task, operator="rules")["best"]


def _guided_fitness(seed: int) -> float:
    size = sized({"bits": 70, "evaluations": 1500}, {"rows": 100, "evaluations": 100})
    return experiment.run(seed, **size)["best"]


def _formula_evaluations(seed: int) -> float:
    record = regimes.run(seed, larger_share=1 / 3, **RECIPE)
    return math.log(record["evaluations"])


def _table_cost(seed: int) -> float:
    """As the search has it, on the labels themselves: a teacher would hide what an edit finds."""
    X, y = load(sized(TUNING, ["iris"])[seed % sized(len(TUNING), 1)])
    with mock.patch.object(_classification, "can_teach", lambda sample: False):
        model = RuleListClassifier(random_state=seed).fit(X, y)
    squares = np.square(model.predict_proba(X) - (y[:, None] == model.classes_)).sum()
    return math.sqrt(squares + 0.02 * len(y)) + 0.125 * model.n_tests_


TASKS = {
    "stairs": Task("evaluations", _evaluations("stairs", redraws=0), "rules", 100),
    "multiplexer": Task("evaluations", _evaluations("multiplexer"), "rules", 24),
    "parity": Task("evaluations", _evaluations("parity"), "combining", 30),
    "ant": Task("food left", _food_left, "combining", 20),
    "car": Task("steps", _lost_return("MountainCar-v0"), "thresholds", 12),
    "acrobot": Task("steps", _lost_return("Acrobot-v1"), "sums_in_tests", 12),
    "pendulum": Task("cost", _lost_return("Pendulum-v1"), "sums_as_outcomes", 12),
    "multiplexer-70": Task("fitness", _guided_fitness, "goal", 10),
    "regimes": Task("log of evaluations", _formula_evaluations, "goal", 30),
    "tables": Task("cost", _table_cost, "goal", 12),
}


def _costs(task: Task) -> list[float]:
    # A Logic keeps the edits that it has drawn up.
    for make in (
        _rule_problems.multiplexer,
        _rule_problems.parity,
        _rule_problems.ant,
    ):
        make.cache_clear()
    return [task.cost(_FIRST_SEED + run) for run in range(sized(task.runs, 2))]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TASKS)))
def main(names: tuple[str, ...]) -> None:
    """The mean change in cost without each edit. An edit pays if that is above 0."""
    warnings.simplefilter("ignore")
    for name in names or TASKS:
        task = TASKS[name]
        whole, rows = _costs(task), []
        used = [edit for edit, shares in SHARES.items() if task.situation in shares]
        for edit in sized(used, used[:1]):
            with mock.patch.dict(SHARES, {edit: {}}):
                changes = [cost - before for cost, before in zip(_costs(task), whole)]
            error = statistics.stdev(changes) / math.sqrt(len(changes))
            rows.append([edit.__name__, f"{statistics.mean(changes):+.4g}", f"{error:.2g}"])
        click.echo(f"\n{name}: {statistics.mean(whole):.5g} {task.measure} with all edits\n")
        click.echo(Table(["without", "change", "standard error"], rows))


if __name__ == "__main__":
    main()
