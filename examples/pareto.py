"""Trade the robot's score against size, with rule operators under eaMuPlusLambda and NSGA-II."""

import random

from deap import algorithms, base, creator, gp, tools

from deap_canonical import cxCanonical, genRules, mutRule, rules
from problems import robot

world = robot.load("2pillars")

creator.create("ScoreAndSize", base.Fitness, weights=(1.0, -1.0))
creator.create("Controller", gp.PrimitiveTree, fitness=creator.ScoreAndSize)

toolbox = base.Toolbox()
toolbox.register("evaluate", lambda tree: (*world.evaluate(tree), len(tree)))
toolbox.register("select", tools.selNSGA2)
toolbox.register("mate", cxCanonical, logic=world.logic)
toolbox.register("mutate", mutRule, logic=world.logic)

random.seed(0)
population = [creator.Controller(genRules(world.logic)) for _ in range(50)]
front = tools.ParetoFront(similar=lambda one, other: one.fitness == other.fitness)
# This loop crosses or mutates each child, never both, so the two rates may sum to at most 1.
algorithms.eaMuPlusLambda(
    population, toolbox, 50, 150, cxpb=0.2, mutpb=0.8, ngen=40, halloffame=front, verbose=False
)
for tree in reversed(front):
    print(f"{len(tree):3} nodes score {tree.fitness.values[0]:.0f} of {world.max_score}")
print(rules(front[0], logic=world.logic))
