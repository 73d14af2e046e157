"""Solve the two-pillar robot world with the paper's loop, and read the winner."""

import random

from deap import base, gp, tools

from deap_canonical import eaCanonical, rules
from problems import robot

toolbox = base.Toolbox()
world = robot.register(toolbox, world="2pillars")
toolbox.register("select", tools.selTournament, tournsize=3)
toolbox.register("mate", gp.cxOnePoint)
toolbox.register("subtree", gp.genGrow, min_=1, max_=3)
toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=robot.PSET)

random.seed(0)
population, log = eaCanonical(
    toolbox.population(200),
    toolbox,
    cxpb=0.9,
    mutpb=0.9,
    ngen=50,
    verbose=False,
    logic=world.logic,
    replacement=1.0,
    canonical_crossover=0.5,
    target=world.max_score,
)
best = tools.selBest(population, 1)[0]
print(f"Score {best.fitness.values[0]:.0f} of {world.max_score} at generation {len(log) - 1}")
print(rules(best, logic=world.logic))
print(world.draw(best))
