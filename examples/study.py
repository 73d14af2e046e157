"""Does cxMHC help? Ten seeded runs of an ordinary DEAP script, with each crossover."""

import random
from itertools import accumulate

from deap import algorithms, base, creator, tools

from deap_mhc import cxMHC, distance
from problems.studies import compare

TARGET = [3, 1, 0, 1, 2, 2, 0, 3, 1, 2, 0, 0, 3, 2, 1, 3]
creator.create("FitnessMin", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.FitnessMin)
toolbox = base.Toolbox()
toolbox.register("gene", random.randrange, 4)
toolbox.register("evaluate", lambda individual: (distance(individual, TARGET),))
toolbox.register("mutate", tools.mutUniformInt, low=0, up=3, indpb=0.1)
toolbox.register("select", tools.selTournament, tournsize=3)


def run(seed, mate):  # compare has seeded random
    toolbox.register("mate", mate)
    population = [tools.initRepeat(creator.Individual, toolbox.gene, n) for n in range(1, 51)]
    stats = tools.Statistics(lambda individual: (individual.fitness.values[0], len(individual)))
    stats.register("best", min)
    _, log = algorithms.eaSimple(population, toolbox, 0.9, 0.3, 25, stats, verbose=False)
    errors, sizes = zip(*log.select("best"))
    best, size = min(log.select("best"))
    spent = list(accumulate(log.select("nevals")))
    return {
        "best": best,
        "solved": best == 0,
        "evaluations": spent[errors.index(0) if best == 0 else -1],
        "size": size,
        "best_by_generation": errors,
        "size_by_generation": sizes,
        "evaluations_by_generation": spent,
    }


crossovers = {"MHC": {"mate": cxMHC}, "messy": {"mate": tools.cxMessyOnePoint}}
study = compare(run, crossovers, runs=10)
print(study)
study.table().save("study.tex")
study.plot("study.png", by="evaluations")
