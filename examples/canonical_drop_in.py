"""An ordinary DEAP script that evolves a majority vote of five. Only `mate` is changed."""

import itertools
import operator
import random

from deap import algorithms, base, creator, gp, tools

from deap_canonical import Logic, cxCanonical

BALLOTS = list(itertools.product((0, 1), repeat=5))

pset = gp.PrimitiveSet("MAIN", 5, "vote")
pset.addPrimitive(operator.and_, 2)
pset.addPrimitive(operator.or_, 2)
pset.addPrimitive(operator.not_, 1)
pset.addPrimitive(lambda test, then, otherwise: then if test else otherwise, 3, "if_")


def evaluate(tree):
    decide = gp.compile(tree, pset)
    return (sum(decide(*votes) == (sum(votes) > 2) for votes in BALLOTS),)


creator.create("FitnessMax", base.Fitness, weights=(1.0,))
creator.create("Individual", gp.PrimitiveTree, fitness=creator.FitnessMax)

toolbox = base.Toolbox()
toolbox.register("expr", gp.genHalfAndHalf, pset=pset, min_=1, max_=3)
toolbox.register("individual", tools.initIterate, creator.Individual, toolbox.expr)
toolbox.register("population", tools.initRepeat, list, toolbox.individual)
toolbox.register("evaluate", evaluate)
toolbox.register("select", tools.selTournament, tournsize=5)
toolbox.register("mate", cxCanonical, logic=Logic(pset, boolean=True))  # was: gp.cxOnePoint
toolbox.register("mutate", gp.mutUniform, expr=toolbox.expr, pset=pset)

random.seed(0)
best = tools.HallOfFame(1)
algorithms.eaSimple(toolbox.population(150), toolbox, 0.8, 0.2, 20, halloffame=best, verbose=False)
print(f"{best[0].fitness.values[0]:.0f} of {len(BALLOTS)} ballots right")
