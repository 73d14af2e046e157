"""Runs of `eaMerge` and of its rivals, each from 100 random genomes, and how they are tuned."""

import random
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from deap import base, tools
from numpy.typing import NDArray

from benchmarks._size import sized
from deap_mhc import cxMHC, eaMerge, mutEdit

from ._merge_problems import PROBLEMS, Problem

TUNING_SEEDS, FRESH_SEEDS = range(100, sized(104, 101)), range(1000, sized(1020, 1002))
_START, _FINALISTS = 100, 5
_REDRAWS = 10  # of a child that equals a parent, as in eaMerge


class Settings(NamedTuple):
    method: str
    edits: int  # calls of mutEdit in each mutation
    parents: int = 0  # the best so many of parents and children breed; or else
    tournament: int = 0  # the children and the best parent breed, by tournaments of this size
    cxpb: float = 0.0
    points: Any = 1
    variant: int = 2
    batch: int = 100  # evaluations in each generation
    rates: tuple[tuple[str, float], ...] = ()  # of mutEdit, where they are not its defaults


class _Fitness(base.Fitness):
    weights = (-1.0,)


class _Individual(list):
    def __init__(self, genes: Any) -> None:
        super().__init__(genes)
        self.fitness = _Fitness()


def tuned(name: str, grid: list[Settings], evaluations: int, generation: int = -1) -> Settings:
    """Every setting runs on the first tuning seed, and the most promising on the others too."""

    def cost(seeds: range, settings: Settings) -> float:
        return curves(name, settings, seeds, evaluations)[:, generation].mean()

    finalists = sorted(grid, key=partial(cost, TUNING_SEEDS[:1]))[:_FINALISTS]
    return min(finalists, key=partial(cost, TUNING_SEEDS))


def curves(name: str, settings: Settings, seeds: range, evaluations: int) -> NDArray:
    """A row for each seed: the least cost so far, after each generation from 0 on."""
    return np.array([_run(name, settings, seed, evaluations) for seed in seeds])


@cache
def _run(name: str, settings: Settings, seed: int, evaluations: int) -> list[float]:
    problem = PROBLEMS[name](seed)
    random.seed(seed)
    genomes = [list(problem.start()) for _ in range(_START)]
    search = _merging if settings.method == "eaMerge" else _breeding
    return search(problem, settings, genomes, evaluations // settings.batch)


def _mutate(problem: Problem, settings: Settings, genome: list[Any]) -> tuple[list[Any]]:
    rates = dict(settings.rates)
    for _ in range(settings.edits):
        mutEdit(genome, problem.gene, nudge=problem.nudge, max_len=problem.max_len, **rates)
    return (genome,)


def _merging(problem: Problem, settings: Settings, genomes: list, generations: int) -> list[float]:
    toolbox = base.Toolbox()
    toolbox.register("clone", _Individual)
    toolbox.register("evaluate", problem.evaluate)
    toolbox.register("mutate", _mutate, problem, settings)
    stats = tools.Statistics(lambda individual: individual.fitness.values[0])
    stats.register("cost", min)
    population = list(map(_Individual, sorted(genomes, key=problem.evaluate)[: settings.batch]))
    _, logbook = eaMerge(population, toolbox, generations, stats, verbose=False, key=problem.key)
    return logbook.select("cost")


def _breeding(problem: Problem, settings: Settings, genomes: list, generations: int) -> list[float]:
    ranked: list[tuple[float, list[Any]]] = []
    curve = []
    for generation in range(generations + 1):
        if generation:
            genomes = [_child(problem, settings, ranked) for _ in range(settings.batch)]
        # Children come first, so that they win ties and the search can drift.
        scored = [(problem.evaluate(genome)[0], genome) for genome in genomes]
        scored += ranked[:1] if settings.tournament else ranked
        ranked = sorted(scored, key=lambda pair: pair[0])[: settings.parents or settings.batch]
        curve.append(ranked[0][0])
    return curve


def _child(problem: Problem, settings: Settings, ranked: list[tuple[float, list]]) -> list[Any]:
    def select() -> list[Any]:
        draw = min([random.random() for _ in range(settings.tournament or 1)])
        return ranked[int(draw * len(ranked))][1]

    for _ in range(_REDRAWS):
        mother = father = select()
        child = mother[:]
        if random.random() < settings.cxpb:
            father = select()
            if settings.method == "cxMHC":
                options = {"points": settings.points, "variant": settings.variant}
                cxMHC(child, father[:], key=problem.key, max_len=problem.max_len, **options)
            else:
                child = tools.cxMessyOnePoint(child, father[:])[0][: problem.max_len] or mother[:]
        _mutate(problem, settings, child)
        if mother != child != father:
            break
    return child
