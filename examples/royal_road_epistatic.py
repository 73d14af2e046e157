"""A Royal Road on which the worth of a block depends on the next two letters' blocks."""

import random

from deap import base

from deap_mhc import cxMHC, eaSteadyState, mutEdit
from problems import royal_road_epistatic

random.seed(0)
toolbox = base.Toolbox()
road = royal_road_epistatic.register(toolbox, n=8, k=3, epistasis=2, seed=0)
toolbox.register("mate", cxMHC, max_len=100)
toolbox.register("mutate", mutEdit, gene=toolbox.gene, duppb=1, cutpb=1, segment=2, max_len=100)

population, logbook = eaSteadyState(
    toolbox.population(n=200), toolbox, cxpb=0.5, mutpb=1.0, ngen=400, verbose=False, target=0
)
best = max(population, key=lambda individual: individual.fitness)
print(f"fitness {best.fitness.values[0]:g} in generation {logbook[-1]['gen']}")
print(road.blocks(best), "blocks:", *best)
