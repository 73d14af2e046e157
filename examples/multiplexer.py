"""Evolve the 11-multiplexer with rule operators, on numpy columns that hold every case."""

import random

import numpy as np
from deap import base, creator, gp, tools

from deap_canonical import Logic, cxCanonical, eaCanonical, mutRule, rules, simplify

cases = np.arange(2**11)
columns = [cases >> line & 1 == 1 for line in range(11)]
wanted = cases >> (3 + cases % 8) & 1 == 1

pset = gp.PrimitiveSet("MAIN", 11)
names = ["a0", "a1", "a2", *(f"d{line}" for line in range(8))]
pset.renameArguments(**dict(zip(pset.arguments, names)))
pset.addPrimitive(np.logical_and, 2)
pset.addPrimitive(np.logical_or, 2)
pset.addPrimitive(np.logical_not, 1)
pset.addPrimitive(np.where, 3)
pset.addTerminal(True)
pset.addTerminal(False)
logic = Logic(pset, boolean=True)

creator.create("Correct", base.Fitness, weights=(1.0,))
creator.create("Circuit", gp.PrimitiveTree, fitness=creator.Correct)

toolbox = base.Toolbox()
toolbox.register("evaluate", lambda tree: (np.sum(gp.compile(tree, pset)(*columns) == wanted),))
toolbox.register("select", tools.selTournament, tournsize=12)
toolbox.register("mate", cxCanonical, logic=logic)
toolbox.register("mutate", mutRule, logic=logic)

random.seed(0)
population = [creator.Circuit(gp.genFull(pset, 2, 4)) for _ in range(300)]
_, log = eaCanonical(
    population, toolbox, 0.5, 0.8, 60, verbose=False, logic=logic, replacement=0, target=len(cases)
)
best = tools.selBest(population, 1)[0]
print(f"{best.fitness.values[0]:.0f} of {len(cases)} cases right at generation {len(log) - 1}")
print(f"{len(best)} nodes, {len(simplify(best, logic=logic))} once simplified")
print(rules(best, logic=logic))
