"""Find a formula for your own points, and score it on points that the search never saw."""

import random

import numpy as np
from deap import base

from deap_mhc import constants_alike, cxMHC, eaSteadyState, mutEdit
from problems import regression

# The period of a pendulum, on various planets.
X = np.random.default_rng(0).uniform([0.1, 1], [2, 25], (80, 2))
y = 2 * np.pi * np.sqrt(X[:, 0] / X[:, 1])

random.seed(0)
toolbox = base.Toolbox()
problem = regression.register(
    toolbox,
    X=X,
    y=y,
    inputs=["length", "gravity"],
    operations=["ADD", "SUB", "MUL", "DIV", "SQRT"],
    init_len=10,
)
toolbox.register("mate", cxMHC, key=constants_alike, max_len=200)
toolbox.register("mutate", mutEdit, gene=toolbox.gene, max_len=200)

population = toolbox.population(n=200)
eaSteadyState(population, toolbox, 1.0, 1.0, 100, verbose=False, target=regression.SOLVED)
best = max(population, key=lambda individual: individual.fitness)
print("period =", problem.formula(best))
print(f"relative error on held-out points: {problem.test_error(best):.2g}")
