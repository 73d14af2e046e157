"""Evolve a stack program for even parity of six inputs, and print it as a formula."""

import random

from deap import base

from deap_mhc import cxMHC, eaSteadyState, mutEdit
from problems import parity

random.seed(0)
toolbox = base.Toolbox()
problem = parity.register(toolbox, bits=6)
toolbox.register("mate", cxMHC, max_len=200)
toolbox.register("mutate", mutEdit, gene=toolbox.gene, inspb=0.9, delpb=0.9, subpb=0.9, max_len=200)

population = toolbox.population(n=200)
eaSteadyState(population, toolbox, 1.0, 1.0, 100, verbose=False, target=0)
best = max(population, key=lambda individual: individual.fitness)
print(f"{best.fitness.values[0]:g} of {problem.cases} cases wrong:", problem.formula(best))
