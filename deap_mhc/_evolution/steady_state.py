"""The steady-state loop of Defoin Platel, Clergue and Collard."""

import math
import random
from collections.abc import Callable
from typing import Any

from deap import tools

from .._shared.logbook import Reporter, evaluate_unscored
from .._shared.options import check_rate, check_target, check_toolbox, whole
from .cloning import cloner
from .tournaments import Tournaments


def eaSteadyState(
    population: list[Any],
    toolbox: Any,
    cxpb: float,
    mutpb: float,
    ngen: int,
    stats: Any = None,
    halloffame: Any = None,
    verbose: bool = __debug__,
    *,
    tournsize: int = 10,
    target: float | None = None,
    batch: int = 2,
    rng: Any = random,
) -> tuple[list[Any], tools.Logbook]:
    """`algorithms.eaSimple` in steady state: each child replaces the loser of a tournament.

    The best is never lost. A generation is as many children as the population holds. Parents come
    from tournaments, or from `toolbox.select` if there is one. That is called for each pair, so one
    that sorts the population is slow.

    :param tournsize: The size of the loop's own tournaments.
    :param target: Stop as soon as the first fitness value is this good.
    :param batch: How many children go to `toolbox.map` at once. Raise it for a pool of workers.
    :param rng: Anything with a `random()` method, for the loop's own draws.
    """
    _check(population, toolbox, cxpb, mutpb, target)
    ngen, tournsize = whole("ngen", ngen, 0), whole("tournsize", tournsize, 1)
    batch = whole("batch", batch, 1)

    reporter = Reporter(stats, halloffame, verbose)
    reporter.report(0, evaluate_unscored(population, toolbox), population, population)

    # NaN is reached by nothing, where an infinite fitness would reach infinity.
    goal = math.nan if target is None else target * population[0].fitness.weights[0]
    solved = any(individual.fitness.wvalues[0] >= goal for individual in population)
    winners = _tournament_size(toolbox, tournsize)
    clone = cloner(toolbox, population[0])
    tournaments = Tournaments(population, winners or tournsize, tournsize, rng)
    select = tournaments.winner if winners else _selector(toolbox, population)
    for generation in range(1, ngen + 1):
        if solved:
            break
        newcomers: list[Any] = []
        evaluations = 0
        for left in range(len(population), 0, -batch):
            children, unscored = _breed(min(batch, left), select, clone, toolbox, cxpb, mutpb, rng)
            for child, values in zip(unscored, toolbox.map(toolbox.evaluate, unscored)):
                child.fitness.values = values
                solved = solved or child.fitness.wvalues[0] >= goal
            for child in children:
                tournaments.replace_loser(child)
            evaluations += len(unscored)
            if halloffame is not None:
                newcomers += unscored
            if solved:
                break
        reporter.report(generation, evaluations, population, newcomers)
    return population, reporter.logbook


def _breed(
    count: int,
    select: Callable[[], Any],
    clone: Callable[[Any], Any],
    toolbox: Any,
    cxpb: float,
    mutpb: float,
    rng: Any,
) -> tuple[list[Any], list[Any]]:
    """Return the children, and those of them that need evaluating."""
    children: list[Any] = []
    unscored = []
    while count > 0:
        pair = clone(select()), clone(select())
        crossed = rng.random() < cxpb
        if crossed:
            pair = toolbox.mate(*pair)
            if pair[0] is pair[1]:  # as `gp.staticLimit` may return them
                pair = pair[0], clone(pair[1])
        for child in pair if count > 1 else pair[:1]:
            mutated = rng.random() < mutpb
            if mutated:
                (child,) = toolbox.mutate(child)
            if crossed or mutated or not child.fitness.valid:  # a user's clone may drop it
                del child.fitness.values
                unscored.append(child)
            children.append(child)
        count -= 2
    return children, unscored


def _tournament_size(toolbox: Any, default: int) -> int | None:
    """The size of the tournaments that choose parents, or None if something else does."""
    if not hasattr(toolbox, "select"):
        return default
    select = toolbox.select
    if getattr(select, "func", None) is tools.selTournament and [*select.keywords] == ["tournsize"]:
        return whole("tournsize", select.keywords["tournsize"], 1)
    return None


def _selector(toolbox: Any, population: list[Any]) -> Callable[[], Any]:
    """Parents are selected in pairs, or `tools.selBest` would cross the best with itself."""
    chosen: list[Any] = []

    def select() -> Any:
        if not chosen:
            chosen.extend(toolbox.select(population, 2))
        return chosen.pop(0)

    return select


def _check(population: list[Any], toolbox: Any, cxpb: float, mutpb: float, target: Any) -> None:
    check_rate("cxpb", cxpb)
    check_rate("mutpb", mutpb)
    if len(population) < 2:
        raise ValueError(f"the population needs at least 2 individuals, got {len(population)}")
    check_target(target)
    check_toolbox(toolbox, evaluate=True, mate=cxpb, mutate=mutpb)
