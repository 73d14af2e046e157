"""One run of `eaMerge` or of a rival, at 100 evaluations a generation."""

import random
from functools import partial
from typing import Any, NamedTuple

from deap import base, tools

from deap_mhc import cxMHC, eaMerge

from ._merge_problems import PROBLEMS, Problem

BATCH = 100
_REDRAWS = 10  # of a child that equals a parent, as in eaMerge


class Settings(NamedTuple):
    method: str
    edits: int  # in each mutation
    parents: int = 0  # the best so many of parents and children breed; or else
    tournament: int = 0  # the children and the best parent breed, by tournaments of this size
    cxpb: float = 0.0
    points: Any = 1


class _Fitness(base.Fitness):
    weights = (-1.0,)


class _Individual(list):
    def __init__(self, genes: Any) -> None:
        super().__init__(genes)
        self.fitness = _Fitness()


def run(name: str, settings: Settings, seed: int, generations: int) -> list[float]:
    """The least cost so far, after each generation from 0 on."""
    problem = PROBLEMS[name](seed)
    random.seed(seed)
    genomes = [list(problem.start()) for _ in range(BATCH)]
    search = _merging if settings.method == "eaMerge" else _breeding
    return search(problem, settings, genomes, generations)


def _mutate(problem: Problem, edits: int, genome: list[Any]) -> tuple[list[Any]]:
    """Each edit is an insertion, a deletion or a substitution, with equal chances."""
    for _ in range(edits):
        kind, place = int(3 * random.random()), int(random.random() * len(genome))
        if kind == 0 and len(genome) < problem.max_len:
            genome.insert(int(random.random() * (len(genome) + 1)), problem.gene())
        elif kind == 1 and len(genome) > 1:
            del genome[place]
        elif kind == 2:
            genome[place] = problem.nudge(genome[place]) if problem.nudge else problem.gene()
    return (genome,)


def _merging(problem: Problem, settings: Settings, genomes: list, generations: int) -> list[float]:
    toolbox = base.Toolbox()
    toolbox.register("clone", _Individual)
    toolbox.register("evaluate", problem.evaluate)
    toolbox.register("mutate", partial(_mutate, problem, settings.edits))
    stats = tools.Statistics(lambda individual: individual.fitness.values[0])
    stats.register("cost", min)
    population = list(map(_Individual, genomes))
    _, logbook = eaMerge(population, toolbox, generations, stats, verbose=False, key=problem.key)
    return logbook.select("cost")


def _breeding(problem: Problem, settings: Settings, genomes: list, generations: int) -> list[float]:
    ranked: list[tuple[float, list[Any]]] = []
    curve = []
    for generation in range(generations + 1):
        if generation:
            genomes = [_child(problem, settings, ranked) for _ in range(BATCH)]
        # Children come first, so that they win ties and the search can drift.
        scored = [(problem.evaluate(genome)[0], genome) for genome in genomes]
        scored += ranked[:1] if settings.tournament else ranked
        ranked = sorted(scored, key=lambda pair: pair[0])[: settings.parents or BATCH]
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
                options = {"points": settings.points, "key": problem.key}
                cxMHC(child, father[:], max_len=problem.max_len, **options)
            else:
                child = tools.cxMessyOnePoint(child, father[:])[0][: problem.max_len] or mother[:]
        _mutate(problem, settings.edits, child)
        if mother != child != father:
            break
    return child
