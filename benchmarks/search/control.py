"""Control policies by rule and by subtree operators: ``python -m benchmarks.search.control``."""

import random
import statistics
import time
from typing import Any

import click
import numpy as np
from deap import algorithms, base, gp

from benchmarks._size import compare, sized
from benchmarks.search._control_problems import TASKS, Control, control, count_tests
from benchmarks.search._show import show
from benchmarks.search._tuning import FIRST_SEED, tuned_subtree
from deap_canonical import genRules
from problems._individuals import TreeMax
from problems.cli._options import FOLDER, jobs_option
from problems.search.trees import register_operators
from problems.studies import Grid

_RUNS, _TUNING_RUNS = 20, 3
_EPISODES, _TEST_EPISODES = sized((50_000, 100), (1300, 1))
_POPULATION, _ELITE, _MAX_LEN, _MOST_TESTS = 100, 3, 100, 6
_PRICE = 0.002  # of a node, in units of return
# A generation's race: the episodes of each round, and how many policies play them.
_ROUNDS = ((1, 100), (3, 50), (9, 20), (27, 7))
# The winners of the last generations race once more.
_FINALISTS, _FINAL_EPISODES = sized((15, 200), (1, 1))


class _Races:
    """Ranks policies on new episodes, which all that are still in the race share."""

    def __init__(self, task: Control, seed: int) -> None:
        self._task, self._generator = task, np.random.default_rng(seed)
        self.episodes = self.evaluations = 0

    def rank(self, trees: list[Any], rounds: tuple[tuple[int, int], ...]) -> list[Any]:
        """The distinct trees within the cap on tests, best first."""
        allowed = {_text(tree): tree for tree in trees if count_tests(tree) <= _MOST_TESTS}
        order, totals, played = list(allowed), dict.fromkeys(allowed, 0.0), 0
        self.evaluations += len(allowed)
        for episodes, players in rounds:
            starts, played = self._task.starts(episodes, self._generator), played + episodes
            scores = {}
            for text in order[:players]:
                totals[text] += episodes * self._task.simulate(allowed[text], starts)
                scores[text] = totals[text] / played - _PRICE * len(text)
                self.episodes += episodes
            order[:players] = sorted(scores, key=scores.__getitem__, reverse=True)
        return [allowed[text] for text in order]


def _text(tree: gp.PrimitiveTree) -> tuple[Any, ...]:
    return tuple(node.name if node.arity else node.value for node in tree)


def run(
    seed: int,
    *,
    task: str,
    operator: str,
    cxpb: float = 0.5,
    mutpb: float = 0.8,
    tournament: int = 7,
) -> dict[str, Any]:
    """``best`` is the winner's mean return in gymnasium, on episodes that are this seed's alone."""
    problem, toolbox = control(task), base.Toolbox()
    register_operators(toolbox, problem.logic, operator, tournament, _MAX_LEN)
    for name in ("mate", "mutate") if operator == "subtree" else ():
        toolbox.decorate(name, gp.staticLimit(len, _MAX_LEN))
    random.seed(seed)
    started, races, winners = time.process_time(), _Races(problem, seed), []
    population = [TreeMax(genRules(problem.logic, 1, 2)) for _ in range(_POPULATION)]
    reserve = _FINALISTS * _FINAL_EPISODES + sum(count * players for count, players in _ROUNDS)
    while races.episodes + reserve <= _EPISODES:
        ranked = races.rank(population, _ROUNDS)
        winners.append(ranked[0])
        places = {_text(tree): place for place, tree in enumerate(ranked)}
        for tree in population:
            tree.fitness.values = (-places.get(_text(tree), _POPULATION),)
        parents = toolbox.select(population, _POPULATION - _ELITE)
        population = ranked[:_ELITE] + algorithms.varAnd(parents, toolbox, cxpb, mutpb)
    best = races.rank(winners[-_FINALISTS:], ((_FINAL_EPISODES, _FINALISTS),))[0]
    cpu = time.process_time() - started
    test_seeds = range(seed * _TEST_EPISODES, (seed + 1) * _TEST_EPISODES)
    return {
        "best": statistics.mean(problem.play(best, each)[0] for each in test_seeds),
        "evaluations": races.evaluations,
        "episodes": races.episodes,
        "cpu": cpu,
        "tests": count_tests(best),
        "size": len(best),
        "program": str(best),
    }


@click.command()
@click.argument("tasks", nargs=-1, type=click.Choice(list(TASKS)))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(tasks: tuple[str, ...], **options: Any) -> None:
    """One recipe of rule operators for all tasks, beside subtree operators tuned to each."""
    studies = {}
    for task in tasks or TASKS:
        subtree = tuned_subtree(run, {"task": task}, _TUNING_RUNS, options)
        configurations = {"rules": {"task": task, "operator": "rules"}, "subtree": subtree}
        studies[task] = compare(run, configurations, runs=_RUNS, seed=FIRST_SEED, **options)
    grid = Grid(studies)
    for field in ("best", "tests", "cpu", "evaluations", "episodes"):
        table = grid.table(field, maximise=field == "best", baseline="subtree", average="median")
        show(f"Median {field}", table)
    show("Tests", grid.tests("best", baseline="subtree"))


if __name__ == "__main__":
    main()
