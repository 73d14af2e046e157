"""A generational loop for a fitness that is noisy."""

import functools
import inspect
import math
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from deap import algorithms, base, tools

from deap_mhc._shared.logbook import Reporter
from deap_mhc._shared.options import check_rate, check_toolbox, limit

# The rounds of a race: the trials of each, and the share of the population that plays them.
_ROUNDS = ((1, 1), (1, 0.4), (2, 0.15), (4, 0.06), (6, 0.03))
_ELITE, _TOURNAMENT = 3, 7
# The leaders of the last generations meet in a final, which gets this share of all trials.
_FINALISTS, _FINAL_SHARE = 16, 0.06
# The share of all trials, and the most, that then measure the winner.
_MEASURING_SHARE, _MOST_MEASURING = 0.02, 200

# For each round: its trials, and how many play them.
Rounds = Sequence[tuple[int, int]]


def eaRace(
    population: list[Any],
    toolbox: base.Toolbox,
    cxpb: float,
    mutpb: float,
    ngen: int | None,
    stats: tools.Statistics | None = None,
    halloffame: tools.HallOfFame | None = None,
    verbose: bool = True,
    *,
    max_evaluations: int | None = None,
) -> tuple[list[Any], tools.Logbook]:
    """``eaSimple`` for a noisy fitness, where ``toolbox.evaluate(individual, seed)`` is one trial.

    Each generation is a race on new seeds. All play one trial, and the better ones play more, on
    the seeds that a round shares. A round is one ``toolbox.map``, and equal individuals play once.
    Parents are chosen by their places, so the toolbox needs no ``select``. Any genome will do.

    At the end the leaders of the last generations race again, and new trials measure the winner.
    The logbook's last row has their mean as ``winner``, with its ``stderr``. The population comes
    back best first. Only the winner keeps a fitness and enters ``halloffame``, because any other
    score may be luck.

    :param ngen: The most generations, or None to use up ``max_evaluations``.
    :param max_evaluations: The most trials in all, or None. It must cover a generation, which takes
        about two for each individual, and at least 28. The end takes a twelfth of the whole.

    >>> class Closeness(base.Fitness):
    ...     weights = (1.0,)
    >>> class Guess(list):
    ...     def __init__(self, genes):
    ...         super().__init__(genes)
    ...         self.fitness = Closeness()
    >>> def trial(guess, seed):
    ...     return (-abs(guess[0] - random.Random(seed).gauss(3, 1)),)
    >>> toolbox = base.Toolbox()
    >>> toolbox.register("evaluate", trial)
    >>> toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.3, indpb=1)
    >>> random.seed(0)
    >>> population = [Guess([0.0]) for _ in range(30)]
    >>> population, logbook = eaRace(population, toolbox, 0, 0.8, 30, verbose=False)
    >>> round(population[0][0])
    3
    """
    check_rate("cxpb", cxpb)
    check_rate("mutpb", mutpb)
    last, budget = limit("ngen", ngen, 0), limit("max_evaluations", max_evaluations, 1)
    if ngen is None and max_evaluations is None:
        raise ValueError("ngen and max_evaluations cannot both be None")
    check_toolbox(toolbox, evaluate=True, mate=cxpb, mutate=mutpb)
    _check_takes_a_seed(toolbox.evaluate)
    if not isinstance(population, list):
        raise TypeError(f"population must be a list, got {type(population).__name__}")
    if len(population) < 2:
        raise ValueError(f"a race needs at least 2 individuals, got {len(population)}")
    track = _Track(toolbox, population[0].fitness.weights)
    rounds = [(trials, max(round(share * len(population)), 2)) for trials, share in _ROUNDS]
    a_race = sum(trials * players for trials, players in rounds)
    if budget < (least := _with_the_end(a_race)):
        raise ValueError(
            f"max_evaluations must be at least {least:,} for {len(population):,} individuals, "
            f"got {budget:,}: raise it, or take a smaller population"
        )

    reporter = Reporter(stats, halloffame, verbose)
    reporter.logbook.header += ["winner", "stderr"]
    leaders = []
    for generation in range(last + 1):
        spent = track.trials
        offspring = _bred(population, toolbox, cxpb, mutpb) if generation else population
        population[:] = track.ranked(offspring, rounds)
        leaders.append(population[0])
        if generation == last or _with_the_end(track.trials + a_race) > budget:
            break
        reporter.report(generation, track.trials - spent, population, [])

    winner, mean, error = track.winner([*leaders[::-1][:_FINALISTS], *population[1:_ELITE]])
    winner.fitness.values = (mean,)
    reporter.report(
        generation, track.trials - spent, population, [winner], winner=mean, stderr=error
    )
    for each in population:
        del each.fitness.values
    # It takes the place of its equal or, if that has died out, of the last.
    population.pop(next((at for at, each in enumerate(population) if _are_equal(each, winner)), -1))
    population.insert(0, winner)
    return population, reporter.logbook


def _check_takes_a_seed(evaluate: Callable[..., Any]) -> None:
    """An ``evaluate`` from another loop could take the seed for one of its own options."""
    signature = inspect.signature(evaluate)
    try:
        *_, name = signature.bind("individual", "seed").arguments
    except TypeError:
        name = ""
    is_optional = name and signature.parameters[name].default is not inspect.Parameter.empty
    if not name or (is_optional and name != "seed"):
        raise TypeError(
            f"eaRace calls evaluate(individual, seed), but evaluate takes {signature}: "
            "add `seed` as its second parameter"
        )


