"""A slow evaluator on a pool of workers: eaMerge combines what different workers find.

The task is to find a hidden route. Sleeping stands in for a simulator that runs outside Python, so
threads will do. For an evaluator that computes in Python, take a ProcessPoolExecutor.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from deap import base, creator, tools

from deap_mhc import distance, eaMerge, mutEdit

MOVES = "NESW"
ROUTE = "NNEESSEENNNWWNEEEESSSSWSEENNNNNWWWWWWSSSEESWSEEENN"
WORKERS = 50

creator.create("FitnessMin", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.FitnessMin)


def evaluate(moves):
    time.sleep(0.02)
    return (distance(moves, ROUTE),)


def main():
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("move", random.choice, MOVES)
    toolbox.register("individual", tools.initRepeat, creator.Individual, toolbox.move, 10)
    toolbox.register("evaluate", evaluate)
    toolbox.register("mutate", mutEdit, gene=toolbox.move, max_len=80)

    stats = tools.Statistics(lambda individual: individual.fitness.values[0])
    stats.register("errors", min)
    population = [toolbox.individual() for _ in range(WORKERS)]  # one for each worker

    with ThreadPoolExecutor(WORKERS) as pool:
        toolbox.register("map", pool.map)
        population, logbook = eaMerge(population, toolbox, ngen=200, stats=stats, target=0)

    print("".join(population[0]), f"after {len(logbook) - 1} generations")


if __name__ == "__main__":
    main()
