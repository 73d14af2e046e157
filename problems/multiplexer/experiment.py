"""One seeded run on the multiplexer."""

import itertools
import random
import time
from typing import Any

from deap import base, tools

from deap_canonical import Logic
from problems import multiplexer
from problems._individuals import TreeMin
from problems._limits import MOST_GENERATIONS, MOST_INDIVIDUALS, check_whole
from problems.multiplexer._climb import climb
from problems.search.record import Progress, Recorder
from problems.search.trees import evolve

OPERATORS = ("guided", "rules", "subtree")
# A generation of the guided search, for its record.
_STEPS = 100
_POPULATION = 300
_POLISH_A_BIT, _MOST_POLISH = 75, 5000


def run(
    seed: int,
    *,
    operator: str = "guided",
    bits: int = 20,
    rows: int | None = None,
    evaluations: int = 30_000,
    population: int | None = None,
    price: float = multiplexer.PRICE,
    cxpb: float | None = None,
    mutpb: float | None = None,
    tournament: int | None = None,
    progress: Progress = None,
) -> dict[str, Any]:
    """A run is solved if its best tree is right on all of 100,000 unseen rows.

    "guided" is the rule operators with wanted outcomes, and "rules" is the same without them. The
    rates and the tournament are for "rules" and "subtree". By default those breed 300 trees, and
    "guided" keeps one, which it only mutates.
    """
    if operator not in OPERATORS:
        raise ValueError(f"operator must be one of {', '.join(OPERATORS)}, got {operator!r}")
    evaluations = check_whole("evaluations", evaluations, most=MOST_GENERATIONS)
    if population is None:
        population = 1 if operator == "guided" else _POPULATION
    check_whole("population", population, most=MOST_INDIVIDUALS)
    started, toolbox = time.process_time(), base.Toolbox()
    problem = multiplexer.register(toolbox, bits=bits, rows=rows, price=price, seed=seed)
    random.seed(seed)
    if operator == "guided":
        record, best = _guided(toolbox, problem, population, evaluations, progress)
    else:
        record, best = evolve(
            toolbox,
            Logic(problem.pset, boolean=True),
            operator,
            population=min(population, max(evaluations, 2)),  # one is the elite
            generations=max(evaluations // population - 1, 0),
            target=None,
            max_len=max(400, 20 * bits),
            progress=progress,
            cxpb=cxpb,
            mutpb=mutpb,
            tournament=tournament,
            redraws=0,
        )
    search_seconds = time.process_time() - started
    accuracy = problem.unseen_accuracy(best)
    return record | {
        "solved": accuracy == 1,
        "unseen_accuracy": accuracy,
        "errors": problem.errors(best),
        "tests": problem.tests(best),
        "height": best.height,
        "search_seconds": search_seconds,
    }


def _guided(
    toolbox: Any, problem: multiplexer.Multiplexer, population: int, budget: int, progress: Progress
) -> tuple[dict[str, Any], Any]:
    """Once no training row is wrong, the search goes on for a while, to shed chance rules."""
    recorder, logbook = Recorder(progress), tools.Logbook()
    search = climb(
        toolbox.population(population),
        lambda tree: toolbox.evaluate(tree)[0],
        problem.logic,
    )
    polish, used = min(_POLISH_A_BIT * problem.bits, _MOST_POLISH), 0
    while used < budget and polish > 0:
        steps = min(_STEPS if used else population, budget - used)
        tree, cost = min(itertools.islice(search, steps), key=lambda step: step[1])
        leader = TreeMin(tree)
        leader.fitness.values = (cost,)
        recorder.compile([max(leader, recorder.best or leader, key=lambda each: each.fitness)])
        logbook.record(nevals=steps)
        used += steps
        polish -= 0 if problem.errors(recorder.best) else steps
    return recorder.record(logbook, None, program=str(recorder.best)), recorder.best
