"""Evolve a typed classifier for the iris table, and print it as rules. Needs scikit-learn."""

import operator
import random

import numpy as np
from deap import algorithms, base, creator, gp, tools
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split

from deap_canonical import Logic, cxCanonical, mutRule, rules

iris = load_iris()
rows, held_rows, species, held_species = train_test_split(
    iris.data, iris.target_names[iris.target], random_state=0
)


def centimetres():
    return round(random.uniform(0, 8), 1)


pset = gp.PrimitiveSetTyped("MAIN", [float] * 4, str)
pset.renameArguments(ARG0="sepal_len", ARG1="sepal_width", ARG2="petal_len", ARG3="petal_width")
pset.addPrimitive(np.where, [bool, str, str], str)
pset.addPrimitive(np.logical_and, [bool, bool], bool)
pset.addPrimitive(np.logical_not, [bool], bool)
pset.addPrimitive(operator.lt, [float, float], bool)
pset.addPrimitive(operator.add, [float, float], float)
pset.addEphemeralConstant("cm", centimetres, float)
pset.addTerminal(True, bool)
for name in iris.target_names:
    pset.addTerminal(str(name), str)
logic = Logic(pset, samples=rows)


def accuracy(tree, rows, species):
    return np.mean(gp.compile(tree, pset)(*rows.T) == species)


# Among equally accurate trees, the smaller wins.
creator.create("AccurateThenSmall", base.Fitness, weights=(1.0, -1.0))
creator.create("Classifier", gp.PrimitiveTree, fitness=creator.AccurateThenSmall)

toolbox = base.Toolbox()
toolbox.register("evaluate", lambda tree: (accuracy(tree, rows, species), len(tree)))
toolbox.register("select", tools.selTournament, tournsize=12)
toolbox.register("mate", cxCanonical, logic=logic)
toolbox.register("mutate", mutRule, logic=logic)

random.seed(0)
population = [creator.Classifier(gp.genGrow(pset, 1, 3)) for _ in range(200)]
best = tools.HallOfFame(1)
algorithms.eaSimple(population, toolbox, 0.5, 0.8, 25, halloffame=best, verbose=False)
print(f"Held-out accuracy {accuracy(best[0], held_rows, held_species):.0%}")
# The listing is exact on all inputs, and counts the training rows that each rule decides.
print(rules(best[0], logic=logic))
