"""Rule operators beside subtree operators: ``python -m benchmarks.search.rules``."""

import random
import time
from functools import partial
from typing import Any

import click
from deap import algorithms, base, gp, tools

from benchmarks._size import compare, sized
from benchmarks.search import _rule_problems
from benchmarks.search._show import show
from benchmarks.search._tuning import FIRST_SEED, tuned_subtree
from problems import robot
from problems._individuals import TreeMax
from problems.cli._options import FOLDER, jobs_option
from problems.robot import experiment as robot_experiment
from problems.search.record import Recorder
from problems.search.trees import RECIPES, evolve, register_operators
from problems.studies import Grid

# For each row: its runs, and the settings that both sides share.
_ROWS: dict[str, tuple[int, dict[str, Any]]] = {
    "2pillars-eaSimple": (100, {"problem": "2pillars", "plain": True}),
    "multiplexer": (100, {"problem": "multiplexer"}),
    "parity": (30, {"problem": "parity"}),
    "ant": (30, {"problem": "ant"}),
    **{world: (30, {"problem": world, "redraws": 0}) for world in ("cross", "stairs", "alcoves")},
    **{table: (30, {"problem": table}) for table in _rule_problems.TABLES},
}
_TUNING_RUNS, _MAX_LEN = 6, 400


def run(
    seed: int, *, problem: str, operator: str, plain: bool = False, **settings: Any
) -> dict[str, Any]:
    """With ``plain``, the robot is bred by ``algorithms.eaSimple``."""
    started = time.process_time()
    if plain:
        record = _robot_by_ea_simple(seed, problem, operator, RECIPES[operator] | settings)
    elif problem in robot.WORLDS:
        record = robot_experiment.run(seed, world=problem, operator=operator, **settings)
    else:
        record = _other_problem(seed, problem, operator, **settings)
    return record | {"cpu": time.process_time() - started}


def _robot_by_ea_simple(
    seed: int, world: str, operator: str, settings: dict[str, Any]
) -> dict[str, Any]:
    toolbox, recorder = base.Toolbox(), Recorder()
    loaded = robot.register(toolbox, world=world)
    register_operators(toolbox, loaded.logic, operator, settings["tournament"], _MAX_LEN)
    for name in ("mate", "mutate") if operator == "subtree" else ():
        toolbox.decorate(name, gp.staticLimit(len, _MAX_LEN))
    random.seed(seed)
    rates = settings["cxpb"], settings["mutpb"]
    _, logbook = algorithms.eaSimple(
        toolbox.population(sized(200, 8)), toolbox, *rates, sized(50, 1), recorder, verbose=False
    )
    return recorder.record(logbook, loaded.max_score)


def _other_problem(
    seed: int, problem: str, operator: str, samples: bool = False, **settings: Any
) -> dict[str, Any]:
    if problem in _rule_problems.TABLES:
        chosen = _rule_problems.classifier(problem, seed, samples)
    else:
        chosen = getattr(_rule_problems, problem)()
    random.seed(seed)
    toolbox = base.Toolbox()
    pset = chosen.logic.pset
    toolbox.register("individual", lambda: TreeMax(gp.genHalfAndHalf(pset, *chosen.depths)))
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    toolbox.register("evaluate", chosen.evaluate)
    # Redraws need cases: a sample of all inputs misses too many changes of behaviour.
    budget = {"population": 300, "generations": 30 if chosen.test else 60, "redraws": 0} | settings
    record, best = evolve(toolbox, chosen.logic, operator, target=chosen.target, **budget)
    return record | ({"test": chosen.test(best)[0]} if chosen.test else {})


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(list(_ROWS)))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(rows: tuple[str, ...], **options: Any) -> None:
    """One recipe of rule operators for all problems, beside subtree operators tuned to each."""
    options["tiny"] = {"population": 8, "generations": 1}
    studies = {}
    for row in rows or _ROWS:
        runs, shared = _ROWS[row]
        subtree = tuned_subtree(run, shared, _TUNING_RUNS, options)
        configurations = {"rules": shared | {"operator": "rules"}, "subtree": subtree}
        if row in _rule_problems.TABLES:
            configurations["rules, samples"] = configurations["rules"] | {"samples": True}
        studies[row] = compare(run, configurations, runs=runs, seed=FIRST_SEED, **options)
    grid = Grid(studies)
    table = partial(grid.table, baseline="subtree")
    show("Runs solved", table("solved", maximise=True))
    show("Mean best fitness", table("best", maximise=True))
    for field in ("generations", "size", "cpu"):
        show(f"Median {field}", table(field, maximise=False, average="median"))
    show("Tests", grid.tests("solved", "best", baseline="subtree"))
    if tables := {row: studies[row] for row in studies if row in _rule_problems.TABLES}:
        grid = Grid(tables)
        accuracy = grid.table("test", maximise=True, baseline="subtree", average="median")
        show("Median test accuracy", accuracy)
        show("Tests", grid.tests("test", baseline="subtree"))


if __name__ == "__main__":
    main()
