"""An ordinary DEAP script that evolves a phrase of unknown length. Only `mate` is changed."""

import random
import string
from difflib import SequenceMatcher

from deap import algorithms, base, creator, tools

from deap_mhc import cxMHC

PHRASE = "what the parents share survives"


def letter():
    return random.choice(string.ascii_lowercase + " ")


def evaluate(individual):
    return (SequenceMatcher(None, individual, PHRASE).ratio(),)


def mutate(individual):
    place = random.randint(0, len(individual))
    individual[place : place + random.randint(0, 1)] = [letter()] * random.randint(0, 1)
    return (individual,)


creator.create("FitnessMax", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.FitnessMax)

toolbox = base.Toolbox()
toolbox.register("individual", tools.initRepeat, creator.Individual, letter, 20)
toolbox.register("population", tools.initRepeat, list, toolbox.individual)
toolbox.register("evaluate", evaluate)
toolbox.register("mate", cxMHC)  # was: toolbox.register("mate", tools.cxMessyOnePoint)
toolbox.register("mutate", mutate)
toolbox.register("select", tools.selTournament, tournsize=4)

random.seed(0)
best = tools.HallOfFame(1)
algorithms.eaSimple(toolbox.population(200), toolbox, 0.9, 0.5, 80, halloffame=best, verbose=False)
print(f"{''.join(best[0])!r}, similarity {best[0].fitness.values[0]:.2f}")
