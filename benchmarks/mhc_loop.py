"""`eaSteadyState`, `mutEdit`, and the evaluators of the Royal Roads and HDF."""

import random
from functools import partial
from itertools import groupby

from deap import algorithms, base, creator, tools
from rapidfuzz.distance import Levenshtein

from benchmarks._harness import Pair, Scaling
from deap_mhc import cxMHC, eaSteadyState, mutEdit
from problems import hdf, royal_road, royal_road_epistatic, royal_road_ordered
from problems._individuals import GenomeMin

LETTERS = 16

creator.create("LoopFitness", base.Fitness, weights=(-1.0,))
creator.create("LoopIndividual", list, fitness=creator.LoopFitness)


def python_road(genome):
    letters = {letter for letter, run in groupby(genome) if len(list(run)) >= 5}
    return (royal_road.WORST * (LETTERS - len(letters)) / LETTERS,)


def python_levenshtein(target, genome):
    row = list(range(len(target) + 1))
    for i, gene in enumerate(genome, 1):
        diagonal, row[0] = row[0], i
        for j, wanted in enumerate(target, 1):
            diagonal, row[j] = row[j], min(diagonal + (gene != wanted), row[j] + 1, row[j - 1] + 1)
    return (row[-1],)


def python_edit(rate, genome):
    if random.random() < rate:
        genome.insert(random.randint(0, len(genome)), random.randrange(LETTERS))
    if genome and random.random() < rate:
        del genome[random.randrange(len(genome))]
    if genome and random.random() < rate:
        genome[random.randrange(len(genome))] = random.randrange(LETTERS)
    del genome[100:]
    return (genome,)


def stock_loop(evaluate, rate, population, children):
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxMessyOnePoint)
    toolbox.register("mutate", python_edit, rate)
    for _ in range(children // 2):
        parents = tools.selTournament(population, 2, tournsize=10)
        for child in algorithms.varAnd(parents, toolbox, cxpb=0.45, mutpb=1.0):
            child.fitness.values = evaluate(child)
            places = tools.selRandom(range(len(population)), 10)
            population[min(places, key=lambda place: population[place].fitness)] = child


def evaluated(kind, toolbox, size, rng):
    """A population of relatives of 80 genes, as in the middle of a run."""
    ancestor = rng.choices(range(LETTERS), k=80)
    population = [kind(ancestor) for _ in range(size)]
    for individual in population:
        for place in rng.choices(range(80), k=5):
            individual[place] = rng.randrange(LETTERS)
        individual.fitness.values = toolbox.evaluate(individual)
    return (population,)


def our_loop(toolbox, population):
    eaSteadyState(population, toolbox, 0.45, 1.0, 1, verbose=False)


def loaded(problem, rate):
    toolbox = base.Toolbox()
    instance = problem.register(toolbox, n=LETTERS, **({"k": 5} if problem is royal_road else {}))
    toolbox.register("mate", cxMHC, max_len=100)
    rates = {"inspb": rate, "delpb": rate, "subpb": rate}
    toolbox.register("mutate", mutEdit, gene=toolbox.gene, max_len=100, **rates)
    return toolbox, instance


def loop_rows():
    road, _ = loaded(royal_road, 0.9)
    homology, problem = loaded(hdf, 0.3)

    def rapidfuzz(genome):
        return (Levenshtein.distance(genome[:], problem.target),)

    python_hdf = partial(python_levenshtein, problem.target)
    stock = creator.LoopIndividual
    for name, toolbox, kind, evaluator, evaluate, rate, size, target in [
        ("Royal Road", road, GenomeMin, "a Python evaluator", python_road, 0.9, 1000, 5),
        (
            "Royal Road, creator's lists",
            road,
            stock,
            "a Python evaluator",
            python_road,
            0.9,
            1000,
            5,
        ),
        ("HDF", homology, GenomeMin, "a Python evaluator", python_hdf, 0.3, 200, 5),
        ("HDF", homology, GenomeMin, "rapidfuzz", rapidfuzz, 0.3, 1000, 2),
    ]:
        yield Pair(
            f"eaSteadyState with cxMHC, a child, {name}",
            beside=f"stock DEAP parts and {evaluator}",
            target=target,
            make=partial(evaluated, kind, toolbox, size),
            make_theirs=partial(evaluated, stock, toolbox, size),
            ours=partial(our_loop, toolbox),
            theirs=partial(stock_loop, evaluate, rate, children=size),
            per=size,
            seconds=2,
        )
    yield Scaling(
        "eaSteadyState, a generation, by population",
        size=1000,
        make=lambda rng, size: evaluated(GenomeMin, road, size, rng),
        call=partial(our_loop, road),
    )


def genome(rng, size):
    """Runs of one to six equal genes, so that a road finds blocks."""
    genes = []
    while len(genes) < size:
        genes += [rng.randrange(LETTERS)] * rng.randint(1, 6)
    return (genes[:size],)


def rows():
    yield from loop_rows()
    toolbox = base.Toolbox()
    for problem in (royal_road, royal_road_epistatic, royal_road_ordered):
        evaluate = problem.register(toolbox, n=LETTERS, k=5).evaluate
        name = problem.__name__.removeprefix("problems.")
        yield Scaling(f"{name}, evaluate", size=100, make=genome, call=evaluate, seconds=0.4)
    yield Scaling(
        "hdf, evaluate",
        size=80,
        make=lambda rng, size: (hdf.HDF(*genome(rng, size)), *genome(rng, size)),
        call=hdf.HDF.evaluate,
        seconds=0.4,
    )
    mutate = partial(mutEdit, gene=toolbox.gene, duppb=0.5, cutpb=0.5)
    yield Scaling("mutEdit, with segments", size=100, make=genome, call=mutate, seconds=0.4)
