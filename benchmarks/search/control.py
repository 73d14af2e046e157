"""Control policies by rule and by subtree operators: ``python -m benchmarks.search.control``."""

import random
import statistics
import time
from pathlib import Path
from typing import Any

import click
from deap import base, gp

from benchmarks._size import compare, sized
from benchmarks.search._breeding import quick_clone, within
from benchmarks.search._control_problems import LANDER, MOST_STEPS, TASKS, control, count_mentions
from benchmarks.search._flight import show_best
from benchmarks.search._show import show
from benchmarks.search._tuning import tuned_subtree
from deap_canonical import Logic, eaRace, genRules
from problems._individuals import TreeMax
from problems.cli._options import FOLDER, jobs_option
from problems.search.trees import register_operators
from problems.studies import Grid

_POPULATION, _TEST_EPISODES = sized((100, 100), (8, 1))
_FIRST_SEED = 9000
_MAX_LEN, _MOST_MENTIONS = 100, 12
# A run's budget is in episodes, but the lander's in steps.
_EPISODES, _STEPS, _LEAST_EPISODES = sized((50_000, 5_000_000, 1000), (1000, 400_000, 100))
# Each stage may take this share of what is left. Its samples are what the best policy has seen.
_STAGES = (0.2, 0.4, 0.7, 1, 1, 1)
# The subtree operators get the best of these, as cxpb and mutpb.
_RATES = [(0.5, 0.2), (0.9, 1), (0.5, 0.8)]


def run(
    seed: int, *, task: str, operator: str, cxpb: float = 0.9, mutpb: float = 1
) -> dict[str, Any]:
    """``best`` is the winner's mean return in gymnasium, on episodes that are this seed's alone."""
    problem, toolbox, price = control(task), base.Toolbox(), TASKS[task].node_price
    toolbox.register(
        "evaluate", lambda tree, seed: (problem.trial(tree, seed) - price * len(tree),)
    )
    random.seed(seed)
    started, problem.steps, population, played = time.process_time(), 0, [], 0
    for share in _STAGES:
        problem.samples = problem.seen_by(
            gp.compile(population[0], problem.pset) if played else None
        )
        left = (_STEPS - problem.steps) // MOST_STEPS if task == LANDER else _EPISODES - played
        if (most := int(share * left)) < _LEAST_EPISODES:
            break
        logic = Logic(problem.pset, samples=problem.samples)
        register_operators(toolbox, logic, operator, 1, _MAX_LEN)
        toolbox.register("clone", quick_clone)
        for name in ("mate", "mutate"):
            toolbox.decorate(name, within(_is_short))
        population = population or [TreeMax(genRules(logic, 1, 2)) for _ in range(_POPULATION)]
        _, logbook = eaRace(
            population, toolbox, cxpb, mutpb, most, verbose=False, max_evaluations=most
        )
        played += sum(logbook.select("nevals"))
    record = {"evaluations": played, "steps": problem.steps, "cpu": time.process_time() - started}
    best = population[0]
    # Training draws its seeds from below 2**31.
    tests = [2**32 + seed * _TEST_EPISODES + each for each in range(_TEST_EPISODES)]
    policy = gp.compile(best, problem.pset)
    return record | {
        "best": statistics.mean(problem.play(policy, each)[0] for each in tests),
        "mentions": count_mentions(best),
        "size": len(best),
        "program": str(best),
    }


def _is_short(tree: gp.PrimitiveTree) -> bool:
    return len(tree) <= _MAX_LEN and count_mentions(tree) <= _MOST_MENTIONS


@click.command()
@click.argument("tasks", nargs=-1, type=click.Choice(list(TASKS)))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
@click.option("--picture", type=Path, help="Print the best lander, and draw its flights here.")
def main(tasks: tuple[str, ...], picture: Path | None, **options: Any) -> None:
    """One recipe of rule operators for all tasks, beside subtree operators tuned to each."""
    studies = {}
    for task in tasks or TASKS:
        runs, tuning_runs = (10, 1) if task == LANDER else (20, 3)
        subtree = tuned_subtree(run, {"task": task}, tuning_runs, options, _RATES)
        configurations = {"rules": {"task": task, "operator": "rules"}, "subtree": subtree}
        studies[task] = compare(run, configurations, runs=runs, seed=_FIRST_SEED, **options)
    grid = Grid(studies)
    for field in ("best", "mentions", "cpu", "evaluations", "steps"):
        table = grid.table(field, maximise=field == "best", baseline="subtree", average="median")
        show(f"Median {field}", table)
    show("Tests", grid.tests("best", baseline="subtree"))
    if picture and LANDER in studies:
        show_best(studies[LANDER], picture)


if __name__ == "__main__":
    main()
