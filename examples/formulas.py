"""Symbolic regression on x⁴ + x³ + x² + x, in an ordinary DEAP script with another `mutate`."""

import math
import operator
import random
from functools import partial

from deap import algorithms, base, creator, gp, tools

from deap_canonical import Logic, mutRule, rules

POINTS = [step / 10 for step in range(-10, 10)]
WANTED = [x**4 + x**3 + x**2 + x for x in POINTS]


def divide(left, right):
    return left / right if right else 1


pset = gp.PrimitiveSet("MAIN", 1)
pset.renameArguments(ARG0="x")
for function in (operator.add, operator.sub, operator.mul, divide):
    pset.addPrimitive(function, 2)
for function in (operator.neg, math.cos, math.sin):
    pset.addPrimitive(function, 1)
pset.addEphemeralConstant("small", partial(random.randint, -1, 1))
logic = Logic(pset, samples=[[x] for x in POINTS], wanted=WANTED)


def evaluate(tree):
    """Among exact formulas, the shortest wins."""
    formula = gp.compile(tree, pset)
    error = sum((formula(x) - y) ** 2 for x, y in zip(POINTS, WANTED)) / len(POINTS)
    return (error + 1e-20 * len(tree),)


creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Formula", gp.PrimitiveTree, fitness=creator.Error)

toolbox = base.Toolbox()
toolbox.register("evaluate", evaluate)
toolbox.register("select", tools.selTournament, tournsize=3)
toolbox.register("mate", gp.cxOnePoint)
toolbox.register("mutate", mutRule, logic=logic)  # was: gp.mutUniform

random.seed(0)
population = [creator.Formula(gp.genHalfAndHalf(pset, 1, 2)) for _ in range(300)]
best = tools.HallOfFame(1)
algorithms.eaSimple(population, toolbox, 0.5, 0.1, 10, halloffame=best, verbose=False)
print(rules(best[0], logic=logic))