def _bred(ranked: list[Any], toolbox: base.Toolbox, cxpb: float, mutpb: float) -> list[Any]:
    """The best few that differ, and the children of tournaments on places."""
    elite = [group[0] for group in _groups(ranked)[: min(_ELITE, len(ranked) // 2)]]
    places = [
        min(random.choices(range(len(ranked)), k=_TOURNAMENT))
        for _ in range(len(ranked) - len(elite))
    ]
    children = algorithms.varAnd([ranked[place] for place in places], toolbox, cxpb, mutpb)
    return [*map(toolbox.clone, elite), *children]


def _the_end(trials: int) -> tuple[int, int]:
    """The trials for the final and for measuring its winner, after so many in the generations."""
    measuring = min(int(_MEASURING_SHARE * trials) + 10, _MOST_MEASURING)
    return int(_FINAL_SHARE * trials), measuring


def _with_the_end(trials: int) -> int:
    return trials + sum(_the_end(trials))


class _Track:
    """Plays the trials, and counts them."""

    def __init__(self, toolbox: base.Toolbox, weights: Sequence[float]) -> None:
        if len(weights) != 1:
            raise ValueError(
                f"eaRace ranks by one objective, but the fitness has {len(weights)}: "
                "let evaluate add them up, as in (score - 0.1 * len(individual),)"
            )
        self._toolbox, self._weight, self.trials = toolbox, weights[0], 0

    def ranked(self, individuals: list[Any], rounds: Rounds) -> list[Any]:
        """Best first: by the round that each reached, and then by its fitness, the mean."""
        groups = _groups(individuals)
        order, totals, played = list(range(len(groups))), np.zeros(len(groups)), 0
        for trials, count in rounds:
            players, played = order[:count], played + trials
            results = self._play([groups[at][0] for at in players], trials)
            with np.errstate(invalid="ignore"):  # infinite scores of both signs
                totals[players] += results.sum(axis=1)
            for at in players:
                for individual in groups[at]:
                    individual.fitness.values = (float(totals[at] / played),)
            merits = np.where(np.isnan(totals), -math.inf, totals * self._weight)
            order[:count] = sorted(players, key=lambda at: -merits[at])
        return [individual for at in order for individual in groups[at]]

    def winner(self, finalists: list[Any]) -> tuple[Any, float, float]:
        """The best in a final, with its mean and standard error on further trials."""
        finalists = [self._toolbox.clone(group[0]) for group in _groups(finalists)]
        for_final, for_measuring = _the_end(self.trials)
        # Half go out after each round, and all rounds cost the same.
        counts = [math.ceil(len(finalists) / 2**at) for at in range(len(finalists).bit_length())]
        counts = [count for count in counts if count > 1]
        rounds = [(for_final // len(counts) // count, count) for count in counts]
        best = self.ranked(finalists, [each for each in rounds if each[0]])[0]
        (results,) = self._play([best], for_measuring)
        with np.errstate(invalid="ignore"):
            return best, float(results.mean()), float(results.std(ddof=1) / math.sqrt(len(results)))

    def _play(self, players: list[Any], trials: int) -> Any:
        """A row of results for each player, on the same new seeds."""
        seeds = [random.getrandbits(31) for _ in range(trials)]
        games = [(player, seed) for player in players for seed in seeds]
        # A trial may seed these. In a pool that leaves them alone, and so it must here.
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            results = [*self._toolbox.map(functools.partial(_trial, self._toolbox.evaluate), games)]
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
        self.trials += len(games)
        return np.reshape(results, (len(players), trials))


def _trial(evaluate: Callable[..., Any], game: tuple[Any, int]) -> float:
    result = evaluate(*game)
    if result is None or np.size(result) != 1:
        raise ValueError(f"evaluate must give one number for a trial, as (score,), got {result!r}")
    return float(np.ravel(result)[0])


def _groups(individuals: list[Any]) -> list[list[Any]]:
    """Equal individuals, in the order in which they first occur."""
    groups: list[list[Any]] = []
    by_text: dict[str, list[list[Any]]] = {}  # a genome need not be hashable
    for individual in individuals:
        alike = by_text.setdefault(str(individual), [])
        group = next((each for each in alike if _are_equal(each[0], individual)), None)
        if group is None:
            alike.append(group := [])
            groups.append(group)
        group.append(individual)
    return groups


def _are_equal(one: Any, other: Any) -> bool:
    """In their genes, and in every attribute but the fitness."""
    attributes = [getattr(each, "__dict__", {}) | {"fitness": None} for each in (one, other)]
    return _hold_the_same(one, other) and _hold_the_same(*attributes)


def _hold_the_same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    try:
        return bool(one == other)
    except ValueError:  # they hold arrays, such as a network's layers
        if isinstance(one, dict):
            one, other = list(one.items()), list(other.items())
        is_sequence = isinstance(one, list | tuple) and len(one) == len(other)
        return is_sequence and all(map(_hold_the_same, one, other))
