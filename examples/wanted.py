"""Learn the 20-multiplexer from 2,000 of its million cases, with plain eaSimple."""

import random

import numpy as np
from deap import algorithms, base, creator, gp, tools

from deap_canonical import Logic, count_errors, cxCanonical, mutRule, rules

rows = np.random.default_rng(0).integers(0, 2, (102_000, 20), bool)
wanted = rows[np.arange(len(rows)), 4 + rows[:, :4] @ [1, 2, 4, 8]]

pset = gp.PrimitiveSet("MAIN", 20)
names = [*(f"a{line}" for line in range(4)), *(f"d{line}" for line in range(16))]
pset.renameArguments(**dict(zip(pset.arguments, names)))
pset.addPrimitive(np.logical_and, 2)
pset.addPrimitive(np.logical_or, 2)
pset.addPrimitive(np.logical_not, 1)
pset.addPrimitive(np.where, 3)
pset.addTerminal(True)
pset.addTerminal(False)
logic = Logic(pset, boolean=True, samples=rows[:2000], wanted=wanted[:2000])

creator.create("WrongThenLarge", base.Fitness, weights=(-1.0, -1.0))
creator.create("Circuit", gp.PrimitiveTree, fitness=creator.WrongThenLarge)

toolbox = base.Toolbox()
toolbox.register("evaluate", lambda tree: (count_errors(tree, logic=logic), len(tree)))
toolbox.register("select", tools.selTournament, tournsize=7)
toolbox.register("mate", cxCanonical, logic=logic)
toolbox.register("mutate", mutRule, logic=logic)

random.seed(0)
population = [creator.Circuit(gp.genFull(pset, 1, 3)) for _ in range(30)]
best = tools.HallOfFame(1)
algorithms.eaSimple(population, toolbox, 0.5, 0.8, 100, halloffame=best, verbose=False)
unseen = gp.compile(best[0], pset)(*rows[2000:].T) == wanted[2000:]
print(f"Right on {unseen.mean():.2%} of 100,000 unseen rows")
print(rules(best[0], logic=logic))
