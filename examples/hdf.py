"""Evolve a copy of a random sequence of 80 genes, and align the result with it."""

import random

from deap import base

from deap_mhc import align, cxMHC, eaSteadyState, mutEdit
from problems import hdf

random.seed(0)
toolbox = base.Toolbox()
problem = hdf.register(toolbox, n=16, size=80, seed=0)
toolbox.register("mate", cxMHC, points="uniform", max_len=100)
toolbox.register("mutate", mutEdit, gene=toolbox.gene, max_len=100)

population, logbook = eaSteadyState(
    toolbox.population(n=1000), toolbox, cxpb=1.0, mutpb=1.0, ngen=100, verbose=False, target=0
)
best = max(population, key=lambda individual: individual.fitness)
print(f"fitness {best.fitness.values[0]:g} in generation {logbook[-1]['gen']}")
print(align(problem.target, best))
